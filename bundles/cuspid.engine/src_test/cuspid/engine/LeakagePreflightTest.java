package cuspid.engine;

import static cuspid.engine.EngineFixture.VALUE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Context;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.engine.run.RunSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Leakage that the listed cases show stops a run before its training starts. */
class LeakagePreflightTest {
  private EngineFixture fixture;

  record CohortSettings(
      @Setting(help = "PATIENT_JAW; no value for the jaw none") List<String> ids) {}

  record ScoreSettings(@Setting(help = "Skip training cases", value = "false") boolean heldOut) {}

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    fixture = new EngineFixture(directory);
    fixture.addNode(new PatientSource());
    fixture.addGatherNode(
        NodeSpec.of("score", ScoreSettings.class, "")
            .in(Input.of("reference", Double.class), EngineFixture.ALL),
        (_, _) -> {});
  }

  @Test
  void aPatientWithOneJawInEachSetStopsTheRun() {
    assertStopped(
        "patients, ids: [p1_upper, p2_upper]",
        "patients, ids: [p1_lower, p3_lower]",
        "1 of its 2 cases share a patient or a file with the training set of m, such as p1_lower.");
  }

  @Test
  void aRenamedCopyOfATrainingFileStopsTheRun() throws IOException {
    fixture.writeFile("test/x", "2");
    fixture.writeFile("test/y", "9");
    assertStopped("numbers", "numbers, folder: test", "1 of its 2 cases");
  }

  @Test
  void disjointUnlabelledHeldOutAndAllowedCasesRun() throws IOException {
    String training = "patients, ids: [p1_upper, p2_none]";
    for (RunSummary summary :
        List.of(
            runStudy(training, "patients, ids: [p3_lower]", ""),
            runStudy(training, "patients, ids: [p2_lower]", ""),
            runStudy(training, "patients, ids: [p1_none]", ""),
            runStudy(training, training, ", held_out: true"),
            runStudy(training, training, ", allow_training_cases: true"))) {
      assertTrue(summary.getFailures().stream().noneMatch(failure -> failure.caseId().isEmpty()));
    }
  }

  private void assertStopped(String trainingSource, String testSource, String expectedText) {
    String message =
        assertThrows(CuspidException.class, () -> runStudy(trainingSource, testSource, ""))
            .getMessage();
    assertTrue(message.startsWith("s: u cannot be scored: " + expectedText), message);
    assertEquals("", fixture.formatInvocations());
  }

  private RunSummary runStudy(String trainingSource, String testSource, String scoreSettings)
      throws IOException {
    return fixture.runExperiment(
        "training: {use: " + trainingSource + "}",
        "test: {use: " + testSource + "}",
        "m: {use: train, in: {x: training}}",
        "u: {use: use, in: {x: test, model: m}}",
        "s: {use: score, in: {reference: test, all: u}" + scoreSettings + "}");
  }

  private static final class PatientSource implements SourceNode<CohortSettings> {
    @Override
    public NodeSpec<CohortSettings> spec() {
      return NodeSpec.of("patients", CohortSettings.class, "").out(VALUE);
    }

    @Override
    public List<Item> list(CohortSettings settings, Context context) {
      return settings.ids().stream()
          .map(id ->
              new Item(
                  new Case(id, id.substring(0, 2), "clinic", Map.of()),
                  List.of(),
                  c -> {
                    if (!id.endsWith("none")) {
                      c.put(VALUE, 1.0);
                    }
                  }))
          .toList();
    }
  }
}
