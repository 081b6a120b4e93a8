package cuspid.toothlm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.geometry.PointSetDiameter;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ToothLmTest {
  private static double computeBruteForceDiameter(float[] points) {
    double maxSquaredDistance = 0;
    for (int a = 0; a < points.length; a += 3) {
      for (int b = 0; b < a; b += 3) {
        double x = (double) points[a] - points[b];
        double y = (double) points[a + 1] - points[b + 1];
        double z = (double) points[a + 2] - points[b + 2];
        maxSquaredDistance = Math.max(maxSquaredDistance, x * x + y * y + z * z);
      }
    }
    return Math.sqrt(maxSquaredDistance);
  }

  @Test
  void diameterMatchesBruteForceOnSphere() {
    Random random = new Random(0);
    float[] points = new float[3 * 2000];
    for (int i = 0; i < 1900; i++) {
      ToothPhantom.sampleGaussianVector(random, 1).unit().writeTo(points, i);
    }
    List<Vec3> endpoints = PointSetDiameter.findFarthestPair(points);
    assertEquals(
        computeBruteForceDiameter(points),
        endpoints.getFirst().distance(endpoints.getLast()),
        1e-12);
  }

  @Test
  void bothSearchesFindTheDiameterOfRealTeeth() {
    for (int fdi : new int[] {11, 41}) {
      Mesh tooth = ToothPhantom.readRealTooth(fdi);
      double diameter = computeBruteForceDiameter(tooth.vertices());
      assertEquals(diameter, ToothLm.EXACT.measureLength(tooth).getMillimetres(), 1e-9);
      double rotationSearchLength =
          new ToothLm(ToothLm.SearchMethod.ROTATION, 1).measureLength(tooth).getMillimetres();
      assertEquals(diameter - 0.005, rotationSearchLength, 0.005);
    }
  }

  @Test
  void ignoresUnreferencedVertices() {
    Mesh mesh = new Mesh(new float[] {0, 0, 0, 3, 0, 0, 0, 4, 0, 99, 0, 0}, new int[] {0, 1, 2});
    assertEquals(5, ToothLm.EXACT.measureLength(mesh).getMillimetres(), 1e-9);
  }
}
