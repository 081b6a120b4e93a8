package cuspid.inference;

import cuspid.nn.ComputeConfig;
import cuspid.nn.Layer;
import cuspid.nn.Tensor;
import cuspid.nn.TensorData;
import cuspid.nn.TensorScope;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Runs a {@link Layer} whose weights are loaded. Closing the predictor closes the layer. */
public final class NativePredictor implements Predictor {
  private final String modelName;
  private final Layer network;
  private final ComputeConfig compute;

  public NativePredictor(String modelName, Layer network, ComputeConfig compute) {
    this.modelName = modelName;
    this.network = network;
    this.compute = compute;
  }

  @Override
  public String getModelName() {
    return modelName;
  }

  @Override
  public TensorData forward(TensorData batch) {
    try (TensorScope _ = compute.openInferenceScope()) {
      Tensor input = Tensor.of(batch.values(), batch.shape());
      return TensorData.of(
          network.forward(batch.shape().length < 4 ? input : toChannelsLast(input)));
    }
  }

  /**
   * Gives images and volumes channels-last strides, which convolve fastest. libtorch's {@code
   * contiguous} would leave the strides of a single channel unchanged.
   */
  private static Tensor toChannelsLast(Tensor input) {
    int[] shape = input.shape();
    int last = shape.length - 1;
    int[] order = IntStream.rangeClosed(0, last).map(i -> i == 0 ? 0 : i % last + 1).toArray();
    int[] inverse = new int[shape.length];
    IntStream.rangeClosed(0, last).forEach(i -> inverse[order[i]] = i);
    int[] permutedShape = Arrays.stream(order).map(axis -> shape[axis]).toArray();
    return input.permute(order).reshape(-1).reshape(permutedShape).permute(inverse);
  }

  @Override
  public void close() {
    network.close();
  }
}
