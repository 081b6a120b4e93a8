package cuspid.iotn.aesthetic;

import cuspid.networks.image.ImageAugmentation;
import cuspid.render.RgbImage;
import java.util.random.RandomGenerator;

/**
 * The paper's seven augmentations. It states neither their probabilities nor their strengths.
 *
 * @param probability the probability that each is applied
 */
record PhotoAugmentation(double probability, boolean mirror) {
  private static final float[] SHARPEN = {-1, -1, -1, -1, 9, -1, -1, -1, -1};
  private static final float[] EMBOSS = {-2, -1, 0, -1, 1, 1, 0, 1, 2};

  /** Returns interleaved RGB values from 0 to 1. */
  float[] augmentImage(RgbImage image, RandomGenerator random) {
    double crop = sampleStrength(random, 0.1);
    var jitter =
        new ImageAugmentation(
            mirror && random.nextBoolean(),
            0,
            1 + crop * random.nextDouble(-1, 1),
            crop * random.nextDouble(-0.5, 0.5),
            crop * random.nextDouble(-0.5, 0.5),
            1,
            1 + sampleStrength(random, 0.4) * random.nextDouble(-1, 1),
            sampleStrength(random, 0.05) * random.nextDouble());
    float[] values = jitter.augmentImage(image, random);
    int width = image.getWidth();
    values = applyKernel(values, width, SHARPEN, sampleStrength(random, 0.3) * random.nextDouble());
    values = applyKernel(values, width, EMBOSS, sampleStrength(random, 0.3) * random.nextDouble());
    double blur = sampleStrength(random, 1) * random.nextDouble(0.3, 1);
    values = blur == 0 ? values : applyKernel(values, width, createGaussianKernel(blur), 1);
    int pixelCount = values.length / 3;
    for (int remaining = (int) (pixelCount * sampleStrength(random, 0.03) * random.nextDouble());
        remaining > 0;
        remaining--) {
      int offset = 3 * random.nextInt(pixelCount);
      values[offset] = 0;
      values[offset + 1] = 0;
      values[offset + 2] = 0;
    }
    return values;
  }

  private double sampleStrength(RandomGenerator random, double maximum) {
    return random.nextDouble() < probability ? maximum : 0;
  }

  private static float[] createGaussianKernel(double sigma) {
    double neighbourWeight = Math.exp(-0.5 / (sigma * sigma));
    float centre = (float) (1 / ((1 + 2 * neighbourWeight) * (1 + 2 * neighbourWeight)));
    float edge = (float) (centre * neighbourWeight);
    float corner = (float) (edge * neighbourWeight);
    return new float[] {corner, edge, corner, edge, centre, edge, corner, edge, corner};
  }

  /** Blends in a 3x3 convolution with the given weight. Border pixels are unchanged. */
  static float[] applyKernel(float[] values, int width, float[] kernel, double weight) {
    if (weight == 0) {
      return values;
    }
    float[] blendedKernel = new float[kernel.length];
    for (int i = 0; i < blendedKernel.length; i++) {
      blendedKernel[i] = (float) (weight * kernel[i] + (i == 4 ? 1 - weight : 0));
    }
    float[] filtered = values.clone();
    int rowStride = 3 * width;
    for (int start = rowStride; start + rowStride < values.length; start += rowStride) {
      for (int i = start + 3; i < start + rowStride - 3; i++) {
        float sum =
            blendedKernel[0] * values[i - rowStride - 3]
                + blendedKernel[1] * values[i - rowStride]
                + blendedKernel[2] * values[i - rowStride + 3]
                + blendedKernel[3] * values[i - 3]
                + blendedKernel[4] * values[i]
                + blendedKernel[5] * values[i + 3]
                + blendedKernel[6] * values[i + rowStride - 3]
                + blendedKernel[7] * values[i + rowStride]
                + blendedKernel[8] * values[i + rowStride + 3];
        filtered[i] = Math.min(1, Math.max(0, sum));
      }
    }
    return filtered;
  }
}
