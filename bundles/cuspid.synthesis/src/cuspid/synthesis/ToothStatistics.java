package cuspid.synthesis;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.geometry.VoxelBox;
import cuspid.geometry.VoxelMask;
import java.util.List;
import java.util.Set;

/**
 * The position and the condition of one tooth of a label map, in world coordinates.
 *
 * @param truncated whether it touches the boundary of the grid
 * @param usable whether it is one connected component of a plausible size, and so a training target
 */
public record ToothStatistics(
    int fdi, Vec3 centroid, double minZ, double maxZ, boolean truncated, boolean usable) {
  private static final double MIN_VOLUME_MM3 = 60;
  private static final double MAX_VOLUME_MM3 = 2200;
  private static final double MAX_EXTENT_MM = 36;
  private static final double MIN_COMPONENT_FRACTION = 0.95;

  /** Measures each numbered tooth, in FDI order. */
  static List<ToothStatistics> measureTeeth(LabelMap labels, Set<Integer> uncertainTeeth) {
    return VoxelBox.ofLabels(labels).entrySet().stream()
        .map(entry ->
            measureTooth(
                labels, entry.getKey(), entry.getValue(), uncertainTeeth.contains(entry.getKey())))
        .toList();
  }

  private static ToothStatistics measureTooth(
      LabelMap labels, int fdi, VoxelBox box, boolean uncertain) {
    VoxelMask mask = VoxelMask.of(labels, fdi, box);
    VoxelMask component = mask.keepLargestComponent();
    Vec3 sum = Vec3.ZERO;
    double minZ = Double.POSITIVE_INFINITY;
    double maxZ = Double.NEGATIVE_INFINITY;
    int count = 0;
    for (int index = 0; index < component.foreground().length; index++) {
      if (component.foreground()[index]) {
        Vec3 point = component.grid().toWorld(index);
        sum = sum.plus(point);
        minZ = Math.min(minZ, point.z());
        maxZ = Math.max(maxZ, point.z());
        count++;
      }
    }
    double volume = count * Math.abs(labels.grid().getSignedVoxelVolume());
    boolean usable =
        !uncertain
            && volume >= MIN_VOLUME_MM3
            && volume <= MAX_VOLUME_MM3
            && maxZ - minZ <= MAX_EXTENT_MM
            && count >= MIN_COMPONENT_FRACTION * mask.countVoxels();
    return new ToothStatistics(
        fdi, sum.times(1.0 / count), minZ, maxZ, box.touchesBoundary(labels.grid()), usable);
  }

  public boolean isUpper() {
    return Fdi.jaw(fdi) == Jaw.UPPER;
  }

  /** Counts from the patient's right in both jaws, unlike {@link Fdi#position}. */
  int getRankFromRight() {
    return isUpper() ? Fdi.position(fdi) : Fdi.POSITIONS - 1 - Fdi.position(fdi);
  }

  double getOcclusalZ() {
    return isUpper() ? minZ : maxZ;
  }

  ToothStatistics reflect(AxisReflection reflection) {
    boolean flipped = reflection.signs().z() < 0;
    return new ToothStatistics(
        fdi,
        reflection.apply(centroid),
        flipped ? -maxZ : minZ,
        flipped ? -minZ : maxZ,
        truncated,
        usable);
  }
}
