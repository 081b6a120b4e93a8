package cuspid.synthesis;

import cuspid.data.Fdi;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * Reverses the world axes that contradict a label map's tooth numbers, as in a volume that is
 * stored head-down.
 *
 * @param signs 1 or -1 for each axis
 */
public record AxisReflection(Vec3 signs) {
  /** A weaker correlation between tooth numbers and coordinates leaves an axis as it is. */
  private static final double MIN_CORRELATION = 0.6;

  /** Nearer jaws than this are one jaw with some wrong numbers. */
  private static final double MIN_JAW_SEPARATION_MM = 8;

  static AxisReflection estimate(List<ToothStatistics> allTeeth) {
    List<ToothStatistics> teeth = allTeeth.stream().filter(ToothStatistics::usable).toList();
    // Upright, x falls from right to left, and y falls from the incisors to the molars.
    return new AxisReflection(
        new Vec3(
            isIncreasing(teeth, ToothStatistics::getRankFromRight, Vec3.X) ? -1 : 1,
            isIncreasing(teeth, tooth -> Fdi.type(tooth.fdi()), Vec3.Y) ? -1 : 1,
            isHeadDown(teeth) ? -1 : 1));
  }

  private static boolean isIncreasing(
      List<ToothStatistics> teeth, ToDoubleFunction<ToothStatistics> x, Vec3 axis) {
    ToDoubleFunction<ToothStatistics> y = tooth -> tooth.centroid().dot(axis);
    double scale = Math.sqrt(computeCovariance(teeth, x, x) * computeCovariance(teeth, y, y));
    return teeth.size() >= 4 && computeCovariance(teeth, x, y) > MIN_CORRELATION * scale + 1e-6;
  }

  private static boolean isHeadDown(List<ToothStatistics> teeth) {
    Map<Boolean, List<ToothStatistics>> byJaw =
        teeth.stream().collect(Collectors.partitioningBy(ToothStatistics::isUpper));
    double separation =
        computeMean(byJaw.getOrDefault(true, List.of()), tooth -> tooth.centroid().z())
            - computeMean(byJaw.getOrDefault(false, List.of()), tooth -> tooth.centroid().z());
    if (Math.abs(separation) > MIN_JAW_SEPARATION_MM) {
      return separation < 0;
    }
    // A tooth tapers towards its apex, so its centroid is nearer to its occlusal end.
    return computeMean(
            teeth.stream().filter(tooth -> !tooth.truncated()).toList(),
            tooth ->
                Math.abs(tooth.centroid().z() - tooth.getOcclusalZ())
                    / (tooth.maxZ() - tooth.minZ()))
        > 0.52;
  }

  private static double computeCovariance(
      List<ToothStatistics> teeth,
      ToDoubleFunction<ToothStatistics> x,
      ToDoubleFunction<ToothStatistics> y) {
    return computeMean(teeth, tooth -> x.applyAsDouble(tooth) * y.applyAsDouble(tooth))
        - computeMean(teeth, x) * computeMean(teeth, y);
  }

  private static double computeMean(
      List<ToothStatistics> teeth, ToDoubleFunction<ToothStatistics> value) {
    return teeth.stream().mapToDouble(value).average().orElse(Double.NaN);
  }

  public boolean isIdentity() {
    return signs.equals(new Vec3(1, 1, 1));
  }

  Vec3 apply(Vec3 point) {
    return new Vec3(point.x() * signs.x(), point.y() * signs.y(), point.z() * signs.z());
  }

  /** Returns the same voxels in the reflected frame. */
  public VoxelGrid apply(VoxelGrid grid) {
    return new VoxelGrid(
        grid.sizeI(),
        grid.sizeJ(),
        grid.sizeK(),
        apply(grid.origin()),
        apply(grid.stepI()),
        apply(grid.stepJ()),
        apply(grid.stepK()));
  }
}
