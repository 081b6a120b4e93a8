package cuspid.nnunet;

import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * scikit-image's {@code resize} with {@code mode="edge"} and no anti-aliasing, as one matrix
 * product for each axis.
 */
final class SplineResampler {
  /** The pole of the cubic B-spline's prefilter. */
  private static final double POLE = Math.sqrt(3) - 2;

  /** Beyond this distance the cardinal cubic spline is below float32's precision. */
  private static final int CUBIC_RADIUS = 14;

  private SplineResampler() {}

  /**
   * Resizes {@code image}, and clips the result to the range of the input.
   *
   * @param separateAxis an axis that is resized last, after each slice is clipped to its own range
   */
  static Tensor resizeImage(Tensor image, int[] shape, int[] orders, OptionalInt separateAxis) {
    return TensorScope.evaluateScoped(() -> {
      List<Integer> jointAxes =
          IntStream.range(0, 3).filter(axis -> axis != separateAxis.orElse(-1)).boxed().toList();
      Tensor resized = image;
      for (int axis : jointAxes) {
        resized = resizeAxis(resized, axis, shape[axis], orders[axis]);
      }
      if (resized != image) {
        Tensor.call(
            "clamp_",
            resized,
            Tensor.call("amin", image, jointAxes, true),
            Tensor.call("amax", image, jointAxes, true));
      }
      int last = separateAxis.orElse(0);
      return resizeAxis(resized, last, shape[last], orders[last]);
    });
  }

  /** Returns the source coordinate of the centre of the target voxel {@code index}. */
  static double toSourcePosition(int index, int sourceSize, int targetSize) {
    return (double) sourceSize / targetSize * (index + 0.5) - 0.5;
  }

  static int toNearestIndex(int index, int sourceSize, int targetSize) {
    return (int) Math.floor(toSourcePosition(index, sourceSize, targetSize) + 0.5);
  }

  private static Tensor resizeAxis(Tensor image, int axis, int targetSize, int order) {
    int sourceSize = image.size(axis);
    if (sourceSize == targetSize) {
      return image;
    }
    float[] weights = new float[targetSize * sourceSize];
    for (int row = 0; row < targetSize; row++) {
      double position =
          order == 0
              ? toNearestIndex(row, sourceSize, targetSize)
              : toSourcePosition(row, sourceSize, targetSize);
      for (int tap = (int) position - CUBIC_RADIUS; tap <= position + CUBIC_RADIUS; tap++) {
        double distance = Math.abs(position - tap);
        weights[row * sourceSize + Math.clamp(tap, 0, sourceSize - 1)] +=
            (float) (order == 3 ? evaluateCardinalCubic(distance) : Math.max(0, 1 - distance));
      }
    }
    Tensor matrix = Tensor.of(weights, targetSize, sourceSize);
    return switch (axis) {
      case 0 -> matrix.matmul(image.flatten(1)).reshape(targetSize, image.size(1), image.size(2));
      case 1 -> matrix.matmul(image);
      default -> image.matmul(matrix.transpose(0, 1));
    };
  }

  /** The cubic B-spline convolved with the impulse response of its prefilter. */
  private static double evaluateCardinalCubic(double distance) {
    double sum = 0;
    for (int knot = (int) distance - 1; knot <= (int) distance + 2; knot++) {
      double x = Math.abs(distance - knot);
      double basis = x < 1 ? 2.0 / 3 - x * x * (2 - x) / 2 : Math.pow(2 - x, 3) / 6;
      sum += Math.sqrt(3) * Math.pow(POLE, Math.abs(knot)) * basis;
    }
    return sum;
  }
}
