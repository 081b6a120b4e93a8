package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.io.InputLimit;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Creates and validates voxel grids from header fields. */
final class VoxelGridFactory {
  /** The voxel spacing of any dental image is within these bounds. */
  private static final double MIN_SPACING_MM = 1e-6;

  private static final double MAX_SPACING_MM = 1e6;

  private VoxelGridFactory() {}

  /** Dimensions beyond the third must have size 1. */
  static VoxelGrid createGrid(long[] sizes, Vec3 origin, List<Vec3> steps) {
    requireVolumeShape(sizes);
    double spacingProduct = 1;
    for (Vec3 step : steps) {
      if (!(step.length() >= MIN_SPACING_MM && step.length() <= MAX_SPACING_MM)) {
        throw new CuspidException(
            "its header declares an invalid voxel spacing of " + step.length() + " mm");
      }
      spacingProduct *= step.length();
    }
    VoxelGrid grid =
        new VoxelGrid(
            (int) sizes[0],
            (int) sizes[1],
            (int) sizes[2],
            origin,
            steps.get(0),
            steps.get(1),
            steps.get(2));
    if (!Double.isFinite(origin.length())
        || Math.abs(grid.getSignedVoxelVolume()) < 0.01 * spacingProduct) {
      throw new CuspidException("its header declares a non-finite origin or degenerate axes");
    }
    return grid;
  }

  static void requireVolumeShape(long... sizes) {
    String shape = Arrays.stream(sizes).mapToObj(Long::toString).collect(Collectors.joining(" x "));
    if (Arrays.stream(sizes).anyMatch(size -> size < 1)) {
      throw new CuspidException("its header declares the invalid size " + shape);
    }
    if (sizes.length < 3 || Arrays.stream(sizes).skip(3).anyMatch(size -> size > 1)) {
      throw new CuspidException(
          "contains a " + sizes.length + "D array of " + shape + ", not one 3D volume");
    }
    InputLimit.VOXELS.checkCount((long) ((double) sizes[0] * sizes[1] * sizes[2]));
  }

  /** Converts from the LPS coordinates of DICOM and ITK to RAS. */
  static Vec3 fromLps(Vec3 vector) {
    return new Vec3(-vector.x(), -vector.y(), vector.z());
  }

  static Vec3 toVector(double[] values, int offset) {
    return new Vec3(values[offset], values[offset + 1], values[offset + 2]);
  }
}
