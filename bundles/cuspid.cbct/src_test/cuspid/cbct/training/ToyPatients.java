package cuspid.cbct.training;

import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;

/** Label maps with the teeth 11, to the right, and 21, as cones whose size depends on a number. */
final class ToyPatients {
  private ToyPatients() {}

  static LabelMap createLabels(int number) {
    VoxelGrid grid = VoxelGrid.fromBounds(new Vec3(-14, -10, -6), new Vec3(14, 10, 24), 0.5);
    byte[] labels = new byte[grid.getVoxelCount()];
    for (int index = 0; index < labels.length; index++) {
      Vec3 point = grid.toWorld(index);
      double radius = Math.hypot(Math.abs(point.x()) - 4, point.y());
      if (point.z() >= 0 && point.z() <= 12 + 0.5 * number && radius < 3.2 - 0.12 * point.z()) {
        labels[index] = (byte) (point.x() > 0 ? 11 : 21);
      }
    }
    return new LabelMap(grid, labels);
  }
}
