package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.product.ProductRunner.ProcessResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the demo and simulate commands, which need no input data. */
class VirtualPatientsTest {
  @TempDir Path temporaryDirectory;

  @Test
  void demoPrintsReportPathAndReachesExpectedDice() throws Exception {
    ProcessResult result =
        new ProductRunner(temporaryDirectory).runCommand("demo").assertExitCode(0);
    assertTrue(result.stdout().strip().endsWith("report.html"), result.stdout());
    Path outputDirectory = temporaryDirectory.resolve("demo-results");
    assertTrue(Files.readString(outputDirectory.resolve("report.html")).contains("simulated"));
    List<String> scans = Files.readAllLines(outputDirectory.resolve("scans.csv"));
    int diceColumn = List.of(scans.getFirst().split(",")).indexOf("dice");
    var diceStatistics =
        scans.stream()
            .filter(line -> line.contains(",ours,"))
            .mapToDouble(line -> Double.parseDouble(line.split(",")[diceColumn]))
            .summaryStatistics();
    assertEquals(12, diceStatistics.getCount());
    assertTrue(diceStatistics.getAverage() >= 0.95, diceStatistics.toString());
  }

  @Test
  void sameSeedProducesIdenticalFiles() throws Exception {
    ProductRunner product = new ProductRunner(temporaryDirectory);
    for (String outputDirectory : List.of("a", "b")) {
      String lowResolutionOptions = "--resolution 0.8 --photo-width 120 --voxel 0.5";
      product
          .runCommand(
              ("simulate --patients 1 --seed 4 "
                      + lowResolutionOptions
                      + " --out "
                      + outputDirectory)
                  .split(" "))
          .assertExitCode(0);
    }
    for (String file :
        List.of(
            "virtual-4-001_upper.ply",
            "virtual-4-001_lower.ply",
            "virtual-4-001.png",
            "virtual-4-001_T0.nii.gz",
            "virtual-4-001_T1.nii.gz",
            "virtual-4-001_T1.labels.nii.gz",
            "patients.csv",
            "landmarks.csv",
            "root-loss.csv",
            "SIMULATED.txt")) {
      assertEquals(
          -1,
          Files.mismatch(
              temporaryDirectory.resolve("a/" + file), temporaryDirectory.resolve("b/" + file)),
          file);
    }
  }
}
