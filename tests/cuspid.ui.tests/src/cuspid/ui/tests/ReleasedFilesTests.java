package cuspid.ui.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.ToothLabels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The workbench shows a released run from its cache, without running it again. */
interface ReleasedFilesTests {
  WorkbenchFixture getFixture();

  @Test
  default void aReleasedRunOpensWithItsResults() throws Exception {
    Path fixtures = Path.of(System.getProperty("cuspid.root"), "tests/fixtures/v1");
    Path copy = WorkbenchFixture.getWorkDirectory().resolve("released");
    try (var paths = Files.walk(fixtures)) {
      for (Path path : paths.toList()) {
        Files.copy(path, copy.resolve(fixtures.relativize(path)));
      }
    }
    UiTestDriver hands = getFixture().driver();
    hands.runOnUiThread(
        () -> getFixture().documentManager().openPaths(List.of(copy.resolve("study.yaml"))));
    hands.waitUntil(
        "the stored results", () -> getFixture().session().partOf("corrected").isPresent());
    assertEquals(List.of(), hands.queryUi(getFixture().session()::faults));

    String caseId = "virtual-3-001_upper";
    ToothLabels corrected = getFixture().getLabels("corrected", caseId);
    assertTrue(getFixture().getLabels("ours", caseId).tooth(17).isPresent());
    assertTrue(corrected.tooth(17).isEmpty() && corrected.tooth(16).isPresent());
    hands.runOnUiThread(() -> getFixture().session().select(List.of("ours")));
    hands.runOnUiThread(() -> getFixture().session().selectCase(caseId));
    hands.waitForLabel(caseId + "  ·  ours");
    getFixture().waitForHueCount(5);
  }
}
