package cuspid.nnunet;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.nn.Safetensors;
import cuspid.nn.TensorData;
import cuspid.nnunet.plan.InferencePlan;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NnUnetImporterTest {
  private static final Path TORCH_FIXTURE = ParityCase.FIXTURES.resolve("slices.pth");

  @TempDir Path directory;
  private ParityCase parityCase;
  private Path results;

  @BeforeEach
  void writeModel() throws IOException {
    parityCase = ParityCase.load("slices");
    results = parityCase.writeModel(directory);
  }

  private static Path replaceWithTorchCheckpoint(Path modelDirectory) throws IOException {
    Files.delete(modelDirectory.resolve("fold_0/checkpoint_final.safetensors"));
    return Files.copy(TORCH_FIXTURE, modelDirectory.resolve("fold_0/checkpoint_final.pth"));
  }

  private static void assertRejected(Path source, Map<String, String> options, String expected) {
    String message =
        assertThrows(CuspidException.class, () -> ParityCase.importModel(source, options))
            .getMessage();
    assertTrue(message.startsWith(source.toString()) && message.contains(expected), message);
  }

  /** Python's own unpickler would end the process on this checkpoint. */
  @Test
  void torchCheckpointInZipEqualsSafetensorsInDirectory() throws IOException {
    Path zip = directory.resolve("published.zip");
    try (FileSystem archive = FileSystems.newFileSystem(zip, Map.of("create", true))) {
      replaceWithTorchCheckpoint(parityCase.writeModel(archive.getPath("Dataset121_Teeth")));
      parityCase.writeModel(archive.getPath("Dataset123_Instances"));
    }
    assertRejected(zip, Map.of(), "choose one with --set directory=");
    Model actual = ParityCase.importModel(zip, Map.of("directory", "Dataset121"));
    Model expected = ParityCase.importModel(results, Map.of());
    assertArrayEquals(expected.weights(), actual.weights());
    assertEquals(expected.card(), actual.card());
    assertEquals("1", actual.card().parameters().get("mirror_axes"));
    assertEquals(ParityCase.TRAINING, actual.card().training());
  }

  @Test
  void trainingFileNamesAreNotStored() throws IOException {
    parityCase.json().getAsJsonObject("dataset").addProperty("training", "Jane_Doe.nii.gz");
    byte[] weights = ParityCase.importModel(parityCase.writeModel(directory), Map.of()).weights();
    assertFalse(new String(weights, StandardCharsets.ISO_8859_1).contains("Jane_Doe"));
  }

  @ParameterizedTest
  @CsvSource({"nnUNetTrainer,0 1", "nnUNetTrainer_onlyMirror01,0", "nnUNetTrainerNoMirroring,''"})
  void trainerNameGivesMirrorAxesOfSafetensors(String trainer, String expected) throws IOException {
    writeWeights(parityCase.createWeights());
    Path renamed = Files.move(results, directory.resolve(trainer + "__plans__3d_fullres"));
    assertEquals(
        expected, ParityCase.importModel(renamed, Map.of()).card().parameters().get("mirror_axes"));
  }

  private void writeWeights(Map<String, TensorData> weights) throws IOException {
    Files.write(
        results.resolve("fold_0/checkpoint_final.safetensors"),
        new Safetensors(weights, Map.of()).toBytes());
  }

  @Test
  void weightsOfAnotherNetworkAreRejected() throws IOException {
    Map<String, TensorData> weights = parityCase.createWeights();
    weights.put("mamba.weight", new TensorData(new int[] {1}, new float[1]));
    writeWeights(weights);
    assertRejected(results, Map.of(), "tensor mamba.weight is not part of the network");
    weights.values().iterator().next().values()[0] = Float.NaN;
    writeWeights(weights);
    assertRejected(results, Map.of(), "contains NaN");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dataset.json | "ignore":5       | "Maxilla":5                          | [6, 7, 1, 1, 1], but it has shape
          dataset.json | "Mandible":1     | "Mandible":9                         | must name consecutive values
          dataset.json | "0":"CBCT"       | "0":"CT","1":"MR"                    | has 2 input channels
          plans.json   | PlainConvUNet    | Primus                               | network_class_name is
          plans.json   | InstanceNorm2d   | BatchNorm2d                          | norm_op is
          plans.json   | "conv_bias"      | "nonlin_first":true,"conv_bias"      | nonlin_first is true
          plans.json   | [16,24]          | [15,24]                              | not divisible
          plans.json   | [0.4,0.4]        | [0.4,0]                              | spacing is 0
          plans.json   | "spacing"        | "previous_stage":"low","spacing"     | cascade
          plans.json   | "spacing"        | "inherits_from":"3d_fullres","spacing" | inherits from itself
          plans.json   | "configurations" | [                                    | plans.json is not JSON
          """)
  void unsupportedPlansAreRejected(String file, String text, String replacement, String expected)
      throws IOException {
    Path path = results.resolve(file);
    Files.writeString(path, Files.readString(path).replace(text, replacement));
    assertRejected(results, Map.of(), expected);
  }

  @ParameterizedTest
  @CsvSource({
    "orientation,RLS,expected stored or axis codes",
    "check_sides,no,expected true or false",
    "mirror_axes,2,expected axes below 2",
    "configuration,2d,is not one of [3d_fullres]",
    "checkpoint,best.pth,[checkpoint_final.safetensors]",
    "folds,3,fold_3"
  })
  void invalidOptionsAreRejected(String key, String value, String expected) {
    assertRejected(results, Map.of(key, value), expected);
  }

  @Test
  void corruptCheckpointsAreRejected() throws IOException {
    Path checkpoint = replaceWithTorchCheckpoint(results);
    byte[] bytes = Files.readAllBytes(checkpoint);
    Files.write(checkpoint, Arrays.copyOf(bytes, bytes.length / 2));
    assertRejected(results, Map.of(), "checkpoint_final.pth: truncated, corrupt");
    bytes[200] ^= 1;
    Files.write(checkpoint, bytes);
    assertRejected(results, Map.of(), "CRC does not match");
  }

  @Test
  void mutatedPicklesImportOrFailWithMessage() throws IOException {
    Path checkpoint = replaceWithTorchCheckpoint(results);
    byte[] pickle;
    try (FileSystem archive = FileSystems.newFileSystem(checkpoint)) {
      pickle = Files.readAllBytes(archive.getPath("slices/data.pkl"));
    }
    var random = new SplittableRandom(0);
    int rejectedCount = 0;
    for (int trial = 0; trial < 40; trial++) {
      byte[] mutated = pickle.clone();
      mutated[random.nextInt(mutated.length)] = (byte) random.nextInt();
      try (FileSystem archive = FileSystems.newFileSystem(checkpoint)) {
        Files.write(archive.getPath("slices/data.pkl"), mutated);
      }
      try {
        ParityCase.importModel(results, Map.of());
      } catch (CuspidException _) {
        rejectedCount++;
      }
    }
    assertTrue(rejectedCount > 5, rejectedCount + " were rejected");
  }

  @Test
  void publishedPlanHasAllTeethAndPulps() throws IOException {
    Path shared = Path.of(System.getProperty("cuspid.shared", "")).resolve("data/nnunet");
    assumeTrue(Files.isDirectory(shared), shared + " is absent");
    var plan =
        InferencePlan.parse(
            Files.readString(shared.resolve("plans.json")),
            Files.readString(shared.resolve("dataset.json")),
            "3d_fullres");
    assertEquals(List.of(64, 160, 160), plan.patchSize());
    assertEquals(78, plan.labels().channelCount());
    assertEquals(21, plan.labels().schema().findLabel(19).orElseThrow().fdi());
    assertEquals(48, plan.labels().schema().findLabel(77).orElseThrow().fdi());
  }
}
