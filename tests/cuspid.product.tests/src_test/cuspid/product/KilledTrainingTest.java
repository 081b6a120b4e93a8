package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledTrainingTest {
  @TempDir Path temporaryDirectory;

  @Test
  void resumedTrainingMatchesRepeatFromScratch() throws Exception {
    GradingStudyFixture.writeStudy(temporaryDirectory, "epochs: 25");
    var product = new ProductRunner(temporaryDirectory);
    String[] arguments = {"run", "study.yaml", "--threads", "1"};
    Path workDirectory = temporaryDirectory.resolve("study-results/.cuspid-run/work");
    Process training = product.startProcess(arguments).process();
    try {
      ProductRunner.waitUntil(() -> hasCheckpoint(workDirectory));
      Thread.sleep(new Random(3).nextInt(100));
    } finally {
      training.destroyForcibly().waitFor();
    }
    assertFalse(
        Files.exists(temporaryDirectory.resolve("study-results/grader")),
        "training finished before it was killed");
    product.runCommand(arguments).assertExitCode(0);

    String output =
        product
            .runCommand("run", "--repeat", "study-results", "--threads", "1")
            .assertExitCode(0)
            .stdout();
    assertTrue(output.endsWith("Results: the same\n"), output);
    assertEquals(
        GradingStudyFixture.hashResults(temporaryDirectory.resolve("study-results-repeat")),
        GradingStudyFixture.hashResults(temporaryDirectory.resolve("study-results")));
  }

  private static boolean hasCheckpoint(Path workDirectory) {
    String[] invocationDirectories = workDirectory.toFile().list();
    return invocationDirectories != null
        && invocationDirectories.length == 1
        && Files.exists(
            workDirectory.resolve(invocationDirectories[0]).resolve("checkpoint.safetensors"));
  }
}
