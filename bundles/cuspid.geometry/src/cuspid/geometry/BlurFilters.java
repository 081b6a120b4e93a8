package cuspid.geometry;

/**
 * In-place smoothing of 2D images and volumes. The first index varies fastest, and borders use
 * replicate padding.
 */
public final class BlurFilters {
  private BlurFilters() {}

  /** Applies two passes of a separable box filter with {@code radius} pixels on each side. */
  public static void applyBoxBlur(float[] image, int width, int height, int radius) {
    float[] intermediate = new float[image.length];
    for (int pass = 0; pass < 2; pass++) {
      for (int row = 0; row < height; row++) {
        applyBoxFilter1d(image, intermediate, row * width, 1, width, radius);
      }
      for (int column = 0; column < width; column++) {
        applyBoxFilter1d(intermediate, image, column, width, height, radius);
      }
    }
  }

  private static void applyBoxFilter1d(
      float[] source, float[] target, int offset, int stride, int count, int radius) {
    double sum = 0;
    for (int i = -radius; i < radius; i++) {
      sum += source[offset + stride * Math.clamp(i, 0, count - 1)];
    }
    for (int i = 0; i < count; i++) {
      sum += source[offset + stride * Math.min(count - 1, i + radius)];
      target[offset + stride * i] = (float) (sum / (2 * radius + 1));
      sum -= source[offset + stride * Math.max(0, i - radius)];
    }
  }

  /** Applies a separable three-tap Gaussian approximation; {@code sigma} is at most 0.8 voxels. */
  public static void applyThreeTapGaussian(
      float[] values, int width, int height, int depth, double sigma) {
    float sideWeight = (float) (sigma * sigma / 2);
    float[] row = new float[width + 2];
    for (int offset = 0; offset < values.length; offset += width) {
      System.arraycopy(values, offset, row, 1, width);
      row[0] = row[1];
      row[width + 1] = row[width];
      for (int i = 0; i < width; i++) {
        values[offset + i] = row[i + 1] + sideWeight * (row[i] + row[i + 2] - 2 * row[i + 1]);
      }
    }
    convolveAcrossBlocks(values, width, height, sideWeight);
    convolveAcrossBlocks(values, width * height, depth, sideWeight);
  }

  /**
   * Convolves each block of {@code blockLength} values with the previous and next block, in groups
   * of {@code blockCount} blocks.
   */
  private static void convolveAcrossBlocks(
      float[] values, int blockLength, int blockCount, float sideWeight) {
    float[] previous = new float[blockLength];
    float[] next = new float[blockLength];
    for (int offset = 0; offset < values.length; offset += blockLength) {
      int block = offset / blockLength % blockCount;
      if (block == 0) {
        System.arraycopy(values, offset, previous, 0, blockLength);
      }
      System.arraycopy(
          values, block + 1 < blockCount ? offset + blockLength : offset, next, 0, blockLength);
      for (int i = 0; i < blockLength; i++) {
        float centre = values[offset + i];
        values[offset + i] = centre + sideWeight * (previous[i] + next[i] - 2 * centre);
        previous[i] = centre;
      }
    }
  }
}
