package cuspid.swinunetr;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.nn.TensorData;
import java.util.List;
import org.junit.jupiter.api.Test;

class IncisorNumberingTest {
  private static final VoxelGrid GRID =
      new VoxelGrid(50, 20, 60, Vec3.ZERO, Vec3.X.times(0.4), Vec3.Y.times(0.4), Vec3.Z.times(0.4));

  /**
   * Three vertical teeth touch at x = 7 and 13. The third is a canine; the first has a detached
   * apex.
   */
  @Test
  void teethAndNumbersAreMatchedOneToOne() {
    float[] probability = new float[GRID.getVoxelCount()];
    byte[] predicted = new byte[probability.length];
    byte[] expected = new byte[probability.length];
    for (int index = 0; index < probability.length; index++) {
      Vec3 point = GRID.toWorld(index % 50, index / 50 % 20, index / 1000);
      int tooth = (int) Math.clamp(Math.floor((point.x() - 1) / 6), 0, 2);
      double radialDistance = Math.hypot(point.x() - 4 - 6 * tooth, point.y() - 4);
      boolean inTooth = Math.hypot(radialDistance / 3.1, (point.z() - 10) / 9) < 1;
      boolean inApex = tooth == 0 && Math.hypot(radialDistance, point.z() - 21.5) < 1;
      probability[index] = inTooth || inApex ? 1 : 0;
      predicted[index] =
          (byte) (tooth == 0 ? point.z() > 15 ? 2 : 1 : tooth == 1 || point.z() > 6 ? 2 : 1);
      expected[index] = (byte) (probability[index] == 0 || tooth == 2 ? 0 : tooth + 1);
    }
    var prediction =
        new ForegroundPrediction(new Volume(GRID, probability), new LabelMap(GRID, predicted));
    byte[] actual = IncisorNumbering.assignNumbers(prediction, 3).toLabelMap().labels();
    for (int index = 0; index < actual.length; index++) {
      double x = 0.4 * (index % 50);
      if (Math.abs(x - 7) > 0.5 && Math.abs(x - 13) > 0.5) {
        assertEquals(expected[index], actual[index], "at x = " + x);
      }
    }
  }

  @Test
  void mirroredLogitsMapToTheContralateralClass() {
    var alwaysTooth11 =
        new FunctionPredictor(window -> {
          float[] logits = new float[24];
          System.arraycopy(window, 0, logits, 8, 8);
          return logits;
        });
    float[] intensities = {2, 4, 0, 0, 0, 0, 0, 6};
    assertArrayEquals(
        new float[] {0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 0, 3, 1, 2, 0, 0, 0, 0, 0, 3},
        IncisorSegmenter.withMirroring(alwaysTooth11, List.of(11, 21))
            .predict(new TensorData(new int[] {1, 1, 2, 2, 2}, intensities))
            .values());
  }
}
