package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** End-to-end test from a virtual patient's CBCT volumes to root losses. */
class ResorptionCommandTest {
  private static final String RESORPTION_COMMAND =
      "resorption v/virtual-5-001_T0.nii.gz v/virtual-5-001_T1.nii.gz --teeth 12 22 32 --out a";

  @TempDir Path temporaryDirectory;

  @Test
  void measuresLossWithoutANamedModel() throws Exception {
    var product = new ProductRunner(temporaryDirectory);
    product
        .runCommand("simulate --patients 1 --seed 5 --make cbct --voxel 0.3 --out v".split(" "))
        .assertExitCode(0);
    product.runCommand(RESORPTION_COMMAND.split(" ")).assertExitCode(0);
    Map<String, String> groundTruth =
        readRows("v/root-loss.csv").stream()
            .collect(Collectors.toMap(row -> row[1], row -> row[4]));
    List<String[]> measured =
        readRows("a/resorption.csv").stream().filter(row -> !row[3].isEmpty()).toList();
    assertTrue(measured.size() >= 2, measured.size() + " of three incisors were measured");
    double meanAbsoluteError =
        measured.stream()
            .mapToDouble(row ->
                Math.abs(Double.parseDouble(row[3]) - Double.parseDouble(groundTruth.get(row[0]))))
            .average()
            .orElseThrow();
    // This checks integration only; score-incisors measures accuracy. The error of a single patient
    // varies widely.
    assertEquals(0, meanAbsoluteError, 1.5);
    assertTrue(
        Files.readString(temporaryDirectory.resolve("a/report.html"))
            .contains("Each apex at T0 and T1"));
  }

  private List<String[]> readRows(String file) throws Exception {
    return Files.readAllLines(temporaryDirectory.resolve(file)).stream()
        .skip(1)
        .map(line -> line.split(",", -1))
        .toList();
  }
}
