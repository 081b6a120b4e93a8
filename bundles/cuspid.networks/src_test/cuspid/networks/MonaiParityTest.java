package cuspid.networks;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.networks.volume.SwinUnetr;
import cuspid.networks.volume.Unetr;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Layer;
import cuspid.nn.ParityFixture;
import cuspid.nn.Safetensors;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Expected values come from tests/oracles/volume_networks.py. */
class MonaiParityTest {
  private void assertMatchesMonai(String name, Layer uninitialised, int inputSize)
      throws IOException {
    try (var in = getClass().getResourceAsStream("monai.safetensors");
        Layer network = ParityFixture.fillWeights(uninitialised);
        TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
      float[] expected = Safetensors.read(in.readAllBytes()).tensors().get(name).values();
      Tensor output =
          network.forward(
              ParityFixture.generateTensor("input", 1, 1, inputSize, inputSize, inputSize));
      double error =
          ParityFixture.computeMaxError(
              expected, output.select(2, inputSize - 3).select(1, 1).floats());
      System.out.println(name + " differs from MONAI by " + error);
      assertEquals(0, error, 1e-4);
    }
  }

  /** A window size of 7 needs padding at every stage, and exceeds the last stage's token grid. */
  @Test
  void swinUnetrMatchesMonai() throws IOException {
    assertMatchesMonai("swin-unetr", new SwinUnetr(1, 12, 7, 3), 64);
  }

  @Test
  void unetrMatchesMonai() throws IOException {
    assertMatchesMonai("unetr", new Unetr(1, 32, 4, 24, 3, 3), 32);
  }
}
