package cuspid.geometry;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ScalarFieldTest {
  @Test
  void sphereIsWatertightWithOutwardNormalsForBothGridHandednesses() {
    for (int handedness : new int[] {1, -1}) {
      Vec3 origin = new Vec3(-6.01 * handedness, -6.02, -6.03);
      var grid =
          new VoxelGrid(
              61,
              49,
              41,
              origin,
              Vec3.X.times(0.2 * handedness),
              Vec3.Y.times(0.25),
              Vec3.Z.times(0.3));
      Mesh mesh =
          SurfaceNets.extractIsosurface(
              grid,
              (k, values) -> {
                for (int index = 0; index < values.length; index++) {
                  int j = index / 61;
                  values[index] = (float) (grid.toWorld(index % 61, j, k).length() - 5);
                }
              });
      double volume = 0;
      for (int face = 0; face < mesh.faceCount(); face++) {
        volume += mesh.areaVector(face).dot(mesh.corner(face, 0)) / 6;
        assertEquals(5, mesh.corner(face, 0).length(), 0.01);
      }
      assertEquals(4 * Math.PI * 125 / 3, volume, 2);
      assertTrue(
          Arrays.stream(FaceAdjacency.of(mesh).neighbours())
              .allMatch(n -> n != FaceAdjacency.NONE));
    }
  }

  @Test
  void threeTapGaussianHasExpectedImpulseResponse() {
    float[] values = new float[5 * 4 * 3];
    values[(1 * 4 + 2) * 5 + 3] = 1;
    BlurFilters.applyThreeTapGaussian(values, 5, 4, 3, Math.sqrt(0.5));
    double[] taps = {0.5, 0.25, 0, 0};
    for (int index = 0; index < values.length; index++) {
      double expected =
          taps[Math.abs(index % 5 - 3)]
              * taps[Math.abs(index / 5 % 4 - 2)]
              * taps[Math.abs(index / 20 - 1)];
      assertEquals(expected, values[index], 1e-7);
    }
  }

  @Test
  void twoBoxFilterPassesGiveTriangularKernel() {
    float[] row = {0, 0, 0, 9, 0, 0, 0};
    BlurFilters.applyBoxBlur(row, 7, 1, 1);
    assertArrayEquals(new float[] {0, 1, 2, 3, 2, 1, 0}, row, 1e-6f);
  }
}
