package cuspid.cbct;

import cuspid.data.DetectedTeeth;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;

/** Operations on grids of any orientation. */
public final class Grids {
  private Grids() {}

  /** Returns the voxels of {@code reference}, which may lie outside it, that cover {@code grid}. */
  public static VoxelBox findCoveringBox(VoxelGrid reference, VoxelGrid grid) {
    return VolumeResampler.getCornerPoints(grid).stream()
        .map(corner -> findNearestVoxel(reference, corner))
        .reduce(VoxelBox::union)
        .orElseThrow();
  }

  /** As {@link #findCoveringBox}, for all of {@code detections}, which must not be empty. */
  static VoxelBox findDentitionBox(VoxelGrid reference, DetectedTeeth detections) {
    return detections.teeth().stream()
        .map(tooth -> findCoveringBox(reference, computeBoundingGrid(tooth.mask())))
        .reduce(VoxelBox::union)
        .orElseThrow();
  }

  /** Returns the voxel of {@code grid}, which may lie outside it, nearest to {@code point}. */
  static VoxelBox findNearestVoxel(VoxelGrid grid, Vec3 point) {
    Vec3 index = VolumeResampler.toContinuousIndex(grid, point);
    int i = (int) Math.round(index.x());
    int j = (int) Math.round(index.y());
    int k = (int) Math.round(index.z());
    return new VoxelBox(i, j, k, i, j, k);
  }

  /** Returns the smallest subgrid that holds all labels of {@code mask}, which must have one. */
  static VoxelGrid computeBoundingGrid(LabelMap mask) {
    return VoxelBox.ofLabels(mask).values().stream()
        .reduce(VoxelBox::union)
        .orElseThrow()
        .toSubgrid(mask.grid());
  }

  /** Whether {@code box} has no voxel, as after clipping to a grid that it does not overlap. */
  static boolean isEmpty(VoxelBox box) {
    return box.minI() > box.maxI() || box.minJ() > box.maxJ() || box.minK() > box.maxK();
  }

  public static Vec3 getCentre(VoxelGrid grid) {
    return grid.toWorld(
        (grid.sizeI() - 1) / 2.0, (grid.sizeJ() - 1) / 2.0, (grid.sizeK() - 1) / 2.0);
  }

  /** Returns a grid with the centre and steps of {@code grid}, and these sizes. */
  public static VoxelGrid resize(VoxelGrid grid, int sizeI, int sizeJ, int sizeK) {
    Vec3 origin =
        grid.toWorld(
            (grid.sizeI() - sizeI) / 2.0,
            (grid.sizeJ() - sizeJ) / 2.0,
            (grid.sizeK() - sizeK) / 2.0);
    return new VoxelGrid(sizeI, sizeJ, sizeK, origin, grid.stepI(), grid.stepJ(), grid.stepK());
  }

  /** Returns a grid with the axes and origin of {@code grid}, and one voxel of {@code spacing}. */
  static VoxelGrid createLattice(VoxelGrid grid, double spacing) {
    return new VoxelGrid(
        1,
        1,
        1,
        grid.origin(),
        grid.stepI().unit().times(spacing),
        grid.stepJ().unit().times(spacing),
        grid.stepK().unit().times(spacing));
  }

  /** Returns the same voxels with the selected indices reversed. */
  public static VoxelGrid flip(VoxelGrid grid, boolean flipI, boolean flipJ, boolean flipK) {
    return new VoxelGrid(
        grid.sizeI(),
        grid.sizeJ(),
        grid.sizeK(),
        grid.toWorld(
            flipI ? grid.sizeI() - 1 : 0,
            flipJ ? grid.sizeJ() - 1 : 0,
            flipK ? grid.sizeK() - 1 : 0),
        grid.stepI().times(flipI ? -1 : 1),
        grid.stepJ().times(flipJ ? -1 : 1),
        grid.stepK().times(flipK ? -1 : 1));
  }

  /**
   * Reverses the indices of a RAS-ordered grid so that they match the anatomy. It assumes the usual
   * causes: a reversed slice order for head-down, and LPS stored as RAS for back-to-front.
   */
  static VoxelGrid reorient(VoxelGrid grid, boolean headDown, boolean backToFront) {
    return flip(grid, backToFront, backToFront, headDown);
  }

  /** Pads {@code grid} symmetrically to sizes of at least {@code minimum} and a multiple. */
  static VoxelGrid pad(VoxelGrid grid, int minimum, int multiple) {
    return resize(
        grid,
        Math.ceilDiv(Math.max(minimum, grid.sizeI()), multiple) * multiple,
        Math.ceilDiv(Math.max(minimum, grid.sizeJ()), multiple) * multiple,
        Math.ceilDiv(Math.max(minimum, grid.sizeK()), multiple) * multiple);
  }
}
