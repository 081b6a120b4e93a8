package cuspid.cbct;

import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Proposes the regions of a volume that may hold teeth, from its brightest voxels: enamel is the
 * densest tissue. The detector then need not see a whole head.
 */
final class RegionProposals {
  private static final double SAMPLE_SPACING_MM = 1.5;

  /** The number of brightest samples: about 7 cubic centimetres, twice a dentition's enamel. */
  private static final int BRIGHT_SAMPLE_COUNT = 2000;

  /** Half the extent of a dentition's crowns along each world axis, in millimetres. */
  private static final Vec3 HALF_EXTENT = new Vec3(40, 40, 20);

  private static final int MIN_SAMPLES_PER_REGION = 20;
  private static final int MAX_REGION_COUNT = 6;

  private RegionProposals() {}

  /** Returns the centres of the regions, in descending order of their bright voxel count. */
  static List<Vec3> findCentres(FieldOfView scan) {
    List<Vec3> remaining = new ArrayList<>(findBrightPoints(scan));
    List<Vec3> centres = new ArrayList<>();
    while (!remaining.isEmpty() && centres.size() < MAX_REGION_COUNT) {
      Vec3 seed =
          IntStream.iterate(0, index -> index < remaining.size(), index -> index + 10)
              .mapToObj(remaining::get)
              .max(
                  Comparator.comparingLong(
                      point -> remaining.stream().filter(isNear(point)).count()))
              .orElseThrow();
      List<Vec3> members = remaining.stream().filter(isNear(seed)).toList();
      if (members.size() < MIN_SAMPLES_PER_REGION && !centres.isEmpty()) {
        break;
      }
      Vec3 centre = members.stream().reduce(Vec3.ZERO, Vec3::plus).times(1.0 / members.size());
      centres.add(centre);
      remaining.removeIf(isNear(seed).or(isNear(centre)));
    }
    return centres;
  }

  private static Predicate<Vec3> isNear(Vec3 centre) {
    return point ->
        Math.abs(point.x() - centre.x()) <= HALF_EXTENT.x()
            && Math.abs(point.y() - centre.y()) <= HALF_EXTENT.y()
            && Math.abs(point.z() - centre.z()) <= HALF_EXTENT.z();
  }

  private static List<Vec3> findBrightPoints(FieldOfView scan) {
    Volume volume = scan.getVolume();
    VoxelGrid grid = volume.grid();
    int stride =
        Math.max(1, (int) Math.round(SAMPLE_SPACING_MM / VolumeResampler.computeMeanSpacing(grid)));
    IntStream.Builder builder = IntStream.builder();
    for (int k = 0; k < grid.sizeK(); k += stride) {
      for (int j = 0; j < grid.sizeJ(); j += stride) {
        for (int i = 0; i < grid.sizeI(); i += stride) {
          if (scan.contains(i, j, k)) {
            builder.add(grid.toIndex(i, j, k));
          }
        }
      }
    }
    int[] samples = builder.build().toArray();
    float[] values = volume.values();
    double threshold =
        IntensityScale.computeQuantile(
            IntStream.of(samples).mapToDouble(index -> values[index]),
            Math.max(0.9, 1 - (double) BRIGHT_SAMPLE_COUNT / samples.length));
    int[] bright = IntStream.of(samples).filter(index -> values[index] >= threshold).toArray();
    // A clipped volume has many more samples at the threshold.
    int step = Math.max(1, bright.length / BRIGHT_SAMPLE_COUNT);
    return IntStream.iterate(0, index -> index < bright.length, index -> index + step)
        .mapToObj(index -> grid.toWorld(bright[index]))
        .toList();
  }
}
