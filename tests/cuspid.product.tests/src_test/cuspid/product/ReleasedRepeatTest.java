package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Repeats the run in tests/fixtures/v1, which decodes every value of its format 1 cache. */
class ReleasedRepeatTest {
  private static final Path FIXTURES = ProductRunner.ROOT.resolve("tests/fixtures/v1");

  @Test
  void everyRecordedValueDecodesAndNoneDiffersByItsEncoding(@TempDir Path directory)
      throws Exception {
    try (var paths = Files.walk(FIXTURES)) {
      for (Path path : paths.skip(1).toList()) {
        Files.copy(path, directory.resolve(FIXTURES.relativize(path)));
      }
    }
    // The exit status is not asserted: a network's last digits depend on the processor.
    String output =
        new ProductRunner(directory).runCommand("run", "--repeat", "study-results").stdout();
    assertTrue(output.contains("Inputs: the same\nModels: the same\n"), output);
    assertTrue(output.contains("Not compared: "), output);
    assertFalse(output.contains("unreadable"), output);
    assertFalse(output.matches("(?s).*output \\S+ differs.*"), output);
    // The fixture has a saved correction beside the upper scan, which the release ignored in a
    // bite.
    Path repeatDirectory = directory.resolve("study-results-repeat");
    assertTrue(
        Files.readString(repeatDirectory.resolve("iotn.csv"))
            .contains("upper labels were corrected"));
    // Later versions may append columns, such as patient.
    List<String> recorded = Files.readAllLines(directory.resolve("study-results/resorption.csv"));
    List<String> repeated = Files.readAllLines(repeatDirectory.resolve("resorption.csv"));
    assertEquals(recorded.size(), repeated.size());
    for (int row = 0; row < recorded.size(); row++) {
      assertTrue(repeated.get(row).startsWith(recorded.get(row)), repeated.get(row));
    }
  }
}
