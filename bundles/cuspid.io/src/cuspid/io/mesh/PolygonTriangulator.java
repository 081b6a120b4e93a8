package cuspid.io.mesh;

import cuspid.data.Vec3;

/**
 * Ear-clipping triangulation. For a convex polygon, the result is the fan from its first vertex.
 */
final class PolygonTriangulator {
  /** Ear clipping takes cubic time in the worst case, so larger polygons use fan triangulation. */
  private static final int MAX_EAR_CLIPPING_VERTICES = 128;

  private PolygonTriangulator() {}

  /**
   * Writes {@code ring.length - 2} triangles into {@code faces} at {@code offset}. Overwrites
   * {@code ring}.
   */
  static void triangulate(float[] vertices, int[] ring, int[] faces, int offset) {
    boolean useEarClipping = ring.length > 3 && ring.length <= MAX_EAR_CLIPPING_VERTICES;
    Vec3 normal = useEarClipping ? computeNormal(vertices, ring) : Vec3.ZERO;
    int writeOffset = offset;
    // The remaining vertices start at ring[first].
    for (int first = 0; first < ring.length - 2; first++) {
      int ear = first + 1;
      while (useEarClipping
          && ear < ring.length - 1
          && !isEar(vertices, ring, first, ear, normal)) {
        ear++;
      }
      if (ear == ring.length - 1) {
        ear = first + 1;
      }
      System.arraycopy(ring, ear - 1, faces, writeOffset, 3);
      writeOffset += 3;
      System.arraycopy(ring, first, ring, first + 1, ear - first);
    }
  }

  private static Vec3 computeNormal(float[] vertices, int[] ring) {
    Vec3 origin = Vec3.at(vertices, ring[0]);
    Vec3 sum = Vec3.ZERO;
    for (int i = 2; i < ring.length; i++) {
      Vec3 previous = Vec3.at(vertices, ring[i - 1]).minus(origin);
      sum = sum.plus(previous.cross(Vec3.at(vertices, ring[i]).minus(origin)));
    }
    return sum;
  }

  private static boolean isEar(float[] vertices, int[] ring, int first, int ear, Vec3 normal) {
    Vec3 a = Vec3.at(vertices, ring[ear - 1]);
    Vec3 b = Vec3.at(vertices, ring[ear]);
    Vec3 c = Vec3.at(vertices, ring[ear + 1]);
    if (computeSignedArea(a, b, c, normal) < 0) {
      return false;
    }
    for (int i = first; i < ring.length; i++) {
      Vec3 p = Vec3.at(vertices, ring[i]);
      boolean inside =
          computeSignedArea(a, b, p, normal) >= 0
              && computeSignedArea(b, c, p, normal) >= 0
              && computeSignedArea(c, a, p, normal) >= 0;
      if (inside && !p.equals(a) && !p.equals(b) && !p.equals(c)) {
        return false;
      }
    }
    return true;
  }

  private static double computeSignedArea(Vec3 a, Vec3 b, Vec3 c, Vec3 normal) {
    return b.minus(a).cross(c.minus(a)).dot(normal);
  }
}
