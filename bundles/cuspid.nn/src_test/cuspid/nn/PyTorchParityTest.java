package cuspid.nn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.nn.training.Adam;
import cuspid.nn.training.LossFunctions;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Expected values come from tests/oracles/networks.py. */
class PyTorchParityTest {
  private static Map<String, TensorData> expected;

  private static final class VolumeTestNetwork extends Module {
    final Layer first = child("first", new ConvNorm(new ConvSpec(3, 2, 4, 3, 2)));
    final Layer mix = child("mix", new Conv(new ConvSpec(3, 4, 3, 1, 1)));
    final Layer last = child("last", new Linear(3, 3, Activation.NONE));

    Tensor computeLoss() {
      Tensor grid = first.forward(ParityFixture.generateTensor("input", 2, 2, 8, 8, 8));
      grid = mix.forward(SpatialOps.upsampleNearest(SpatialOps.maxPool(grid, 3, 1)));
      float[] points = ParityFixture.generateTensor("points", 30).times(0.8 * 4).plus(4).floats();
      Tensor rows =
          SpatialOps.sampleTrilinear(
              grid, List.of(Arrays.copyOf(points, 15), Arrays.copyOfRange(points, 15, 30)));
      Tensor logits = last.forward(rows.times(3));
      Tensor targets = ParityFixture.generateTensor("targets", 10, 3).sigmoid();
      return LossFunctions.computeCrossEntropy(
              logits, Tensor.indices(0, 1, 2, 0, 1, 2, 0, 1, 2, 0), 0.1)
          .mean()
          .plus(LossFunctions.computeBinaryCrossEntropy(logits, targets).mean())
          .plus(LossFunctions.computeDiceLoss(logits.sigmoid(), targets, targets));
    }
  }

  private static final class MatrixTestNetwork extends Module {
    final Layer conv = child("conv", new Conv(new ConvSpec(2, 6, 12, 3, 1)));
    final Layer tall = child("tall", new Linear(12, 20, Activation.NONE));
  }

  @BeforeAll
  static void readExpectedValues() throws IOException {
    try (var in = PyTorchParityTest.class.getResourceAsStream("small.safetensors")) {
      expected = Safetensors.read(in.readAllBytes()).tensors();
    }
  }

  @Test
  void gradientsSurviveGarbageCollection() {
    try (VolumeTestNetwork network = ParityFixture.fillWeights(new VolumeTestNetwork());
        TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openTrainingScope()) {
      network.setTraining(true);
      Tensor loss = network.computeLoss();
      System.gc();
      loss.backward();
      assertMatches("loss", loss.floats());
      assertEquals(7, network.getGradients().size());
      network
          .getGradients()
          .forEach((name, actual) -> assertMatches("gradient." + name, actual.values()));
    }
  }

  @Test
  void adamAndAdamwMatchPyTorch() {
    for (Adam.OptimizerType optimizerType :
        List.of(Adam.OptimizerType.ADAM, Adam.OptimizerType.ADAMW)) {
      String prefix = optimizerType.name().toLowerCase(Locale.ROOT) + ".";
      try (VolumeTestNetwork network = ParityFixture.fillWeights(new VolumeTestNetwork());
          Adam adam = new Adam(network, optimizerType, 0.1, 0.5)) {
        adam.initialise(ComputeConfig.SINGLE_THREAD_CPU, 0);
        network.setTraining(true);
        for (int step = 1; step <= 3; step++) {
          try (TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openTrainingScope()) {
            network.computeLoss().backward();
            adam.step(step, 0.01);
          }
        }
        network
            .getWeights()
            .forEach((name, actual) -> assertMatches(prefix + name, actual.values()));
        network.setTraining(false);
        try (TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
          assertMatches(prefix + "loss", network.computeLoss().floats());
        }
      }
    }
  }

  @Test
  void muonMatchesPyTorch() {
    try (MatrixTestNetwork network = ParityFixture.fillWeights(new MatrixTestNetwork());
        Adam muon = new Adam(network, Adam.OptimizerType.MUON, 0.1, 10)) {
      muon.initialise(ComputeConfig.SINGLE_THREAD_CPU, 0);
      for (int step = 0; step < 3; step++) {
        try (TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openTrainingScope()) {
          Tensor features =
              network.conv.forward(ParityFixture.generateTensor("input" + step, 2, 6, 6, 6));
          network.tall.forward(features.permute(0, 2, 3, 1).relu()).sigmoid().mean().backward();
          muon.step(step + 1, 0.01);
        }
      }
      network
          .getWeights()
          .forEach((name, actual) -> assertMatches("muon." + name, actual.values()));
    }
  }

  @Test
  void errorNamesAnUnavailableDevice() {
    try (TensorScope _ = new ComputeConfig("cuda:7", 1).openInferenceScope()) {
      var error = assertThrows(CuspidException.class, () -> Tensor.of(new float[1], 1));
      assertTrue(error.getMessage().contains("cuda:7"));
    }
    assertThrows(CuspidException.class, () -> new ComputeConfig("cpu\")", 1));
  }

  private static void assertMatches(String name, float[] actual) {
    assertArrayEquals(expected.get(name).values(), actual, 2e-5f, name);
  }
}
