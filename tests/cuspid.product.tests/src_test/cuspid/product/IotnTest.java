package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** End-to-end tests of the iotn command and the iotn-paper template. */
class IotnTest {
  @TempDir Path temporaryDirectory;

  @Test
  void invalidRowFailsInIsolationAndWorkbooksAreRead() throws Exception {
    var product = new ProductRunner(temporaryDirectory);
    Files.writeString(
        temporaryDirectory.resolve("m.csv"),
        "Case;Overjet (mm);lips_competent;ac\n=A1;4,5;no;7\nB;-2;;\nC;big;;\nD;4;yes;9\n");
    assertTrue(
        runCommand(product, "iotn --measurements m.csv --out a", 1).contains("not a number"));
    assertEquals(
        List.of(
            "case,dhc_min,dhc_max,trait,ac,nhs_eligible",
            "'=A1,3,3,a overjet,7,yes",
            "B,3,4,b reverse overjet,,undetermined",
            "C,,,,,undetermined",
            "D,2,2,a overjet,9,no"),
        readLeadingColumns("a/iotn.csv", 6));
    Files.copy(
        ProductRunner.ROOT.resolve("bundles/cuspid.io/src_test/cuspid/io/cases.xlsx"),
        temporaryDirectory.resolve("m.xlsx"));
    // The workbook has conflicting rows 7 and 007, which are one id.
    runCommand(product, "iotn --measurements m.xlsx --out b", 1);
    assertEquals(
        List.of("case,dhc_min,dhc_max", "Zoë,1,1", "7,,"), readLeadingColumns("b/iotn.csv", 3));
    assertTrue(
        runCommand(product, "iotn --photo m.csv --out c", 2).contains("--photo needs --model"));
  }

  @Test
  void paperTemplateWritesTableAndSimulationTrainedModelRejectsRealPatient() throws Exception {
    var product = new ProductRunner(temporaryDirectory);
    writeCohort();
    StringBuilder shortTrainingOptions = new StringBuilder();
    for (String setting : "backbone=compact width=64 height=48 epochs=1 folds=4".split(" ")) {
      shortTrainingOptions.append(" --set network." + setting + " --set photo-network." + setting);
    }
    String cohortOptions = " --set photos.files=photos --set photos.table=grades.csv";
    runCommand(product, "run iotn-paper --out study" + cohortOptions + shortTrainingOptions, 0);
    assertEquals(
        List.of(
            "0", "0", "1 binary", "2 binary", "1 binary", "1 ternary", "2 ternary", "1 ternary"),
        Files.readAllLines(temporaryDirectory.resolve("study/schemes.csv")).stream()
            .filter(line -> line.startsWith("with"))
            .map(line -> line.split(",")[1])
            .toList());
    assertEquals(1 + 4 * 6, readLeadingColumns("study/grades.csv", 1).size());

    String modelOption = " --model study/photo-network/photo-network";
    runCommand(product, "iotn --photo photos/p3.png --out virtual" + modelOption, 0);
    assertTrue(readLeadingColumns("virtual/iotn.csv", 5).get(1).matches("p3,,,,\\d+"));
    Files.copy(temporaryDirectory.resolve("photos/p3.png"), temporaryDirectory.resolve("real.png"));
    assertTrue(
        runCommand(product, "iotn --photo real.png --out real" + modelOption, 1)
            .contains("simulated"));
    assertEquals("real,,,,,undetermined", readLeadingColumns("real/iotn.csv", 6).get(1));
  }

  private void writeCohort() throws Exception {
    Path photos = Files.createDirectory(temporaryDirectory.resolve("photos"));
    StringBuilder marker = new StringBuilder("Plain colours\n");
    StringBuilder table = new StringBuilder("case,ac,overjet_mm\n");
    for (int i = 0; i < 30; i++) {
      var image = new BufferedImage(2, 1, BufferedImage.TYPE_INT_RGB);
      image.setRGB(0, 0, 0x080808 * i);
      ImageIO.write(image, "png", photos.resolve("p" + i + ".png").toFile());
      marker.append(ProductRunner.computeSha256(photos.resolve("p" + i + ".png"))).append("\n");
      table.append("p" + i + "," + (1 + i / 3) + ",3\n");
    }
    Files.writeString(photos.resolve("SIMULATED.txt"), marker);
    Files.writeString(temporaryDirectory.resolve("grades.csv"), table);
  }

  private static String runCommand(ProductRunner product, String line, int expectedExitCode)
      throws Exception {
    return product.runCommand(line.split(" ")).assertExitCode(expectedExitCode).stderr();
  }

  private List<String> readLeadingColumns(String file, int columnCount) throws IOException {
    return Files.readAllLines(temporaryDirectory.resolve(file)).stream()
        .map(line -> String.join(",", Arrays.copyOf(line.split(",", -1), columnCount)))
        .toList();
  }
}
