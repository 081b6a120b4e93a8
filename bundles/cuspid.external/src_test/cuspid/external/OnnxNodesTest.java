package cuspid.external;

import static cuspid.external.StripFixtures.GROUND_TRUTH;
import static cuspid.external.StripFixtures.SCAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.CaseContext;
import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothBox;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.dental.labels.BoxSettings;
import cuspid.inference.OnnxPredictor;
import cuspid.inference.Predictor;
import cuspid.io.ModelFiles;
import cuspid.nn.ParityFixture;
import cuspid.nn.TensorData;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** The models come from tests/oracles/onnx_models.py. */
class OnnxNodesTest {
  private final List<Object> outputs = new ArrayList<>();

  @Test
  void convolutionsAgreeWithPyTorch() throws IOException {
    float[] image = new float[3 * 12 * 16];
    IntStream.range(0, image.length).forEach(i -> image[i] = (float) Math.sin(i));
    try (Predictor network =
        OnnxPredictor.load(createModel("convolutions.onnx", "", Map.of()), 1)) {
      TensorData output = network.predict(new TensorData(new int[] {1, 3, 12, 16}, image));
      assertArrayEquals(new int[] {1, 2, 2, 3}, output.shape());
      String expected = new String(readResource("convolutions.txt"), StandardCharsets.US_ASCII);
      assertArrayEquals(
          expected.lines().mapToDouble(Double::parseDouble).toArray(),
          IntStream.range(0, 12).mapToDouble(i -> output.values()[i]).toArray(),
          1e-6);
    }
  }

  /** The model comes from tests/oracles/onnx_defaults.py, with IR version 14 and opset 29. */
  @Test
  void currentVersionsAndExternalDataLoad(@TempDir Path directory) throws IOException {
    byte[] graph = readResource("linear/model.onnx");
    Files.write(directory.resolve("model.onnx"), graph);
    Files.writeString(
        directory.resolve("model.json"),
        ModelFiles.toCardJson(createModel("linear/model.onnx", "", Map.of()).card()));
    var files = ModelFiles.fromDirectory(directory);
    assertFails("'weights.bin' is missing", () -> ModelFiles.readModel("linear", files));
    Files.write(directory.resolve("weights.bin"), new byte[8]);
    assertFails("'weights.bin' is truncated", () -> ModelFiles.readModel("linear", files));
    Files.write(directory.resolve("weights.bin"), readResource("linear/weights.bin"));
    Model model = ModelFiles.readModel("linear", files);
    try (Predictor network = OnnxPredictor.load(model, 1)) {
      var input = new TensorData(new int[] {1, 3}, new float[] {1, 0, 2});
      assertArrayEquals(new float[] {21, 34}, network.predict(input).values());
    }
    // The opset is the last field of the file.
    model.weights()[model.weights().length - 1] = 99;
    assertFails("it has opset 99, and Cuspid reads up to 29", () -> OnnxPredictor.load(model, 1));
  }

  @Test
  void onnxPredictorRunsEachSampleOfABatchAndRejectsNan() throws IOException {
    int[] shape = {1, 3, 12, 16};
    var first =
        new TensorData(
            shape, ParityFixture.generateValues("first", TensorData.countElements(shape)));
    var second =
        new TensorData(
            shape, ParityFixture.generateValues("second", TensorData.countElements(shape)));
    try (Predictor predictor =
        OnnxPredictor.load(createModel("convolutions.onnx", "", Map.of()), 1)) {
      TensorData batch = predictor.predict(TensorData.concat(List.of(first, second)), 2, 2, 2, 3);
      assertArrayEquals(predictor.predict(first).values(), batch.getSample(0).values());
      assertArrayEquals(predictor.predict(second).values(), batch.getSample(1).values());
      Arrays.fill(first.values(), Float.NaN);
      assertFails("model convolutions.onnx returned NaN", () -> predictor.predict(first));
    }
  }

  @Test
  void boxesAreInMillimetresAndNumberedForTheScansJaw() throws IOException {
    // This covers the four cells of 8 mm around the midline, in the second row from the top.
    Scan incisors =
        Scan.of(StripFixtures.createStrip(-16, 16, 16, 24, 1))
            .withOrientation(Pose.IDENTITY, Jaw.UPPER, false);
    Map<String, String> card =
        Map.of("image", "64", "field", "64", "classes", "32, 31, 41, 42", "unit_range", "true");
    runDetection(createModel("heights.onnx", "tooth-locator", card), incisors);
    List<ToothBox> boxes = ((ToothBoxes) outputs.getFirst()).boxes();
    assertEquals(List.of(12, 11, 21, 22), boxes.stream().map(ToothBox::fdi).toList());
    ToothBox box = boxes.get(1);
    assertArrayEquals(
        new double[] {-9, 16, 1, 24, 0.9},
        new double[] {box.xMin(), box.yMin(), box.xMax(), box.yMax(), box.confidence()},
        1e-6);
  }

  @Test
  void everyFaceIsLabelledInTheArchFrame() throws IOException {
    Pose rotation = Pose.of(new Vec3(5, 6, 7), Vec3.Z, Vec3.X, 1);
    Pose inverse =
        Pose.of(rotation.apply(Vec3.ZERO), rotation.rotate(Vec3.Y), rotation.rotate(Vec3.Z), 1);
    Scan scan =
        Scan.of(SCAN.mesh().transformTo(rotation).flipWinding())
            .withOrientation(inverse, Jaw.UPPER, true);
    ToothLabels labels =
        runSegmentation(createModel("squares.onnx", "scan-segmenter", Map.of()), scan);
    assertArrayEquals(GROUND_TRUTH, labels.faces());
    assertEquals(Math.exp(5) / (Math.exp(5) + 16), labels.teeth().getFirst().confidence(), 1e-6);
  }

  @Test
  void facesTakeTheLabelOfTheNearestOfAFixedNumberOfPoints() throws IOException {
    for (String points : List.of("2000", "20000")) {
      Model model = createModel("squares.onnx", "scan-segmenter", Map.of("points", points));
      byte[] faces = runSegmentation(model, SCAN).faces();
      long errorCount =
          IntStream.range(0, faces.length).filter(f -> faces[f] != GROUND_TRUTH[f]).count();
      assertTrue(errorCount < GROUND_TRUTH.length / 50, errorCount + " faces are wrong");
    }
  }

  @Test
  void modelThatViolatesTheContractIsRejected() {
    Map<String, String> parameters = Map.of("image", "64", "field", "64");
    assertFails(
        "expected [1, 20, N]",
        () -> runDetection(createModel("heights.onnx", "tooth-locator", parameters), SCAN));
    assertFails(
        "needs a",
        () -> runSegmentation(createModel("heights.onnx", "tooth-locator", parameters), SCAN));
    assertFails(
        "failed on input shape",
        () -> runSegmentation(createModel("heights.onnx", "scan-segmenter", parameters), SCAN));
    assertFails(
        "cannot be loaded",
        () -> runSegmentation(createModel("convolutions.txt", "scan-segmenter", parameters), SCAN));
  }

  private static void assertFails(String expectedMessage, Executable action) {
    String message = assertThrows(CuspidException.class, action).getMessage();
    assertTrue(message.contains(expectedMessage), message);
  }

  private void runDetection(Model model, Scan scan) {
    new OnnxDetectionNode()
        .run(
            new OnnxDetectionNode.Settings(model, new BoxSettings(1, 0.1, 0.5)),
            createContext(scan));
  }

  private ToothLabels runSegmentation(Model model, Scan scan) {
    new OnnxSegmentationNode().run(new OnnxSegmentationNode.Settings(model), createContext(scan));
    return (ToothLabels) outputs.getLast();
  }

  private CaseContext createContext(Scan scan) {
    return StripFixtures.createContext(scan, Path.of("unused"), Progress.NONE, outputs);
  }

  private static Model createModel(String file, String task, Map<String, String> parameters)
      throws IOException {
    var training = new ModelCard.Training("none", true, List.of());
    var card =
        new ModelCard(
            1, task, "onnx", parameters, "intraoral-scan", List.of(), training, "", Map.of(), "");
    return new Model(file, card, readResource(file));
  }

  private static byte[] readResource(String name) throws IOException {
    try (InputStream in = OnnxNodesTest.class.getResourceAsStream(name)) {
      return in.readAllBytes();
    }
  }
}
