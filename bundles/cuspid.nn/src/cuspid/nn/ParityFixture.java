package cuspid.nn;

import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Deterministic weights and inputs that are easy to reproduce in another framework, so that two
 * implementations of a network can be compared without storing either. {@code
 * tests/oracles/probe.py} is the Python equivalent.
 */
public final class ParityFixture {
  private ParityFixture() {}

  /** Generates values in [-1, 1) with SplitMix64, seeded with the hash code of {@code name}. */
  public static float[] generateValues(String name, int count) {
    var random = new SplittableRandom(name.hashCode());
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (random.nextLong() >>> 40) / (float) (1 << 23) - 1;
    }
    return values;
  }

  public static Tensor generateTensor(String name, int... shape) {
    return Tensor.of(generateValues(name, TensorData.countElements(shape)), shape);
  }

  /**
   * Fills {@code network} with weights that roughly preserve activation variance. Constant buffers
   * are unchanged.
   */
  public static <M extends Module> M fillWeights(M network) {
    network.initialise(ComputeConfig.SINGLE_THREAD_CPU, 0);
    Map<String, TensorData> weights = network.getWeights();
    network
        .getParameters()
        .forEach((name, parameter) -> {
          if (parameter.isTrainable() || name.contains("running_")) {
            weights.put(name, generateWeights(name, parameter.getShape()));
          }
        });
    network.load(ComputeConfig.SINGLE_THREAD_CPU, weights);
    return network;
  }

  private static TensorData generateWeights(String name, int[] shape) {
    float[] values = generateValues(name, TensorData.countElements(shape));
    boolean isScale = shape.length == 1 && (name.endsWith("weight") || name.endsWith("var"));
    double amplitude = shape.length == 1 ? 0.2 : Math.sqrt(4.0 * shape[0] / values.length);
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) ((isScale ? 1 : 0) + amplitude * values[i]);
    }
    return new TensorData(shape, values);
  }

  /** Computes the maximum absolute difference, each divided by max(1, |expected|). */
  public static double computeMaxError(float[] expected, float[] actual) {
    if (expected.length != actual.length) {
      return Double.POSITIVE_INFINITY;
    }
    return IntStream.range(0, expected.length)
        .mapToDouble(i -> Math.abs(expected[i] - actual[i]) / Math.max(1, Math.abs(expected[i])))
        .max()
        .orElse(0);
  }
}
