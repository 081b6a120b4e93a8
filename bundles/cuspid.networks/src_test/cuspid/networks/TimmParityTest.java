package cuspid.networks;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.networks.backbone.Backbone;
import cuspid.networks.backbone.BackboneRegistry;
import cuspid.networks.image.GradCam;
import cuspid.networks.image.SaliencyMap;
import cuspid.nn.ComputeConfig;
import cuspid.nn.ParityFixture;
import cuspid.nn.Safetensors;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.nn.training.LossFunctions;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Expected values come from tests/oracles/backbones.py. */
class TimmParityTest {
  private static float[] readExpected(String name) throws IOException {
    try (var in = TimmParityTest.class.getResourceAsStream("timm.safetensors")) {
      return Safetensors.read(in.readAllBytes()).tensors().get(name).values();
    }
  }

  @TestFactory
  Stream<DynamicTest> eachBackboneMatchesTimm() {
    return BackboneRegistry.getIds().stream()
        .filter(id -> !id.equals("compact"))
        .map(id -> DynamicTest.dynamicTest(id, () -> assertMatchesTimm(id)));
  }

  private static void assertMatchesTimm(String id) throws IOException {
    try (Backbone backbone = ParityFixture.fillWeights(BackboneRegistry.createBackbone(id));
        TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
      // With its running statistics, this backbone's output would be independent of the input.
      backbone.setTraining(id.equals("efficientnet-b3"));
      Tensor baseImages = ParityFixture.generateTensor("images", 2, 3, 65, 64).times(0.5).plus(0.5);
      Tensor images =
          Tensor.concat(0, List.of(baseImages.slice(0, 0, 1), baseImages.slice(0, 1, 2).squared()));
      Tensor pooled = backbone.pooled(backbone.forward(images));
      assertEquals(backbone.channels(), pooled.size(1));
      float[] everyEighthValue = pooled.reshape(-1, 8).select(1, 0).floats();
      assertEquals(0, ParityFixture.computeMaxError(readExpected(id), everyEighthValue), 1e-4);
    }
  }

  @Test
  void gradCamMatchesPyTorch() throws IOException {
    try (TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
      Tensor head = ParityFixture.generateTensor("head", 2, 5, 3, 4);
      List<SaliencyMap> maps =
          GradCam.computeSaliencyMaps(
              ParityFixture.generateTensor("features", 2, 5, 3, 4),
              f -> f.times(head).plus(0.3).sigmoid());
      assertEquals(4, maps.getFirst().width());
      assertArrayEquals(
          readExpected("grad-cam"),
          Tensor.join(maps.stream().map(SaliencyMap::values).toList()).floats(),
          1e-5f);
    }
  }

  @Test
  void focalLossMatchesItsFormulaAndSkipsMissingLabels() throws IOException {
    try (TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
      Tensor targets = Tensor.of(new float[] {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, 4, 3);
      Tensor loss =
          LossFunctions.computeFocalLoss(
              ParityFixture.generateTensor("logits", 4, 3).times(3), targets, 2);
      assertArrayEquals(readExpected("focal"), loss.floats(), 1e-5f);
    }
  }
}
