package cuspid.data;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class GeometricValuesTest {
  private static final Mesh TRIANGLE =
      new Mesh(new float[] {0, 0, 0, 3, 0, 0, 0, 4, 0}, new int[] {0, 1, 2});

  /** A quarter turn about z, with its origin at x = 1, for a file in centimetres. */
  private static final Pose POSE = new Pose(Vec3.X, Vec3.X.times(-1), Vec3.Z, 10);

  @Test
  void aPoseTranslatesRotatesAndScales() {
    Vec3 point = new Vec3(3, 5, 7);
    assertEquals(0, POSE.apply(point).distance(new Vec3(50, -20, 70)), 1e-12);
    assertArrayEquals(new float[] {50, -20, 70}, POSE.apply(new float[] {3, 5, 7}));
    assertEquals(0, POSE.applyInverse(new Vec3(50, -20, 70)).distance(point), 1e-12);
    assertEquals(0, POSE.andThen(POSE).apply(point).distance(new Vec3(-200, -490, 700)), 1e-9);
  }

  @Test
  void aTriangleHasItsAreaCentroidAndNormal() {
    assertArrayEquals(new float[] {6}, TRIANGLE.faceAreas());
    assertArrayEquals(new float[] {1, 4f / 3, 0}, TRIANGLE.faceCentres());
    assertArrayEquals(new float[] {0, 0, 1}, TRIANGLE.faceNormals(), 1e-6f);
    assertArrayEquals(
        new float[] {0, 0, -1, 0, 0, -1, 0, 0, -1}, TRIANGLE.flipWinding().vertexNormals(), 1e-6f);
  }

  @Test
  void theContentHashIgnoresVertexOrderAndTheSignOfZero() {
    var reindexed = new Mesh(new float[] {0, 4, 0, -0f, 0, 0, 3, 0, 0}, new int[] {1, 2, 0});
    assertEquals(TRIANGLE.contentHash(), reindexed.contentHash());
    assertNotEquals(TRIANGLE.contentHash(), TRIANGLE.flipWinding().contentHash());
  }

  @Test
  void voxelIndicesRunFastestAlongTheFirstAxis() {
    VoxelGrid grid = VoxelGrid.fromBounds(Vec3.X, new Vec3(2, 1.2, 2), 0.5);
    assertEquals(3 * 4 * 5, grid.getVoxelCount());
    assertEquals(1 + 2 * 3 + 3 * 12, grid.toIndex(1, 2, 3));
    assertEquals(new Vec3(1.5, 1, 1.5), grid.toWorld(43));
    assertEquals(0.125, grid.getSignedVoxelVolume());
  }

  @Test
  void boxesThatOverlapByHalfHaveIouOneThird() {
    var left = new ToothBox(11, 1, 0, 0, 2, 1, new float[0]);
    assertEquals(1.0 / 3, left.computeIou(new ToothBox(21, 1, 1, 0, 3, 1, new float[0])), 1e-12);
    assertEquals(2.0 / 12, left.computeIou(left.withPadding(1)), 1e-12);
  }

  @Test
  void anUnorientedScanHasNoArchFrame() {
    assertThrows(CuspidException.class, () -> Scan.of(TRIANGLE).upright());
    assertEquals(
        -12,
        Scan.of(TRIANGLE)
            .withOrientation(Pose.IDENTITY, Jaw.UPPER, true)
            .upright()
            .areaVector(0)
            .z());
  }
}
