package cuspid.nnunet;

import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VoxelBox;
import java.util.List;
import java.util.stream.Stream;

/**
 * A box of a volume in the order and direction of the network's axes, which reorientation and
 * {@code transpose_forward} determine. Arrays of three values are in that order.
 *
 * @param gridAxes for each axis, 0, 1 or 2 for the grid's i, j or k
 * @param reversed for each axis, whether it runs against the grid's
 */
record AxisMapping(VoxelGrid grid, VoxelBox box, int[] gridAxes, boolean[] reversed) {
  private static final String AXIS_CODES = "RLAPSI";

  /** Receives a voxel's index in the grid, and its row-major index in the box. */
  @FunctionalInterface
  interface VoxelVisitor {
    void visitVoxel(int gridIndex, int boxIndex);
  }

  static AxisMapping of(VoxelGrid grid, VoxelBox box, ModelDefinition definition) {
    String stored = grid.getOrientationCode();
    String target = definition.getOrientationCode(grid);
    int[] gridAxes = new int[3];
    boolean[] reversed = new boolean[3];
    for (int axis = 0; axis < 3; axis++) {
      char code = target.charAt(2 - definition.plan().transposeForward().get(axis));
      reversed[axis] = stored.indexOf(code) < 0;
      gridAxes[axis] =
          stored.indexOf(reversed[axis] ? AXIS_CODES.charAt(AXIS_CODES.indexOf(code) ^ 1) : code);
    }
    return new AxisMapping(grid, box, gridAxes, reversed);
  }

  static boolean isOrientationCode(String text) {
    return text.matches("[" + AXIS_CODES + "]{3}")
        && text.chars().map(code -> AXIS_CODES.indexOf(code) / 2).distinct().count() == 3;
  }

  int[] getShape() {
    VoxelGrid subgrid = box.toSubgrid(grid);
    int[] sizes = {subgrid.sizeI(), subgrid.sizeJ(), subgrid.sizeK()};
    return new int[] {sizes[gridAxes[0]], sizes[gridAxes[1]], sizes[gridAxes[2]]};
  }

  /** Rounds to float32, as NIfTI does, so that equal spacings of an oblique grid compare equal. */
  double[] getSpacing() {
    List<Vec3> steps = List.of(grid.stepI(), grid.stepJ(), grid.stepK());
    return Stream.of(0, 1, 2)
        .mapToDouble(axis -> (float) steps.get(gridAxes[axis]).length())
        .toArray();
  }

  /** Expands the box about its centre to at least {@code minShape}, as far as {@code bounds}. */
  AxisMapping expandTo(int[] minShape, VoxelBox bounds) {
    int[] start = getMinimum(box);
    int[] end = getMaximum(box);
    for (int axis = 0; axis < 3; axis++) {
      int gridAxis = gridAxes[axis];
      int lower = getMinimum(bounds)[gridAxis];
      int upper = getMaximum(bounds)[gridAxis];
      int size = Math.min(Math.max(getShape()[axis], minShape[axis]), upper - lower + 1);
      start[gridAxis] =
          Math.clamp((start[gridAxis] + end[gridAxis] + 1 - size) / 2, lower, upper + 1 - size);
      end[gridAxis] = start[gridAxis] + size - 1;
    }
    return new AxisMapping(
        grid,
        new VoxelBox(start[0], start[1], start[2], end[0], end[1], end[2]),
        gridAxes,
        reversed);
  }

  void visitVoxels(VoxelVisitor visitor) {
    int[] shape = getShape();
    int[] gridStrides = {1, grid.sizeI(), grid.sizeI() * grid.sizeJ()};
    int[] strides = new int[3];
    int origin = 0;
    for (int axis = 0; axis < 3; axis++) {
      int stride = gridStrides[gridAxes[axis]];
      strides[axis] = reversed[axis] ? -stride : stride;
      origin += stride * (reversed[axis] ? getMaximum(box) : getMinimum(box))[gridAxes[axis]];
    }
    int boxIndex = 0;
    for (int z = 0; z < shape[0]; z++) {
      for (int y = 0; y < shape[1]; y++) {
        for (int x = 0; x < shape[2]; x++) {
          visitor.visitVoxel(origin + z * strides[0] + y * strides[1] + x * strides[2], boxIndex++);
        }
      }
    }
  }

  private static int[] getMinimum(VoxelBox box) {
    return new int[] {box.minI(), box.minJ(), box.minK()};
  }

  private static int[] getMaximum(VoxelBox box) {
    return new int[] {box.maxI(), box.maxJ(), box.maxK()};
  }
}
