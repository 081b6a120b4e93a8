package cuspid.synthesis;

import cuspid.data.LabelLayer;
import cuspid.data.LabelMap;
import cuspid.data.LabelSchema;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import java.util.ArrayList;
import java.util.List;

/** A label map of conical teeth in two blocks of bone, with a 4 mm gap between the jaws. */
final class ToyJaws {
  static final int MANDIBLE = 1;
  static final int PHARYNX = 7;
  static final List<Integer> TEETH = List.of(12, 11, 21, 22, 42, 41, 31, 32);
  static final VoxelGrid GRID =
      VoxelGrid.fromBounds(new Vec3(-18, -12, -28), new Vec3(18, 12, 28), 0.5);

  private ToyJaws() {}

  static LabelMap createLabelMap() {
    List<LabelSchema.Label> labels = new ArrayList<>();
    labels.add(new LabelSchema.Label(MANDIBLE, "Lower Jawbone", null));
    labels.add(new LabelSchema.Label(PHARYNX, "pharynx", null));
    for (int fdi : TEETH) {
      labels.add(new LabelSchema.Label(fdi, "tooth", fdi));
      labels.add(new LabelSchema.Label(100 + fdi, "pulp", fdi));
    }
    byte[] values = new byte[GRID.getVoxelCount()];
    for (int index = 0; index < values.length; index++) {
      values[index] = (byte) computeLabel(GRID.toWorld(index));
    }
    return LabelMap.of(GRID, new LabelLayer(new LabelSchema(labels), values));
  }

  private static int computeLabel(Vec3 point) {
    double height = Math.abs(point.z()) - 2;
    int column = Math.clamp((int) Math.floor((16 - point.x()) / 8), 0, 3);
    double axisY = column == 0 || column == 3 ? 0 : 2;
    double radius = Math.hypot(point.x() - (12 - 8 * column), point.y() - axisY);
    if (height >= 0 && height <= 20 && radius < 3.5 - 0.1 * height) {
      int fdi = TEETH.get(column + (point.z() > 0 ? 0 : 4));
      return radius < 0.8 && height > 6 && height < 16 ? 100 + fdi : fdi;
    }
    if (point.y() < -9) {
      return PHARYNX;
    }
    return point.z() < -12 && Math.abs(point.y()) < 7 ? MANDIBLE : 0;
  }
}
