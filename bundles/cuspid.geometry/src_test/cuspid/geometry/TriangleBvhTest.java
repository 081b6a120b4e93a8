package cuspid.geometry;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Mesh;
import cuspid.data.Vec3;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TriangleBvhTest {
  private static final Mesh PARALLEL_TRIANGLES =
      createTriangleSoup(0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 10, 4, 0, 10, 0, 4, 10);

  @Test
  void findsClosestPointOnInteriorEdgesAndVertices() {
    TriangleBvh bvh = TriangleBvh.of(PARALLEL_TRIANGLES);
    double[][] testCases = {
      {1, 1, 1, 1},
      {2, -3, 2, 0},
      {-3, 2, 0, 2},
      {4, 4, 2, 2},
      {-1, -1, 0, 0},
      {9, 1, 4, 0},
      {1, 9, 0, 4}
    };
    for (double[] testCase : testCases) {
      Vec3 query = new Vec3(testCase[0], testCase[1], 2);
      Vec3 expected = new Vec3(testCase[2], testCase[3], 0);
      TriangleBvh.SurfaceHit hit = bvh.findClosestPoint(query).orElseThrow();
      assertEquals(0, hit.point().distance(expected), 1e-12);
      assertEquals(query.distance(expected), hit.distance(), 1e-12);
    }
  }

  @Test
  void subsetPreservesFaceIndicesAndRadiusIsInclusive() {
    TriangleBvh upper = TriangleBvh.of(PARALLEL_TRIANGLES, new int[] {1});
    TriangleBvh.NearestFaces nearest = upper.findNearestFaces(new float[] {1, 1, 2, 1, 1, 1}, 8);
    assertArrayEquals(new int[] {1, TriangleBvh.NONE}, nearest.faces());
    assertArrayEquals(new float[] {8, Float.POSITIVE_INFINITY}, nearest.distances());
    assertTrue(
        TriangleBvh.of(PARALLEL_TRIANGLES, new int[0]).findClosestPoint(Vec3.ZERO).isEmpty());
  }

  @Test
  void degenerateFacesAreTreatedAsSegmentsAndPoints() {
    TriangleBvh bvh =
        TriangleBvh.of(createTriangleSoup(0, 0, 0, 1, 0, 0, 4, 0, 0, 9, 9, 9, 9, 9, 9, 9, 9, 9));
    assertEquals(2, bvh.findClosestPoint(new Vec3(3, 2, 0)).orElseThrow().distance(), 1e-12);
    assertEquals(1, bvh.findClosestPoint(new Vec3(9, 9, 8)).orElseThrow().distance(), 1e-12);
  }

  @Test
  void matchesBruteForceSampling() {
    Random random = new Random(1);
    float[] corners = new float[9 * 300];
    for (int i = 0; i < corners.length; i++) {
      corners[i] = i % 9 < 3 ? 10 * random.nextFloat() : corners[i - 3] + random.nextFloat(-1, 1);
    }
    Mesh mesh = createTriangleSoup(corners);
    float[] points = new float[3 * 60];
    for (int i = 0; i < points.length; i++) {
      points[i] = random.nextFloat(-2, 12);
    }
    float[] distances = TriangleBvh.of(mesh).findNearestFaces(points).distances();
    for (int i = 0; i < distances.length; i++) {
      double sampled = computeSampledDistance(mesh, Vec3.at(points, i));
      assertTrue(distances[i] <= sampled + 1e-6);
      assertEquals(sampled, distances[i], 0.02);
    }
  }

  private static double computeSampledDistance(Mesh mesh, Vec3 point) {
    int steps = 30;
    double minDistance = Double.POSITIVE_INFINITY;
    for (int face = 0; face < mesh.faceCount(); face++) {
      Vec3 first = mesh.corner(face, 0);
      Vec3 u = mesh.corner(face, 1).minus(first).times(1.0 / steps);
      Vec3 v = mesh.corner(face, 2).minus(first).times(1.0 / steps);
      for (int s = 0; s <= steps; s++) {
        for (int t = 0; s + t <= steps; t++) {
          minDistance =
              Math.min(minDistance, first.plus(u.times(s)).plus(v.times(t)).distance(point));
        }
      }
    }
    return minDistance;
  }

  private static Mesh createTriangleSoup(float... corners) {
    return new Mesh(corners, IntStream.range(0, corners.length / 3).toArray());
  }
}
