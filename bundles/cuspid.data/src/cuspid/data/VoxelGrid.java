package cuspid.data;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The geometry of a voxel array, in millimetres of RAS world coordinates. The first index varies
 * fastest in arrays.
 *
 * @param origin the centre of voxel 0, 0, 0
 * @param stepI from one voxel to the next along the first index
 */
public record VoxelGrid(
    int sizeI, int sizeJ, int sizeK, Vec3 origin, Vec3 stepI, Vec3 stepJ, Vec3 stepK) {

  /** Creates an axis-aligned isotropic grid that covers a bounding box. */
  public static VoxelGrid fromBounds(Vec3 minimum, Vec3 maximum, double spacing) {
    Vec3 steps = maximum.minus(minimum).times(1 / spacing);
    return new VoxelGrid(
        (int) Math.ceil(steps.x()) + 1,
        (int) Math.ceil(steps.y()) + 1,
        (int) Math.ceil(steps.z()) + 1,
        minimum,
        Vec3.X.times(spacing),
        Vec3.Y.times(spacing),
        Vec3.Z.times(spacing));
  }

  public int getVoxelCount() {
    return Math.toIntExact((long) sizeI * sizeJ * sizeK);
  }

  public int toIndex(int i, int j, int k) {
    return (k * sizeJ + j) * sizeI + i;
  }

  /** The centre of the voxel that has this {@link #toIndex}. */
  public Vec3 toWorld(int index) {
    int row = index / sizeI;
    int slice = row / sizeJ;
    return toWorld(index % sizeI, row % sizeJ, slice);
  }

  public Vec3 toWorld(double i, double j, double k) {
    return new Vec3(
        origin.x() + i * stepI.x() + j * stepJ.x() + k * stepK.x(),
        origin.y() + i * stepI.y() + j * stepJ.y() + k * stepK.y(),
        origin.z() + i * stepI.z() + j * stepJ.z() + k * stepK.z());
  }

  /** A voxel's volume; negative if the three steps are left-handed. */
  public double getSignedVoxelVolume() {
    return stepI.cross(stepJ).dot(stepK);
  }

  /** Returns the axis codes, such as {@code RAS} for right, anterior and superior. */
  public String getOrientationCode() {
    Vec3[] steps = {stepI.unit(), stepJ.unit(), stepK.unit()};
    List<Vec3> unassignedAxes = new ArrayList<>(List.of(Vec3.X, Vec3.Y, Vec3.Z));
    List<String> letters = new ArrayList<>(List.of("RL", "AP", "SI"));
    StringBuilder code = new StringBuilder();
    for (Vec3 step : steps) {
      int nearest =
          unassignedAxes.indexOf(
              Collections.max(
                  unassignedAxes, Comparator.comparingDouble(a -> Math.abs(a.dot(step)))));
      code.append(
          letters.remove(nearest).charAt(unassignedAxes.remove(nearest).dot(step) > 0 ? 0 : 1));
    }
    return code.toString();
  }
}
