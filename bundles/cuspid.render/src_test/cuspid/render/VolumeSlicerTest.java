package cuspid.render;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import java.util.List;
import org.junit.jupiter.api.Test;

class VolumeSlicerTest {
  /**
   * One bright voxel is at the right, anterior, superior corner, for any axis order of the file.
   */
  @Test
  void usesRadiologicalConventionForAnyAxisOrder() {
    for (VoxelGrid grid :
        List.of(
            new VoxelGrid(2, 3, 4, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z),
            new VoxelGrid(
                4, 2, 3, new Vec3(1, 0, 3), Vec3.Z.times(-1), Vec3.X.times(-1), Vec3.Y))) {
      float[] values = new float[24];
      for (int i = 0; i < 24; i++) {
        Vec3 position =
            grid.toWorld(
                i % grid.sizeI(), i / grid.sizeI() % grid.sizeJ(), i / grid.sizeI() / grid.sizeJ());
        values[i] = position.distance(new Vec3(1, 2, 3)) == 0 ? 1 : 0;
      }
      var slicer = new VolumeSlicer(grid, values, null);
      for (VolumeSlicer.AnatomicalPlane plane : VolumeSlicer.AnatomicalPlane.values()) {
        assertEquals(0xffffff, slicer.renderSlice(plane, new int[3], 0, 1, true).getPixels()[0]);
      }
      RgbImage sagittal =
          slicer.renderSlice(VolumeSlicer.AnatomicalPlane.SAGITTAL, new int[3], 0, 1, true);
      assertEquals(List.of(3, 4), List.of(sagittal.getWidth(), sagittal.getHeight()));
    }
  }
}
