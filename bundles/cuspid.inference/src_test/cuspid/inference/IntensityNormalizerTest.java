package cuspid.inference;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import org.junit.jupiter.api.Test;

class IntensityNormalizerTest {
  @Test
  void percentilesIgnorePaddingFarBelowAir() {
    var grid = new VoxelGrid(90, 80, 70, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z);
    float[] values = new float[grid.getVoxelCount()];
    for (int voxel = 0; voxel < values.length; voxel++) {
      values[voxel] = voxel % 5 == 0 ? -3024 : voxel % 3001 - 1000;
    }
    var normalizer = IntensityNormalizer.fromPercentiles(new Volume(grid, values));
    assertEquals(-970, normalizer.low(), 10);
    assertEquals(1997, normalizer.high(), 10);
  }

  @Test
  void intensitiesAreRescaledAndClipped() {
    var grid = new VoxelGrid(2, 2, 1, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z);
    var volume = new Volume(grid, new float[] {-500, 0, 300, 900});
    assertArrayEquals(
        new float[] {0, 0.25f, 1, 1.5f},
        new IntensityNormalizer(-100, 300, 1.5f).resampleNormalized(volume, grid).values(),
        1e-6f);
  }
}
