package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelImportTest {
  private static final Path FIXTURES =
      ProductRunner.ROOT.resolve("bundles/cuspid.nnunet/src_test/cuspid/nnunet");

  @TempDir Path directory;

  @Test
  void importedModelCountsAsSimulatedUnlessRealDataIsStated() throws Exception {
    JsonObject files =
        ProductRunner.readJson(FIXTURES.resolve("cases.json"))
            .getAsJsonObject()
            .getAsJsonObject("slices");
    Path fold = Files.createDirectories(directory.resolve("theirs/fold_all"));
    Files.copy(FIXTURES.resolve("slices.pth"), fold.resolve("checkpoint_best.pth"));
    for (String name : List.of("plans", "dataset")) {
      Files.writeString(fold.resolveSibling(name + ".json"), files.get(name).toString());
    }
    var product = new ProductRunner(directory);

    String warning = product.runCommand("models", "add", "theirs").assertExitCode(0).stderr();
    assertTrue(warning.contains("--real-data"), warning);
    assertTrue(readTraining("theirs").get("simulated").getAsBoolean());

    product
        .runCommand("models", "add", "theirs", "--name", "stated", "--real-data", "ToothFairy3")
        .assertExitCode(0);
    assertFalse(readTraining("stated").get("simulated").getAsBoolean());
    assertTrue(readTraining("stated").get("data").getAsString().startsWith("ToothFairy3"));
  }

  private JsonObject readTraining(String modelName) throws IOException {
    Path card = directory.resolve("home/models").resolve(modelName).resolve("model.json");
    return ProductRunner.readJson(card).getAsJsonObject().getAsJsonObject("training");
  }
}
