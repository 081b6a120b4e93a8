package cuspid.api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** Ports, specs, settings checks and record reflection. */
class NodeContractTest {
  private record Range(int minimum, int maximum) implements Checked {
    Range {
      if (minimum < 0) {
        throw new CuspidException("minimum is negative");
      }
    }

    @Override
    public List<Problem> check() {
      return minimum > maximum ? List.of(new Problem("minimum", "exceeds maximum", "")) : List.of();
    }
  }

  private record Group(Range range) {}

  private record NestedSettings(String name, Group group) {}

  private static final class NamedNode implements CaseNode<NestedSettings> {
    @Override
    public NodeSpec<NestedSettings> spec() {
      return NodeSpec.of("named", NestedSettings.class, "Requires a name");
    }

    @Override
    public List<Problem> check(NestedSettings settings) {
      return settings.name().isEmpty() ? List.of(new Problem("name", "is empty", "")) : List.of();
    }

    @Override
    public void run(NestedSettings settings, CaseContext context) {
      context.note(settings.name());
    }
  }

  @Test
  void anInputAcceptsOutputsOfItsTypeAndSubtypes() {
    assertTrue(Input.of("x", Number.class).acceptsOutput(Output.of("y", Double.class)));
    assertFalse(Input.of("x", Double.class).acceptsOutput(Output.of("y", Number.class)));
  }

  @Test
  void specMethodsKeepEarlierValuesAndReturnCopies() {
    var input = Input.many("x", Double.class);
    var output = Output.of("y", Double.class);
    var base = NodeSpec.of("id", NoSettings.class, "Summary");
    var expected =
        new NodeSpec<>(
            "id", NoSettings.class, "Summary", "Author 2020", List.of(input), List.of(output));
    assertEquals(expected, base.citing("Author 2020").in(input).out(output));
    assertEquals(expected, base.out(output).in(input).citing("Author 2020"));
    assertEquals(List.of(), base.inputs());
  }

  @Test
  void nestedSettingsAreCheckedBeforeTheNode() {
    var invalid = new NestedSettings("", new Group(new Range(2, 1)));
    assertEquals(
        List.of("minimum", "name"),
        Checked.findProblems(new NamedNode(), invalid).stream().map(Problem::setting).toList());
    var valid = new NestedSettings("a", new Group(new Range(1, 2)));
    assertEquals(List.of(), Checked.findProblems(new NamedNode(), valid));
  }

  @Test
  void onlyACuspidExceptionBecomesAProblem() {
    assertEquals(List.of(), Problem.fromValidation(() -> new Range(0, 1), "range", "Fix it."));
    assertEquals(
        List.of(new Problem("range", "minimum is negative", "Fix it.")),
        Problem.fromValidation(() -> new Range(-1, 1), "range", "Fix it."));
    assertThrows(
        NumberFormatException.class,
        () -> Problem.fromValidation(() -> Integer.parseInt("x"), "range", ""));
  }

  @Test
  void aPrivateRecordIsSplitAndRebuilt() {
    assertArrayEquals(new Object[] {1, 2}, Records.getComponentValues(new Range(1, 2)));
    assertEquals(new Range(3, 4), Records.createRecord(Range.class, new Object[] {3, 4}));
  }

  @Test
  void aConstructorExceptionIsNotWrapped() {
    assertThrows(
        CuspidException.class, () -> Records.createRecord(Range.class, new Object[] {-1, 4}));
  }

  @Test
  void theHomePropertyIsMadeAbsoluteAndAnEmptyOneIsIgnored() {
    Properties original = (Properties) System.getProperties().clone();
    try {
      System.setProperty("cuspid.home", "relative");
      assertEquals(Path.of(System.getProperty("user.dir"), "relative"), Home.getDirectory());
      System.setProperty("cuspid.home", "");
      assertEquals(Path.of(System.getProperty("user.home"), ".cuspid"), Home.getDirectory());
    } finally {
      System.setProperties(original);
    }
  }
}
