package cuspid.ui.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.ToothLabels;
import cuspid.engine.run.CaseScores;
import cuspid.io.labels.LabelJson;
import cuspid.ui.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.eclipse.swt.widgets.Combo;
import org.junit.jupiter.api.Test;

/** Tests label correction on a virtual patient, which has no scan file. */
interface LabelCorrectionTests {
  String STUDY_YAML =
      """
      format: 1
      nodes:
        scans:     {use: simulate.scans, patients: 1, seed: 1, resolution: 0.7}
        upright:   {use: scan.orient, in: {scan: scans}}
        classical: {use: classical.segment, in: {scan: upright}}
        scores:    {use: evaluate.teeth, in: {reference: [scans.labels], candidates: [classical]}}
      """;

  WorkbenchFixture getFixture();

  /** By default, the workbench shows whichever case finished first. */
  private void showUpperJaw() {
    getFixture()
        .driver()
        .runOnUiThread(() -> getFixture().session().selectCase("virtual-1-001_upper"));
    getFixture().driver().waitForLabel("virtual-1-001_upper  ·  classical");
  }

  @Test
  default void virtualPatientCorrectionsAreSavedAndScored() throws Exception {
    UiTestDriver driver = getFixture().driver();
    Session session = getFixture().session();
    getFixture().runExperiment("student.yaml", STUDY_YAML);
    showUpperJaw();
    driver.clickButton("Correct");
    driver.clickButton("Clear");

    driver.runOnUiThread(() -> session.selectCase("virtual-1-001_lower"));
    driver.waitForLabel("Save the corrections of virtual-1-001_upper?");
    driver.clickButton("Cancel");
    driver.waitUntil(
        "the restored case selection", () -> session.caseId().equals("virtual-1-001_upper"));

    driver.clickButton("Score");
    getFixture().awaitRun();
    assertTrue(
        getFixture()
            .getYaml()
            .replace(" ", "")
            .contains(
                "corrected:{use:labels.corrected,in:{labels:classical},folder:student-corrections}"),
        getFixture().getYaml());
    CaseScores scores =
        driver.queryUi(() -> CaseScores.of(session.runs().getResults().orElseThrow()));
    // The upper jaw has no teeth left, and the lower jaw is unmodified.
    assertTrue(getDice(scores, "classical", "upper") > 0.5);
    assertEquals(0, getDice(scores, "corrected", "upper"));
    assertEquals(getDice(scores, "classical", "lower"), getDice(scores, "corrected", "lower"));
  }

  private static double getDice(CaseScores scores, String algorithm, String jaw) {
    return scores
        .metrics()
        .getOrDefault("dice", Map.of())
        .getOrDefault(algorithm, Map.of())
        .getOrDefault("virtual-1-001_" + jaw, -1.0);
  }

  @Test
  default void correctionsAreRestoredFromRecoveryFile() throws Exception {
    UiTestDriver driver = getFixture().driver();
    Session session = getFixture().session();
    getFixture().runExperiment("crash.yaml", STUDY_YAML);
    showUpperJaw();
    getFixture().renumberAnyTooth(55);
    byte[] unsavedLabels = driver.queryUi(() -> (byte[]) session.history().getCurrentState());
    Path recoveryFile = driver.queryUi(() -> session.draft().orElseThrow().getRecoveryFile());
    ToothLabels displayedLabels =
        getFixture().getLabels("classical", driver.queryUi(session::caseId));
    driver.waitUntil(
        "the recovery file",
        () ->
            Files.exists(recoveryFile)
                && Arrays.equals(
                    unsavedLabels,
                    LabelJson.readLabels(recoveryFile, displayedLabels.scan()).faces()));
    byte[] recoveryBytes = Files.readAllBytes(recoveryFile);
    driver.clickButton("Done");
    driver.clickButton("Discard");
    driver.waitUntil("deletion of the recovery file", () -> Files.notExists(recoveryFile));

    Files.write(recoveryFile, recoveryBytes);
    getFixture().clickNode("upright");
    driver.waitForLabel("·  upright");
    getFixture().clickNode("classical");
    driver.clickButton("Restore unsaved corrections");
    driver.clickButton("Save");
    assertFalse(Files.exists(recoveryFile));
    driver.clickButton("Done");
    driver.findControl(
        Combo.class, "the saved labels", combo -> combo.getText().equals("Corrected"));
    Path savedFile =
        WorkbenchFixture.getWorkDirectory().resolve("crash-corrections/virtual-1-001_upper.json");
    assertArrayEquals(
        unsavedLabels, LabelJson.readLabels(savedFile, displayedLabels.scan()).faces());
    driver.selectComboItem("Teeth");
  }
}
