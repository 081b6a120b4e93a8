package cuspid.networks;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.nn.ComputeConfig;
import cuspid.nn.ParityFixture;
import cuspid.nn.Safetensors;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ResNetUnetTest {
  /** Expected values come from tests/oracles/networks.py. */
  @Test
  void matchesPyTorchReference() throws IOException {
    try (var in = getClass().getResourceAsStream("resnet-unet.safetensors");
        var network = ParityFixture.fillWeights(new ResNetUnet(3, 1, 2));
        TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
      float[] expected = Safetensors.read(in.readAllBytes()).tensors().get("output").values();
      Tensor output = network.forward(ParityFixture.generateTensor("input", 1, 1, 32, 32, 32));
      assertEquals(
          0, ParityFixture.computeMaxError(expected, output.slice(2, 5, 7).floats()), 1e-4);
    }
  }
}
