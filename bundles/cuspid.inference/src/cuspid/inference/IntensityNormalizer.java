package cuspid.inference;

import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Rescales a scanner's intensities, which need not be Hounsfield units, linearly.
 *
 * @param low the intensity that maps to 0, at which the result is clipped
 * @param high the intensity that maps to 1
 * @param ceiling the upper clipping bound of the result
 */
public record IntensityNormalizer(float low, float high, float ceiling) {
  private static final int MAX_SAMPLE_COUNT = 200_000;
  private static final int MIN_INTENSITY_STEPS = 64;

  /**
   * Maps the 1st percentile (air) to 0 and the 99.9th (enamel) to 1, ignoring padding. Metal is
   * clipped at 1.5.
   */
  public static IntensityNormalizer fromPercentiles(Volume volume) {
    float[] values = volume.values();
    float[] samples = new float[Math.min(MAX_SAMPLE_COUNT, values.length)];
    SplittableRandom random = new SplittableRandom(0);
    for (int i = 0; i < samples.length; i++) {
      samples[i] = values[random.nextInt(values.length)];
    }
    Arrays.sort(samples);
    int paddingCount = countPadding(samples);
    float low = samples[paddingCount + (samples.length - paddingCount) / 100];
    float high = samples[paddingCount + (int) (0.999 * (samples.length - paddingCount))];
    if (!(high > low)) {
      throw new CuspidException(
          "the volume has no contrast: its 1st and 99.9th percentiles are " + low + " and " + high);
    }
    long stepCount =
        IntStream.range(1, samples.length).filter(i -> samples[i] != samples[i - 1]).count();
    if (stepCount < MIN_INTENSITY_STEPS) {
      throw new CuspidException(
          "the volume has too few grey values for a CBCT (%s distinct); it may be a label map"
              .formatted(stepCount + 1));
    }
    return new IntensityNormalizer(low, high, 1.5f);
  }

  /** Counts the leading values that are the scanner's padding: constant and far below the rest. */
  private static int countPadding(float[] sorted) {
    int count = 1;
    while (count < sorted.length - 1 && sorted[count] == sorted[0]) {
      count++;
    }
    float high = sorted[(int) (0.99 * sorted.length)];
    return count < sorted.length && sorted[count] - sorted[0] > 0.05 * (high - sorted[0])
        ? count
        : 0;
  }

  /**
   * Uses the fixed range {@code grey_low} to {@code grey_high} if the model card has one, and
   * otherwise each volume's percentiles.
   */
  public static Function<Volume, IntensityNormalizer> createFactory(Model model) {
    if (!model.card().parameters().containsKey("grey_low")) {
      return IntensityNormalizer::fromPercentiles;
    }
    var fixed =
        new IntensityNormalizer(
            (float) model.getNumber("grey_low"), (float) model.getNumber("grey_high"), 1);
    if (!(fixed.high > fixed.low)) {
      throw new CuspidException(
          "in the card of model %s, grey_high (%s) must be greater than grey_low (%s)"
              .formatted(model.name(), fixed.high, fixed.low));
    }
    return _ -> fixed;
  }

  /** Resamples {@code volume} onto {@code grid} and normalises it. Voxels outside it become 0. */
  public Volume resampleNormalized(Volume volume, VoxelGrid grid) {
    Volume resampled = VolumeResampler.resampleTrilinear(volume, grid, low);
    float[] values = resampled.values();
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.clamp((values[i] - low) / (high - low), 0, ceiling);
    }
    return resampled;
  }
}
