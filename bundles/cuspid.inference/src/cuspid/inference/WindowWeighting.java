package cuspid.inference;

import java.util.stream.IntStream;

/** How a window's voxels are weighted where windows overlap: MONAI's importance map. */
public enum WindowWeighting {
  /** Half a sine period along each axis. */
  SINE,
  /** A Gaussian with a standard deviation of an eighth of the window size, as in nnU-Net. */
  GAUSSIAN;

  /** The weights along an axis of {@code size} voxels. A voxel's weight is the product of three. */
  public double[] computeWeights(int size) {
    return IntStream.range(0, size)
        .mapToDouble(index ->
            switch (this) {
              case SINE -> Math.sin(Math.PI * (index + 0.5) / size);
              case GAUSSIAN -> Math.exp(-Math.pow(8.0 * (index - size / 2) / size, 2) / 2);
            })
        .toArray();
  }
}
