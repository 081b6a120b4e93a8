package cuspid.networks.image;

import cuspid.nn.Tensor;
import cuspid.render.RgbImage;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;

/**
 * The parameters of one image augmentation.
 *
 * @param rotationDegrees the rotation about the image centre
 * @param translationX the shift to the right, as a fraction of the width
 * @param translationY the shift downwards, as a fraction of the height
 * @param brightness a multiplicative factor
 * @param contrast a factor on the deviation from the image mean
 * @param noiseStd the standard deviation of Gaussian noise, where white is 1
 */
public record ImageAugmentation(
    boolean mirrored,
    double rotationDegrees,
    double scale,
    double translationX,
    double translationY,
    double brightness,
    double contrast,
    double noiseStd) {

  /** The identity transform. */
  public static final ImageAugmentation IDENTITY =
      new ImageAugmentation(false, 0, 1, 0, 0, 1, 1, 0);

  /** Precomputed samples: generating noise per pixel would cost more than the compact backbone. */
  private static final float[] GAUSSIAN_TABLE = createGaussianTable();

  /** Stacks equally sized results of {@link #augmentImage} into an NCHW batch for a backbone. */
  public static Tensor toBatchTensor(List<float[]> images, int width, int height) {
    return Tensor.stack(images, height, width, 3).permute(0, 3, 1, 2);
  }

  /** Returns interleaved RGB values from 0 to 1. Pixels outside the source image are black. */
  public float[] augmentImage(RgbImage image, RandomGenerator random) {
    float[] values = applyAffineTransform(image);
    if (brightness == 1 && contrast == 1 && noiseStd == 0) {
      return values;
    }
    double sum = 0;
    for (float value : values) {
      sum += value;
    }
    float gain = (float) (brightness * contrast);
    float offset = (float) (brightness * (1 - contrast) * sum / values.length);
    float standardDeviation = (float) noiseStd;
    int state = random.nextInt();
    for (int i = 0; i < values.length; i++) {
      state = state * 1_664_525 + 1_013_904_223;
      float value = gain * values[i] + offset + standardDeviation * GAUSSIAN_TABLE[state >>> 20];
      values[i] = value < 0 ? 0 : value > 1 ? 1 : value;
    }
    return values;
  }

  /** Converts {@code image} to the format of {@link #augmentImage}, without augmentation. */
  public static float[] toFloatRgb(RgbImage image) {
    return IDENTITY.applyAffineTransform(image);
  }

  private float[] applyAffineTransform(RgbImage image) {
    int width = image.getWidth();
    int height = image.getHeight();
    double cos = Math.cos(Math.toRadians(rotationDegrees)) / scale;
    double sin = Math.sin(Math.toRadians(rotationDegrees)) / scale;
    double mirrorSign = mirrored ? -1 : 1;
    float[] values = new float[3 * width * height];
    for (int row = 0; row < height; row++) {
      double y = row - (height - 1) / 2.0 - translationY * height;
      for (int column = 0; column < width; column++) {
        double x = column - (width - 1) / 2.0 - translationX * width;
        double u = (width - 1) / 2.0 + mirrorSign * (cos * x + sin * y);
        double v = (height - 1) / 2.0 + cos * y - sin * x;
        sampleBilinear(image, u, v, values, 3 * (row * width + column));
      }
    }
    return values;
  }

  private static void sampleBilinear(
      RgbImage image, double u, double v, float[] values, int offset) {
    int left = (int) Math.floor(u);
    int top = (int) Math.floor(v);
    int a = getPixelOrBlack(image, left, top);
    int b = getPixelOrBlack(image, left + 1, top);
    int c = getPixelOrBlack(image, left, top + 1);
    int d = getPixelOrBlack(image, left + 1, top + 1);
    if ((a | b | c | d) == 0) {
      return;
    }
    float fractionX = (float) (u - left);
    float fractionY = (float) (v - top);
    for (int channel = 0; channel < 3; channel++) {
      int shift = 16 - 8 * channel;
      float above = (a >> shift & 0xff) * (1 - fractionX) + (b >> shift & 0xff) * fractionX;
      float below = (c >> shift & 0xff) * (1 - fractionX) + (d >> shift & 0xff) * fractionX;
      values[offset + channel] = (above + fractionY * (below - above)) * (1f / 255);
    }
  }

  private static int getPixelOrBlack(RgbImage image, int column, int row) {
    return column < 0 || row < 0 || column >= image.getWidth() || row >= image.getHeight()
        ? 0
        : image.getPixels()[row * image.getWidth() + column];
  }

  private static float[] createGaussianTable() {
    var random = new Random(0);
    float[] values = new float[1 << 12];
    for (int i = 0; i < values.length; i += 2) {
      values[i] = (float) random.nextGaussian();
      values[i + 1] = -values[i];
    }
    return values;
  }
}
