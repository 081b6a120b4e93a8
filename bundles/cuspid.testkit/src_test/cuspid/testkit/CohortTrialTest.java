package cuspid.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import cuspid.api.CaseContext;
import cuspid.api.Context;
import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Trials of sources and gathering nodes. */
class CohortTrialTest {
  private static final Output<Long> LENGTH = Output.of("length", Long.class);
  private static final Input<Long> TERMS = Input.many("terms", Long.class);
  private static final Input<Long> OFFSET = Input.optional("offset", Long.class);
  private static final Output<Long> SUM = Output.of("sum", Long.class);

  record SourceSettings(List<String> ids) {}

  /** Gives the length of each case id, and withholds it for the id {@code blank}. */
  private static final class LengthSource implements SourceNode<SourceSettings> {
    @Override
    public NodeSpec<SourceSettings> spec() {
      return NodeSpec.of("lengths", SourceSettings.class, "Measures ids").out(LENGTH);
    }

    @Override
    public List<Item> list(SourceSettings settings, Context context) {
      context.note("listed");
      return settings.ids().stream()
          .map(id -> new Item(Case.of(id), List.of(), this::readCase))
          .toList();
    }

    private void readCase(CaseContext context) {
      context.put(LENGTH, (long) context.subject().id().length());
      if (context.subject().id().equals("blank")) {
        context.withhold(LENGTH, "no length");
      }
    }
  }

  private static final class SumNode implements GatherNode<NoSettings> {
    @Override
    public NodeSpec<NoSettings> spec() {
      return NodeSpec.of("sum", NoSettings.class, "Adds all cases").in(TERMS, OFFSET).out(SUM);
    }

    @Override
    public void run(NoSettings settings, GatherContext context) {
      long sum = context.results(OFFSET).stream().mapToLong(Result::value).sum();
      for (Case subject : context.cases()) {
        for (Result<Long> term : context.results(TERMS, subject)) {
          sum += term.failure().isEmpty() ? term.value() : 0;
          term.failure().ifPresent(reason -> context.fail(subject, reason));
        }
      }
      context.put(SUM, sum);
    }
  }

  @Test
  void aSourceIsListedAndEachCaseIsRead() throws IOException {
    var trial = Trial.of(new LengthSource(), new SourceSettings(List.of("anna", "blank"))).run();
    assertEquals(List.of(Case.of("anna"), Case.of("blank")), trial.getCases());
    assertEquals(4, trial.get(LENGTH, "anna"));
    assertEquals(List.of("listed", "no length"), trial.notes());
    assertThrows(AssertionError.class, () -> trial.get(LENGTH, "blank"));
    assertThrows(AssertionError.class, () -> trial.get(LENGTH, "unknown"));
  }

  @Test
  void aSourceNeedsCasesWithUniqueIds() {
    for (List<String> ids : List.of(List.<String>of(), List.of("a", "a"), List.of(""))) {
      assertThrows(
          AssertionError.class, Trial.of(new LengthSource(), new SourceSettings(ids))::run);
    }
  }

  @Test
  void aGatheringNodeSeesValuesFailuresAndAbsentCases() throws IOException {
    var trial =
        Trial.of(new SumNode(), new NoSettings())
            .with(OFFSET, 100L)
            .with(TERMS, Case.of("a"), 1L)
            .with(TERMS, Case.of("a"), 2L)
            .with(TERMS, Case.of("b"), 4L)
            .withFailure(TERMS, Case.of("c"), "unreadable")
            .run();
    assertEquals(107, trial.get(SUM));
    // As in a run, case c is not failed a second time.
    assertEquals(Map.of("b", "terms2 has no case b"), trial.getFailedCases());
  }

  @Test
  void aGatheringNodeNeedsItsRequiredPorts() {
    var trial = Trial.of(new SumNode(), new NoSettings()).with(OFFSET, 1L);
    assertEquals(
        "terms cannot take 0 values", assertThrows(AssertionError.class, trial::run).getMessage());
  }
}
