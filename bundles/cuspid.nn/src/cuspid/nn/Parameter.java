package cuspid.nn;

import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A tensor that a module owns: a trainable weight, or a buffer such as a running statistic. */
public final class Parameter {
  private final int[] shape;
  private final boolean trainable;
  private final Initializer initializer;
  private @Nullable Tensor value;

  /** Computes each element's initial value. */
  @FunctionalInterface
  public interface Initializer {
    double computeValue(int index, RandomGenerator random);

    static Initializer constant(double value) {
      return (_, _) -> value;
    }

    /** PyTorch's default for convolutions and linear layers with the given {@code fanIn}. */
    static Initializer uniform(int fanIn) {
      return (_, random) -> random.nextDouble(-1, 1) / Math.sqrt(fanIn);
    }
  }

  Parameter(boolean trainable, Initializer initializer, int... shape) {
    this.shape = shape;
    this.trainable = trainable;
    this.initializer = initializer;
  }

  public Tensor getTensor() {
    if (value == null) {
      throw new IllegalStateException("The network has neither been initialised nor loaded");
    }
    return value;
  }

  public int[] getShape() {
    return shape.clone();
  }

  public boolean isTrainable() {
    return trainable;
  }

  void initialise(RandomGenerator random) {
    float[] values = new float[TensorData.countElements(shape)];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) initializer.computeValue(i, random);
    }
    setValues(values);
  }

  void setValues(float[] values) {
    free();
    Tensor rowMajor = Tensor.of(values, shape);
    value =
        TensorScope.getCurrent()
            .releaseTensor(shape.length >= 4 ? SpatialOps.toChannelsLast(rowMajor) : rowMajor);
    if (trainable) {
      value.requireGradient();
    }
  }

  void free() {
    if (value != null) {
      value.free();
      value = null;
    }
  }
}
