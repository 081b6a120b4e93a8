package cuspid.io.volume;

import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Removes the shear that a gantry tilt causes, because ITK reads only orthonormal axes. */
public final class OrthogonalGrids {
  /** Half of the tolerance of ITK's NIfTI reader. */
  private static final double MAX_AXIS_COSINE = 5e-5;

  /** Without it, rounding errors would add an empty plane of voxels. */
  private static final double INDEX_TOLERANCE = 0.1;

  private OrthogonalGrids() {}

  /**
   * Returns {@code grid} if its axes are orthogonal, otherwise an orthogonal grid that covers it
   * and has the same slice planes.
   */
  public static VoxelGrid orthogonalize(VoxelGrid grid) {
    Vec3 i = grid.stepI().unit();
    Vec3 j = grid.stepJ().unit();
    Vec3 k = grid.stepK().unit();
    if (Math.max(Math.abs(i.dot(j)), Math.max(Math.abs(i.dot(k)), Math.abs(j.dot(k))))
        <= MAX_AXIS_COSINE) {
      return grid;
    }
    Vec3 normal = i.cross(j).unit();
    Vec3 stepJ = grid.stepJ().projectOntoPlane(i);
    Vec3 stepK = normal.times(grid.stepK().dot(normal));
    VoxelGrid axes = new VoxelGrid(1, 1, 1, grid.origin(), grid.stepI(), stepJ, stepK);
    List<Vec3> corners =
        VolumeResampler.getCornerPoints(grid).stream()
            .map(corner -> VolumeResampler.toContinuousIndex(axes, corner))
            .toList();
    long[] rangeI = computeIndexRange(corners, Vec3::x);
    long[] rangeJ = computeIndexRange(corners, Vec3::y);
    return VoxelGridFactory.createGrid(
        new long[] {rangeI[1] - rangeI[0] + 1, rangeJ[1] - rangeJ[0] + 1, grid.sizeK()},
        axes.toWorld(rangeI[0], rangeJ[0], 0),
        List.of(grid.stepI(), stepJ, stepK));
  }

  /** Interpolates within each slice, and pads with the lowest intensity. */
  public static Volume orthogonalize(Volume volume) {
    VoxelGrid grid = orthogonalize(volume.grid());
    if (grid.equals(volume.grid())) {
      return volume;
    }
    float minimum = Float.POSITIVE_INFINITY;
    for (float value : volume.values()) {
      minimum = Math.min(minimum, value);
    }
    return VolumeResampler.resampleTrilinear(volume, grid, minimum);
  }

  static LabelMap orthogonalize(LabelMap labels) {
    VoxelGrid grid = orthogonalize(labels.grid());
    return grid.equals(labels.grid()) ? labels : VolumeResampler.resampleNearest(labels, grid);
  }

  /** Returns the first and the last index that cover one coordinate of {@code corners}. */
  private static long[] computeIndexRange(List<Vec3> corners, ToDoubleFunction<Vec3> coordinate) {
    DoubleSummaryStatistics range = corners.stream().mapToDouble(coordinate).summaryStatistics();
    return new long[] {
      (long) Math.floor(range.getMin() + INDEX_TOLERANCE),
      (long) Math.ceil(range.getMax() - INDEX_TOLERANCE)
    };
  }
}
