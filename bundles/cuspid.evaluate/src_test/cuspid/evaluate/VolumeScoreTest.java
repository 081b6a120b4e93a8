package cuspid.evaluate;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VolumeScoreTest {
  private static final VoxelGrid GRID = VoxelGrid.fromBounds(Vec3.ZERO, new Vec3(12, 12, 12), 0.5);

  private static LabelMap createSphere(double radius) {
    byte[] labels = new byte[GRID.getVoxelCount()];
    for (int index = 0; index < labels.length; index++) {
      Vec3 point = GRID.toWorld(index % 25, index / 25 % 25, index / 625);
      labels[index] = (byte) (point.distance(new Vec3(6.1, 6.2, 5.9)) < radius ? 11 : 0);
    }
    return new LabelMap(GRID, labels);
  }

  @Test
  void scoresConcentricSpheres() {
    VolumeScore score = VolumeScore.of(createSphere(5), createSphere(4), List.of(11, 21)).get(11);
    assertEquals(2 * 64.0 / (125 + 64), score.dice(), 0.01);
    assertEquals(64.0 / 125, score.iou(), 0.01);
    assertEquals(1, score.assd(), 0.03);
  }

  @Test
  void undetectedToothScoresZero() {
    assertEquals(
        Map.of(11, VolumeScore.ABSENT),
        VolumeScore.of(createSphere(5), createSphere(0), List.of(11, 21)));
  }
}
