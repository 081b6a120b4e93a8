package cuspid.simulate.imaging;

import cuspid.data.Photo;
import cuspid.data.PhotoView;
import cuspid.data.Vec3;
import cuspid.geometry.BlurFilters;
import cuspid.simulate.anatomy.SdfMath;
import java.util.random.RandomGenerator;

/** Shades surface samples with an on-camera flash, and post-processes them into a photograph. */
final class FlashShader {
  private final int width;
  private final int height;
  private final double pixelSize;
  private final Vec3 lightDirection;
  private final Vec3 halfway;
  private final float[][] colours;
  private final float[] specular;
  private final float[] depths;

  /** {@code pixelSize} is in millimetres at the incisors. */
  FlashShader(int width, int height, double pixelSize, RandomGenerator random) {
    this.width = width;
    this.height = height;
    this.pixelSize = pixelSize;
    lightDirection = new Vec3(random.nextDouble(-0.15, 0.15), random.nextDouble(0, 0.25), 1).unit();
    halfway = lightDirection.plus(Vec3.Z).unit();
    colours = new float[3][width * height];
    specular = new float[width * height];
    depths = new float[width * height];
  }

  void shadePixel(int pixelIndex, SurfaceSample sample) {
    double diffuse = Math.max(0, sample.normal().dot(lightDirection));
    // Subsurface scattering in teeth and tissue brightens surfaces even at grazing angles.
    double intensity =
        (0.76 + 0.26 * diffuse) * (1 - 0.4 * SdfMath.smoothstep(-4, -50, sample.point().z()));
    colours[0][pixelIndex] = (float) (sample.colour().x() * intensity);
    colours[1][pixelIndex] = (float) (sample.colour().y() * intensity * (0.88 + 0.12 * intensity));
    colours[2][pixelIndex] = (float) (sample.colour().z() * intensity * (0.8 + 0.2 * intensity));
    double specularCosine = sample.normal().dot(halfway);
    specular[pixelIndex] =
        (float)
            (sample.gloss()
                * (SdfMath.smoothstep(0.993, 0.9995, specularCosine)
                    + 0.1 * SdfMath.smoothstep(0.85, 1, specularCosine)));
    depths[pixelIndex] = (float) sample.point().z();
  }

  Photo createPhoto(RandomGenerator random) {
    float[] fineBlurredDepths = applyBlur(depths, 0.35);
    float[] coarseBlurredDepths = applyBlur(depths, 1.6);
    double exposure = random.nextDouble(1, 1.07);
    double whiteBalanceShift = random.nextGaussian(0, 0.02);
    int[] pixels = new int[depths.length];
    for (int channel = 0; channel < 3; channel++) {
      float[] colour = colours[channel];
      for (int pixelIndex = 0; pixelIndex < colour.length; pixelIndex++) {
        // Screen-space ambient occlusion, tinted red by light reflected from the gingiva.
        double fineOcclusion = Math.max(0, fineBlurredDepths[pixelIndex] - depths[pixelIndex]);
        double coarseOcclusion = Math.max(0, coarseBlurredDepths[pixelIndex] - depths[pixelIndex]);
        double ambientOcclusion =
            0.24 * fineOcclusion / (fineOcclusion + 1.1)
                + 0.3 * coarseOcclusion / (coarseOcclusion + 5);
        double intensity = colour[pixelIndex] * (1 - ambientOcclusion * (0.7 + 0.35 * channel));
        colour[pixelIndex] =
            (float)
                (intensity + specular[pixelIndex] * (1 - ambientOcclusion) * (1.05 - intensity));
      }
      BlurFilters.applyThreeTapGaussian(colour, width, height, 1, 0.65);
      double gain = 255 * exposure * (1 + whiteBalanceShift * (1 - channel));
      for (int pixelIndex = 0; pixelIndex < colour.length; pixelIndex++) {
        long level = Math.round(gain * colour[pixelIndex] + random.nextDouble(-2, 2));
        pixels[pixelIndex] = pixels[pixelIndex] << 8 | Math.clamp(level, 0, 255);
      }
    }
    return new Photo(width, height, pixels, PhotoView.FRONTAL);
  }

  private float[] applyBlur(float[] map, double radiusMm) {
    float[] copy = map.clone();
    BlurFilters.applyBoxBlur(
        copy, width, height, (int) Math.max(1, Math.round(radiusMm / pixelSize)));
    return copy;
  }
}
