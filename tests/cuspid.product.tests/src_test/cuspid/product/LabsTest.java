package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the teaching labs by following their handouts. */
class LabsTest {
  @TempDir Path temporaryDirectory;

  @Test
  void everyHandoutHasValidTemplate() throws Exception {
    for (String lab : List.of("segmentation", "black-box", "bite", "resorption", "leakage")) {
      String handout = Files.readString(ProductRunner.ROOT.resolve("docs/labs/" + lab + ".md"));
      assertTrue(handout.contains(" lab-" + lab + " "), lab);
      new ProductRunner(temporaryDirectory).runCommand("check", "lab-" + lab).assertExitCode(0);
    }
  }

  @Test
  void studentClassesAreScoredAgainstGroundTruth() throws Exception {
    ProductRunner product = new ProductRunner(temporaryDirectory);
    product.runCommand("new", "lab-bite", "bite.yaml").assertExitCode(0);
    Path experiment = temporaryDirectory.resolve("bite.yaml");
    Files.writeString(
        experiment,
        Files.readString(experiment)
            .replace("patients: 6,", "patients: 1, molar_right: 5, molar_left: 0,")
            .replace("# mine:", "mine:")
            .replace("[measured, cnn]", "[mine, measured, cnn]"));
    Files.writeString(
        temporaryDirectory.resolve("my-classes.csv"),
        "Case;Right;Left\nvirtual-103-001;Class II;iii\n");
    product.runCommand("run", "bite.yaml", "--out", "out").assertExitCode(0);
    assertEquals(
        List.of("virtual-103-001,mine,right,II,II,no", "virtual-103-001,mine,left,I,III,no"),
        Files.readAllLines(temporaryDirectory.resolve("out/bites.csv")).subList(1, 3).stream()
            .map(row -> row.substring(0, row.lastIndexOf(",virtual-103-001,")))
            .toList());
  }
}
