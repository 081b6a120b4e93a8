package cuspid.inference;

import cuspid.nn.TensorData;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Test-time augmentation: averages the logits over every combination of flips along the given axes.
 * The delegate's output must have the spatial shape of its input. Closing does not close it.
 */
public final class MirroringPredictor implements Predictor {
  private final Predictor delegate;
  private final List<MirrorAxis> axes;

  /**
   * An axis to flip.
   *
   * @param index among the spatial axes, from 0
   * @param mirroredClass maps an output channel to the one that it becomes in the mirror image,
   *     such as a left tooth's to the right tooth's
   */
  public record MirrorAxis(int index, IntUnaryOperator mirroredClass) {
    /** An axis whose flip changes no class. */
    public static MirrorAxis of(int index) {
      return new MirrorAxis(index, IntUnaryOperator.identity());
    }
  }

  public MirroringPredictor(Predictor delegate, List<MirrorAxis> axes) {
    if (axes.isEmpty()) {
      throw new IllegalArgumentException("axes must not be empty");
    }
    this.delegate = delegate;
    this.axes = List.copyOf(axes);
  }

  @Override
  public String getModelName() {
    return delegate.getModelName();
  }

  @Override
  public TensorData forward(TensorData batch) {
    return TensorData.concat(
        IntStream.range(0, batch.shape()[0])
            .mapToObj(sample -> averageFlips(batch.getSample(sample)))
            .toList());
  }

  /** Bit {@code n} of a mask selects axis {@code n}. */
  private TensorData averageFlips(TensorData sample) {
    int maskCount = 1 << axes.size();
    TensorData sum = sumFlipPair(sample, 0);
    for (int mask = 2; mask < maskCount; mask += 2) {
      addInPlace(sum.values(), sumFlipPair(sample, mask).values());
    }
    float[] values = sum.values();
    for (int i = 0; i < values.length; i++) {
      values[i] /= maskCount;
    }
    return sum;
  }

  /** Sums the logits for {@code mask} and {@code mask + 1}, which run as a batch of two. */
  private TensorData sumFlipPair(TensorData sample, int mask) {
    TensorData pair =
        TensorData.concat(
            List.of(flipAxes(sample, mask, false), flipAxes(sample, mask + 1, false)));
    int[] expectedShape = pair.shape().clone();
    expectedShape[1] = ANY_SIZE;
    TensorData logits = delegate.predict(pair, expectedShape);
    TensorData sum = flipAxes(logits.getSample(0), mask, true);
    addInPlace(sum.values(), flipAxes(logits.getSample(1), mask + 1, true).values());
    return sum;
  }

  private static void addInPlace(float[] sum, float[] addend) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] += addend[i];
    }
  }

  private TensorData flipAxes(TensorData sample, int mask, boolean swapClasses) {
    TensorData result = sample;
    for (int bit = 0; bit < axes.size(); bit++) {
      if ((mask >> bit & 1) != 0) {
        MirrorAxis axis = axes.get(bit);
        result = flipAxis(result, swapClasses ? axis : MirrorAxis.of(axis.index()));
      }
    }
    return result;
  }

  private static TensorData flipAxis(TensorData sample, MirrorAxis axis) {
    int[] shape = sample.shape();
    int dimension = 2 + axis.index();
    int size = shape[dimension];
    int stride = TensorData.countElements(Arrays.copyOfRange(shape, dimension + 1, shape.length));
    int channelLength = sample.values().length / shape[1];
    float[] flipped = new float[sample.values().length];
    for (int channel = 0; channel < shape[1]; channel++) {
      int sourceOffset = axis.mirroredClass().applyAsInt(channel) * channelLength;
      for (int slice = 0; slice < channelLength / stride; slice++) {
        int sourceSlice = slice + size - 1 - 2 * (slice % size);
        System.arraycopy(
            sample.values(),
            sourceOffset + sourceSlice * stride,
            flipped,
            channel * channelLength + slice * stride,
            stride);
      }
    }
    return new TensorData(shape, flipped);
  }
}
