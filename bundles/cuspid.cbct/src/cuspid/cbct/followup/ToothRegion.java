package cuspid.cbct.followup;

import cuspid.data.LabelMap;
import cuspid.data.RegisteredTeeth.ImagePair;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.ToothSurfaceExtractor;
import cuspid.geometry.VolumeResampler;
import java.util.Optional;
import java.util.stream.IntStream;

/** Compares two registered images inside and around a tooth's outline at T0. */
final class ToothRegion {
  /** Normalised grey values below this are air or padding, which never replace a root. */
  private static final float MAX_AIR_INTENSITY = -0.6f;

  /** On the mask blurred by 0.5 mm, this level lies about 0.8 mm outside the tooth. */
  private static final double SURROUNDING_LEVEL = 0.03;

  private static final int MIN_PADDING_VOXELS = 20;

  /** A smoothed difference above this fraction of dentine's contrast is never treated as noise. */
  private static final double MAX_NOISE_THRESHOLD = 0.08;

  private static final double DIFFERENCE_SIGMA_MM = 0.45;

  private final Volume mask;
  private final ToothAxis axis;

  ToothRegion(LabelMap outline, ToothAxis axis) {
    mask = CropOperations.blur(CropOperations.toIndicator(outline), 0.5);
    this.axis = axis;
  }

  /** Returns a flaw if the tooth reaches the boundary of either field of view. */
  Optional<String> findTruncation(ImagePair images) {
    VoxelGrid grid = images.before().grid();
    int[] surroundings = selectVoxels(grid, SURROUNDING_LEVEL, Double.NEGATIVE_INFINITY, 2);
    int[] apicalSurroundings = selectVoxels(grid, SURROUNDING_LEVEL, 0.6, 2);
    float[] later = images.after().values();
    if (touchesPadding(images.before().values(), surroundings, apicalSurroundings)) {
      return Optional.of(ToothSurfaceExtractor.OUTSIDE_FIELD_OF_VIEW + " at T0");
    }
    long airCount =
        IntStream.of(selectVoxels(grid, 0.5, 0.6, 2))
            .filter(index -> later[index] < MAX_AIR_INTENSITY)
            .count();
    return airCount >= MIN_PADDING_VOXELS || touchesPadding(later, surroundings, apicalSurroundings)
        ? Optional.of(ToothSurfaceExtractor.OUTSIDE_FIELD_OF_VIEW + " at T1")
        : Optional.empty();
  }

  /** The padding around a spherical field of view is not NaN, but constant and dark. */
  private static boolean touchesPadding(
      float[] values, int[] surroundings, int[] apicalSurroundings) {
    long constantCount =
        IntStream.of(apicalSurroundings)
            .filter(index -> index > 1 && index < values.length - 2 && values[index] < 0.5)
            .filter(index ->
                IntStream.rangeClosed(index - 2, index + 2)
                    .allMatch(i -> values[i] == values[index]))
            .count();
    // A root that is surrounded by one value is a phantom on a uniform background.
    return constantCount >= MIN_PADDING_VOXELS && constantCount < apicalSurroundings.length / 4
        || IntStream.of(surroundings).anyMatch(index -> Float.isNaN(values[index]));
  }

  /**
   * Returns the T1 image with T0's values wherever the two differ no more than they do in the
   * coronal root. Noise then cannot change the outline of an unchanged apex. The more two scanners
   * differ, the less is replaced.
   */
  Volume suppressNoise(ImagePair images) {
    VoxelGrid grid = images.before().grid();
    float[] earlier = images.before().values();
    float[] later = images.after().values();
    float[] values = new float[earlier.length];
    for (int index = 0; index < values.length; index++) {
      float difference = later[index] - earlier[index];
      values[index] = Float.isNaN(difference) ? 0 : difference;
    }
    float[] smoothed = CropOperations.blur(new Volume(grid, values), DIFFERENCE_SIGMA_MM).values();
    double noise =
        Math.sqrt(
            IntStream.of(selectVoxels(grid, 0.25, 0.45, IntensityRegistration.REGISTERED_FRACTION))
                .mapToDouble(index -> smoothed[index] * smoothed[index])
                .average()
                .orElse(0));
    double threshold = Math.clamp(3 * noise, 1e-3, MAX_NOISE_THRESHOLD);
    for (int index = 0; index < values.length; index++) {
      values[index] = Math.abs(smoothed[index]) > threshold ? 1 : 0;
    }
    float[] changed = CropOperations.blur(new Volume(grid, values), DIFFERENCE_SIGMA_MM).values();
    for (int index = 0; index < values.length; index++) {
      float weight = Math.min(1, 4 * changed[index]);
      values[index] =
          Float.isNaN(earlier[index])
              ? later[index]
              : earlier[index] + weight * (later[index] - earlier[index]);
    }
    return new Volume(grid, values);
  }

  /** Selects the voxels above {@code level} whose apical fraction lies in the given range. */
  private int[] selectVoxels(VoxelGrid grid, double level, double minFraction, double maxFraction) {
    float[] values = VolumeResampler.resampleTrilinear(mask, grid, 0).values();
    return IntStream.range(0, values.length)
        .filter(index -> values[index] > level)
        .filter(index -> {
          double fraction = axis.computeApicalFraction(grid.toWorld(index));
          return fraction >= minFraction && fraction < maxFraction;
        })
        .toArray();
  }
}
