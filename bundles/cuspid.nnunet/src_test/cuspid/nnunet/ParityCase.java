package cuspid.nnunet;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import cuspid.api.ModelImporter;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.io.volume.VolumeFile;
import cuspid.nn.ParityFixture;
import cuspid.nn.Safetensors;
import cuspid.nn.TensorData;
import cuspid.nnunet.importer.NnUnetImporter;
import cuspid.nnunet.network.NnUnetNetwork;
import cuspid.nnunet.plan.InferencePlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A model of cases.json, with the input and weights of tests/oracles/nnunet_models.py. */
record ParityCase(String name, JsonObject json) {
  static final Path FIXTURES = Path.of("src_test/cuspid/nnunet");
  static final ModelCard.Training TRAINING = new ModelCard.Training("Random", true, List.of());

  static ParityCase load(String name) throws IOException {
    String cases = Files.readString(FIXTURES.resolve("cases.json"));
    return new ParityCase(
        name, JsonParser.parseString(cases).getAsJsonObject().getAsJsonObject(name));
  }

  static Model importModel(Path source, Map<String, String> options) {
    return new NnUnetImporter()
        .importModel(new ModelImporter.ImportRequest(source, "theirs", TRAINING, "", options));
  }

  Map<String, TensorData> createWeights() {
    var plan =
        InferencePlan.parse(
            json.get("plans").toString(), json.get("dataset").toString(), "3d_fullres");
    try (NnUnetNetwork network = ParityFixture.fillWeights(new NnUnetNetwork(plan))) {
      return network.getWeights();
    }
  }

  /** Writes a results directory below {@code parent}, with safetensors checkpoints. */
  Path writeModel(Path parent) throws IOException {
    Path directory =
        Files.createDirectories(parent.resolve("nnUNetTrainer__nnUNetPlans__3d_fullres"));
    Files.writeString(directory.resolve("plans.json"), json.get("plans").toString());
    Files.writeString(directory.resolve("dataset.json"), json.get("dataset").toString());
    Map<String, TensorData> weights = createWeights();
    var metadata = Map.of("inference_allowed_mirroring_axes", json.get("mirror_axes").toString());
    for (int fold = 0; fold < json.get("fold_count").getAsInt(); fold++) {
      Files.write(
          Files.createDirectories(directory.resolve("fold_" + fold))
              .resolve("checkpoint_final.safetensors"),
          new Safetensors(weights, metadata).toBytes());
      float[] firstKernel = weights.values().iterator().next().values();
      for (int i = 0; i < firstKernel.length; i++) {
        firstKernel[i] = -firstKernel[i];
      }
    }
    return directory;
  }

  Volume readExpectedLabels() {
    return VolumeFile.open(FIXTURES.resolve(name + ".nii.gz")).readVolume();
  }

  Volume createImage() {
    VoxelGrid grid = readExpectedLabels().grid();
    float[] values = ParityFixture.generateValues("image", grid.getVoxelCount());
    for (int i = 0; i < values.length; i++) {
      values[i] = values[i] < -0.6f || i < grid.toIndex(0, 0, 2) ? 0 : 1000 * values[i];
    }
    return new Volume(grid, values);
  }
}
