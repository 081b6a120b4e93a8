package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetiredModelTest {
  @TempDir Path temporaryDirectory;

  @Test
  void errorGivesUpgradeStep() throws Exception {
    Files.writeString(temporaryDirectory.resolve("a.nii"), "read only later");
    String errorOutput =
        new ProductRunner(temporaryDirectory)
            .runCommand("segment-cbct a.nii --model incisors-simulated --out results".split(" "))
            .assertExitCode(2)
            .stderr();
    assertTrue(errorOutput.contains("model incisors-simulated is retired"), errorOutput);
    assertTrue(errorOutput.contains("replace swinunetr.segment by cbct.segment"), errorOutput);
  }
}
