package cuspid.geometry;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class MeshGeometryTest {
  /** A 4 by 2 rectangle on the plane z = x, whose two triangles share no vertex index. */
  private static final Mesh RAMP =
      new Mesh(
          new float[] {0, 0, 0, 4, 0, 4, 4, 2, 4, 0, 0, 0, 4, 2, 4, 0, 2, 0},
          new int[] {0, 1, 2, 3, 4, 5});

  @Test
  void duplicateVerticesConnectFaces() {
    FaceAdjacency adjacency = FaceAdjacency.of(RAMP);
    assertArrayEquals(new int[] {-1, -1, 1, 0, -1, -1}, adjacency.neighbours());
    assertArrayEquals(new int[] {0, 0}, adjacency.findConnectedComponents(new byte[] {7, 7}));
    assertArrayEquals(new int[] {0, 1}, adjacency.findConnectedComponents(new byte[] {7, 8}));
  }

  @Test
  void samplesPreserveFaceAreaAndCentroid() {
    double[] sums = new double[2];
    SurfaceSampler.of(RAMP)
        .sampleFace(
            0,
            0.001,
            (_, x, _, z, area) -> {
              assertEquals(x, z, 1e-6);
              sums[0] += area;
              sums[1] += area * x;
            });
    assertEquals(4 * Math.sqrt(2), sums[0], 1e-4);
    assertEquals(8 / 3.0, sums[1] / sums[0], 0.01);
  }

  @Test
  void heightMapShowsHighestFaceBelowMaxHeight() {
    Mesh above = RAMP.flipWinding().transformTo(new Pose(new Vec3(0, 0, -1), Vec3.Y, Vec3.Z, 1));
    HeightMap map = HeightMap.of(MeshOperations.concatenate(RAMP, above), 8, 1, 4);
    float background = Float.NEGATIVE_INFINITY;
    assertArrayEquals(
        new float[] {background, background, background, background, 1.5f, 2.5f, 3.5f, 3.5f},
        Arrays.copyOfRange(map.heights(), 24, 32),
        1e-6f);
    assertEquals(-1, map.faces()[4 * 8 + 5]);
  }

  @Test
  void principalAxesAreSortedByVariance() {
    float[] points = {1, 5, 0, 1, -5, 0, 1, 0, 2, 1, 0, -2, 99, 99, 99};
    PrincipalAxes axes = PrincipalAxes.of(points, new float[] {1, 1, 1, 1, 0});
    assertEquals(Vec3.X, axes.centroid());
    assertEquals(1, Math.abs(axes.axes().getFirst().y()), 1e-9);
    assertEquals(1, Math.abs(axes.axes().getLast().x()), 1e-9);
    assertEquals(Math.sqrt(14.5), axes.computeRmsRadius(), 1e-9);
  }

  @Test
  void submeshPreservesVertexCoordinates() {
    Mesh submesh = MeshOperations.extractSubmesh(RAMP, new int[] {1});
    assertEquals(3, submesh.vertexCount());
    assertEquals(RAMP.corner(1, 2), submesh.corner(0, 2));
  }
}
