package cuspid.nn;

import java.util.Collections;
import java.util.List;

/**
 * Operations on batches of images or volumes, shaped [batch, channel, two or three spatial axes].
 */
public final class SpatialOps {
  private SpatialOps() {}

  /** Stacks cubic samples that are stored channels-last, the fastest layout for convolution. */
  public static Tensor stackChannelsLast(List<float[]> samples, int side, int channelCount) {
    return Tensor.stack(samples, side, side, side, channelCount).permute(0, 4, 1, 2, 3);
  }

  /** Stacks square images that are stored channels-first. */
  public static Tensor stackChannelsFirst(List<float[]> samples, int side, int channelCount) {
    return toChannelsLast(Tensor.stack(samples, channelCount, side, side));
  }

  /** Returns the same values in the channels-last memory format. */
  static Tensor toChannelsLast(Tensor grid) {
    // In serialised TorchScript, memory formats 2 and 3 are channels-last in 2D and 3D.
    return Tensor.runScript(
        "torch.contiguous(a, memory_format=" + countSpatialAxes(grid) + ")", grid);
  }

  /** Nearest-neighbour upsampling by a factor of 2 along each spatial axis. */
  public static Tensor upsampleNearest(Tensor grid) {
    int axisCount = countSpatialAxes(grid);
    return Tensor.runScript(
        "torch.upsample_nearest"
            + axisCount
            + "d(a, None, "
            + Collections.nCopies(axisCount, 2.0)
            + ")",
        grid);
  }

  /** Max pooling with an odd {@code kernelSize} and padding of half that size. */
  public static Tensor maxPool(Tensor grid, int kernelSize, int stride) {
    int axisCount = countSpatialAxes(grid);
    String sizes =
        formatRepeatedList(axisCount, kernelSize)
            + ", "
            + formatRepeatedList(axisCount, stride)
            + ", "
            + formatRepeatedList(axisCount, kernelSize / 2);
    return Tensor.runScript("torch.max_pool" + axisCount + "d(a, " + sizes + ")", grid);
  }

  /** Max pooling with a kernel size and stride of 2. */
  public static Tensor downsampleMax(Tensor grid) {
    return Tensor.runScript(
        "torch.max_pool"
            + countSpatialAxes(grid)
            + "d(a, "
            + formatRepeatedList(countSpatialAxes(grid), 2)
            + ")",
        grid);
  }

  /** Adaptive average pooling of {@code images} to {@code rows} by {@code columns}. */
  public static Tensor adaptiveAvgPool(Tensor images, int rows, int columns) {
    return Tensor.runScript("torch.adaptive_avg_pool2d(a, " + List.of(rows, columns) + ")", images);
  }

  /**
   * Samples a batch of cubic volumes by trilinear interpolation.
   *
   * @param points for each sample, x, y and z triples in voxels from the volume's corner; x runs
   *     along the last axis
   * @return one row of channels for each point, in sample order
   */
  public static Tensor sampleTrilinear(Tensor volumes, List<float[]> points) {
    int side = volumes.size(2);
    int pointCount = points.stream().mapToInt(coordinates -> coordinates.length / 3).sum();
    int[] voxelIndices = new int[8 * pointCount];
    float[] weights = new float[8 * pointCount];
    int offset = 0;
    for (int sample = 0; sample < points.size(); sample++) {
      float[] coordinates = points.get(sample);
      for (int i = 0; i < coordinates.length; i += 3) {
        float x = Math.clamp(coordinates[i] - 0.5f, 0, side - 1.001f);
        float y = Math.clamp(coordinates[i + 1] - 0.5f, 0, side - 1.001f);
        float z = Math.clamp(coordinates[i + 2] - 0.5f, 0, side - 1.001f);
        int baseIndex = ((sample * side + (int) z) * side + (int) y) * side + (int) x;
        for (int corner = 0; corner < 8; corner++, offset++) {
          int dx = corner & 1;
          int dy = corner >> 1 & 1;
          int dz = corner >> 2;
          voxelIndices[offset] = baseIndex + (dz * side + dy) * side + dx;
          weights[offset] =
              computeCornerWeight(x, dx) * computeCornerWeight(y, dy) * computeCornerWeight(z, dz);
        }
      }
    }
    // A weighted embedding bag is several times faster than grid_sample on the CPU.
    return Tensor.runScript(
        """
        rows = torch.reshape(torch.permute(a, [0, 2, 3, 4, 1]), [-1, torch.size(a, 1)])
        starts = torch.arange(0, torch.numel(b), 8, device=ops.prim.device(b))
        torch.embedding_bag(rows, b, starts, False, 0, False, c)[0]\
        """,
        volumes,
        Tensor.indices(voxelIndices),
        Tensor.of(weights, weights.length));
  }

  private static float computeCornerWeight(float position, int upper) {
    float fraction = position - (int) position;
    return upper == 1 ? fraction : 1 - fraction;
  }

  static String formatRepeatedList(int axisCount, int value) {
    return Collections.nCopies(axisCount, value).toString();
  }

  private static int countSpatialAxes(Tensor grid) {
    return grid.shape().length - 2;
  }
}
