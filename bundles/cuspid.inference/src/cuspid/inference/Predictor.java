package cuspid.inference;

import cuspid.data.CuspidException;
import cuspid.nn.TensorData;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A network in inference mode, whatever engine runs it. Inputs and outputs are batches shaped
 * [sample, channel, spatial axes...]. Implementations are thread-safe.
 *
 * <p>Implement {@link #forward}; call {@link #predict}, which validates the output.
 */
public interface Predictor extends AutoCloseable {
  /** In an expected shape, a dimension that may have any size. */
  int ANY_SIZE = -1;

  /** The name that error messages give the model. */
  String getModelName();

  /** Computes the output for {@code batch} without validating it. */
  TensorData forward(TensorData batch);

  /**
   * Computes the output for {@code batch}.
   *
   * @throws CuspidException if the output contains NaN or an infinity
   */
  default TensorData predict(TensorData batch) {
    TensorData output = forward(batch);
    requireFinite(getModelName(), output.values());
    return output;
  }

  /**
   * As {@link #predict(Weights)}, and also rejects an output whose shape is not {@code
   * expectedShape}, in which sizes may be {@link #ANY_SIZE}.
   */
  default TensorData predict(TensorData batch, int... expectedShape) {
    TensorData output = predict(batch);
    int[] shape = output.shape();
    if (shape.length != expectedShape.length
        || IntStream.range(0, shape.length)
            .anyMatch(i -> expectedShape[i] != ANY_SIZE && expectedShape[i] != shape[i])) {
      String expected =
          Arrays.stream(expectedShape)
              .mapToObj(size -> size == ANY_SIZE ? "N" : String.valueOf(size))
              .collect(Collectors.joining(", ", "[", "]"));
      throw new CuspidException(
          "model %s returned shape %s, expected %s"
              .formatted(getModelName(), Arrays.toString(shape), expected));
    }
    return output;
  }

  /** Throws a {@link CuspidException} that names the model if any value is NaN or infinite. */
  static void requireFinite(String modelName, float[] values) {
    for (float value : values) {
      if (!Float.isFinite(value)) {
        throw new CuspidException("model " + modelName + " returned " + value);
      }
    }
  }

  /** Releases the native resources that this predictor owns; by default there are none. */
  @Override
  default void close() {}
}
