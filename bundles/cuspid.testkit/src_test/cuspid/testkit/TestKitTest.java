package cuspid.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Checked;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.data.Case;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Tooth;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestKitTest {
  private static final Input<Long> TERMS = Input.many("terms", Long.class);
  private static final Output<Long> SUM = Output.of("sum", Long.class);

  record Settings(String output) implements Checked {
    @Override
    public List<Problem> check() {
      return output.isEmpty()
          ? List.of(new Problem("output", "it is empty", "Name it."))
          : List.of();
    }
  }

  private static final class TermSumNode implements CaseNode<Settings> {
    @Override
    public NodeSpec<Settings> spec() {
      return NodeSpec.of("sum", Settings.class, "Adds").in(TERMS).out(SUM);
    }

    @Override
    public void run(Settings settings, CaseContext context) throws IOException {
      long sum = context.results(TERMS).stream().mapToLong(term -> term.value()).sum();
      context.write("sums/" + context.subject().id(), out -> out.write((int) sum));
      context.note("added");
      context.put(Output.of(settings.output(), Long.class), sum);
    }
  }

  @Test
  void aTrialReturnsOutputsNotesAndFiles(@TempDir Path directory) throws IOException {
    var trial = Trial.of(new TermSumNode(), new Settings("sum")).with(TERMS, 3L).with(TERMS, 4L);
    assertEquals(7, trial.on(Case.of("anna")).in(directory).run().get(SUM));
    assertEquals(List.of("added"), trial.notes());
    assertEquals(7, Files.readAllBytes(directory.resolve("sums/anna"))[0]);
  }

  @Test
  void aTrialEnforcesTheDeclaredPorts(@TempDir Path directory) {
    var unwired = Trial.of(new TermSumNode(), new Settings("sum")).in(directory);
    assertEquals(
        "terms cannot take 0 values",
        assertThrows(AssertionError.class, unwired::run).getMessage());
    var misspelt = Trial.of(new TermSumNode(), new Settings("total")).with(TERMS, 1L).in(directory);
    assertTrue(assertThrows(AssertionError.class, misspelt::run).getMessage().contains("total"));
  }

  @Test
  void aTrialValidatesTheSettings(@TempDir Path directory) {
    var trial = Trial.of(new TermSumNode(), new Settings("")).with(TERMS, 1L).in(directory);
    assertTrue(assertThrows(AssertionError.class, trial::run).getMessage().contains("it is empty"));
  }

  @Test
  void theToyArchFollowsTheArchFrame() {
    ToothLabels upper = ToyArch.of(Jaw.UPPER);
    assertEquals(
        List.of(11, 12, 13, 14, 15, 16, 17, 21, 22, 23, 24, 25, 26, 27),
        upper.teeth().stream().map(Tooth::fdi).toList());
    // In an upper jaw +x is the patient's left, and the first incisor spans 0 to 20 degrees.
    Vec3 incisor = upper.scan().requirePose().apply(upper.tooth(21).orElseThrow().centre());
    assertEquals(10, Math.toDegrees(Math.atan2(incisor.x(), incisor.y())), 0.01);
    Mesh upright = upper.scan().upright();
    for (int face = 0; face < upright.faceCount(); face++) {
      assertTrue(upright.areaVector(face).z() > 0, "normals point out of the crowns");
    }
  }
}
