package cuspid.yolo;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.nn.ComputeConfig;
import cuspid.nn.ParityFixture;
import cuspid.nn.Safetensors;
import cuspid.nn.Tensor;
import cuspid.nn.TensorData;
import cuspid.nn.TensorScope;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Expected values come from tests/oracles/networks.py. */
class UltralyticsParityTest {
  private static Map<String, TensorData> expected;

  @BeforeAll
  static void readExpectedTensors() throws IOException {
    try (var in = UltralyticsParityTest.class.getResourceAsStream("ultralytics.safetensors")) {
      expected = Safetensors.read(in.readAllBytes()).tensors();
    }
  }

  @Test
  void theSmallModelGivesTheSameBoxesAndScores() {
    try (YoloNetwork network =
        ParityFixture.fillWeights(new YoloNetwork(new YoloScale(0.5, 0.33, 1024)))) {
      float[] output =
          network.predictRawBoxes(
              ParityFixture.generateValues("image", 3 * 96 * 96),
              96,
              ComputeConfig.SINGLE_THREAD_CPU);
      assertEquals(
          0, ParityFixture.computeMaxError(expected.get("s.output").values(), output), 1e-4);
    }
  }

  @Test
  void theAssignmentAndTheLossGiveTheSameGradients() {
    float[] images = ParityFixture.generateValues("images", 2 * 3 * 128 * 128);
    List<DetectionSample> batch =
        List.of(
            new DetectionSample(
                Arrays.copyOf(images, images.length / 2),
                List.of(
                    new DetectionSample.GroundTruthBox(new PixelBox(2, 3, 127, 122), 3),
                    new DetectionSample.GroundTruthBox(new PixelBox(9, 11, 115, 126), 12))),
            new DetectionSample(
                Arrays.copyOfRange(images, images.length / 2, images.length),
                List.of(new DetectionSample.GroundTruthBox(new PixelBox(5, 2, 125, 119), 7))));
    try (YoloNetwork network =
            ParityFixture.fillWeights(new YoloNetwork(new YoloScale(0.25, 0.33, 1024)));
        TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openTrainingScope()) {
      network.setTraining(true);
      Tensor loss = YoloLoss.computeLoss(network, batch, 128, 0.5);
      loss.backward();
      assertEquals(
          0, ParityFixture.computeMaxError(expected.get("n.loss").values(), loss.floats()), 1e-4);
      Map<String, TensorData> gradients = network.getGradients();
      for (String name :
          List.of("model.22.cv2.0.2.bias", "model.22.cv3.0.2.bias", "model.0.conv.weight")) {
        assertEquals(
            0,
            ParityFixture.computeMaxError(
                expected.get(name).values(), gradients.get(name).values()),
            2e-3,
            name);
      }
    }
  }
}
