package cuspid.nnunet;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import org.junit.jupiter.api.Test;

class LateralityCheckTest {
  /** Each tooth is one cubic voxel, in a row from the patient's left to their right. */
  private static void checkRow(double spacing, int... teeth) {
    var grid = VoxelGrid.fromBounds(Vec3.ZERO, Vec3.X.times(spacing * (teeth.length - 1)), spacing);
    var labels = new LabelMap(grid, new byte[teeth.length]);
    for (int i = 0; i < teeth.length; i++) {
      labels.labels()[i] = (byte) teeth[i];
    }
    LateralityCheck.requireCorrectSides(labels, "theirs", "RAS");
  }

  @Test
  void exchangedSidesAreRejected() {
    assertDoesNotThrow(() -> checkRow(8, 33, 21, 11, 43));
    var error = assertThrows(CuspidException.class, () -> checkRow(8, 43, 11, 21, 33));
    assertTrue(error.getMessage().contains("orientation=LAS"), error.getMessage());
  }

  @Test
  void fragmentsAreNotEvidence() {
    assertDoesNotThrow(() -> checkRow(4, 43, 11, 0, 21, 33));
  }
}
