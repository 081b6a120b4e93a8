package cuspid.iotn.aesthetic;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.networks.backbone.BackboneRegistry;
import cuspid.nn.ComputeConfig;
import cuspid.nn.ParityFixture;
import cuspid.nn.Safetensors;
import cuspid.nn.Tensor;
import cuspid.nn.TensorData;
import cuspid.nn.TensorScope;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The full ResNet-34 network against PyTorch. Expected values come from tests/oracles/iotn.py. */
class IotnPyTorchParityTest {
  private static Map<String, TensorData> expected;

  @BeforeAll
  static void readExpectedTensors() throws IOException {
    try (var in =
        IotnPyTorchParityTest.class.getResourceAsStream("/cuspid/iotn/twin.safetensors")) {
      expected = Safetensors.read(in.readAllBytes()).tensors();
    }
  }

  @Test
  void matchesOutputLossAndGradientsWithOverjet() {
    assertVariantMatches("overjet", true);
  }

  @Test
  void matchesOutputLossAndGradientsWithoutOverjet() {
    assertVariantMatches("photo", false);
  }

  private static void assertVariantMatches(String variant, boolean withOverjet) {
    try (var network =
            ParityFixture.fillWeights(
                new IotnNetwork(BackboneRegistry.createBackbone("resnet34"), withOverjet));
        TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openTrainingScope()) {
      Tensor images = ParityFixture.generateTensor("images", 3, 3, 64, 96).times(0.5).plus(0.5);
      Tensor overjetMm = Tensor.of(new float[] {-2, 3.5f, 9}, 3, 1);
      Tensor output = network.forwardHead(network.backbone.forward(images), overjetMm);
      assertTensorMatches(variant + ".output", output.floats());
      network.setTraining(true);
      Tensor loss =
          network.computeLoss(images, overjetMm, Tensor.of(new float[] {0.5f, -0.7f, 0.9f}, 3, 1));
      System.gc();
      loss.backward();
      assertTensorMatches(variant + ".loss", loss.floats());
      int comparedCount = 0;
      for (var gradient : network.getGradients().entrySet()) {
        if (expected.containsKey(variant + "." + gradient.getKey())) {
          assertTensorMatches(variant + "." + gradient.getKey(), gradient.getValue().values());
          comparedCount++;
        }
      }
      assertTrue(comparedCount >= 4);
    }
  }

  private static void assertTensorMatches(String name, float[] actual) {
    assertEquals(0, ParityFixture.computeMaxError(expected.get(name).values(), actual), 1e-4, name);
  }
}
