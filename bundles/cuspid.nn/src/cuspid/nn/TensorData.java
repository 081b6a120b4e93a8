package cuspid.nn;

import java.util.Arrays;
import java.util.List;

/** A tensor's values on the Java heap, in row-major order. Unlike a tensor, it needs no scope. */
public record TensorData(int[] shape, float[] values) {
  /** Copies the values of {@code tensor}. */
  public static TensorData of(Tensor tensor) {
    return new TensorData(tensor.shape(), tensor.floats());
  }

  /** The number of elements in a tensor of this {@code shape}. */
  public static int countElements(int[] shape) {
    return Arrays.stream(shape).reduce(1, Math::multiplyExact);
  }

  /** Concatenates {@code parts}, which must agree in all other dimensions, along the first. */
  public static TensorData concat(List<TensorData> parts) {
    int[] shape = parts.getFirst().shape.clone();
    shape[0] = parts.stream().mapToInt(part -> part.shape[0]).sum();
    float[] values = new float[countElements(shape)];
    int offset = 0;
    for (TensorData part : parts) {
      if (!Arrays.equals(shape, 1, shape.length, part.shape, 1, part.shape.length)) {
        throw new IllegalArgumentException(
            "cannot concatenate shapes %s and %s"
                .formatted(Arrays.toString(parts.getFirst().shape), Arrays.toString(part.shape)));
      }
      System.arraycopy(part.values, 0, values, offset, part.values.length);
      offset += part.values.length;
    }
    return new TensorData(shape, values);
  }

  /** Copies the item at {@code index} of the first dimension, as a batch of size 1. */
  public TensorData getSample(int index) {
    int[] sampleShape = shape.clone();
    sampleShape[0] = 1;
    int length = countElements(sampleShape);
    return new TensorData(
        sampleShape, Arrays.copyOfRange(values, index * length, (index + 1) * length));
  }
}
