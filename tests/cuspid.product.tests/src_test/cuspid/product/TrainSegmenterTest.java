package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the template that trained the bundled models, on real scans. */
class TrainSegmenterTest {
  @TempDir Path temporaryDirectory;

  @Test
  void trainingTemplateProducesModelsThatRecordTrainingCases() throws Exception {

    Files.createDirectory(temporaryDirectory.resolve("scans"));
    for (String name : List.of("007_U.ply", "007_L.ply", "008_U.ply", "011_L.ply")) {
      Files.copy(
          RealScanFixture.resolveFile(name), temporaryDirectory.resolve("scans").resolve(name));
    }
    List<String> models =
        List.of("scan-pose", "crown-finder", "tooth-locator", "tooth-segmenter", "tooth-shape");
    List<String> command =
        new ArrayList<>(
            List.of("run", "train-segmenter", "--set", "scans.folder=scans", "--out", "out"));
    models.forEach(model ->
        command.addAll(List.of("--set", model + ".epochs=1", "--set", model + ".passes=1")));

    new ProductRunner(temporaryDirectory)
        .runCommand(command.toArray(String[]::new))
        .assertExitCode(0);

    for (String model : models) {
      JsonObject card =
          ProductRunner.readJson(temporaryDirectory.resolve("out/" + model + "/model.json"))
              .getAsJsonObject();
      assertEquals(4, card.getAsJsonObject("training").getAsJsonArray("cases").size());
      assertEquals(
          2, Files.readAllLines(temporaryDirectory.resolve("out/" + model + "/curves.csv")).size());
    }
  }
}
