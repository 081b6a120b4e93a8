package cuspid.geometry;

import cuspid.data.Vec3;

/**
 * Closest-point query from a point to a possibly degenerate triangle. Instances are reused to avoid
 * allocation.
 */
final class PointTriangleDistance {
  private double dx;
  private double dy;
  private double dz;
  private double minSquaredDistance;

  /**
   * Returns the squared distance to the triangle whose nine coordinates start at {@code offset}.
   */
  double computeSquaredDistance(float[] corners, int offset, double x, double y, double z) {
    double ax = corners[offset] - x;
    double ay = corners[offset + 1] - y;
    double az = corners[offset + 2] - z;
    double ux = (double) corners[offset + 3] - corners[offset];
    double uy = (double) corners[offset + 4] - corners[offset + 1];
    double uz = (double) corners[offset + 5] - corners[offset + 2];
    double vx = (double) corners[offset + 6] - corners[offset];
    double vy = (double) corners[offset + 7] - corners[offset + 1];
    double vz = (double) corners[offset + 8] - corners[offset + 2];
    double uu = ux * ux + uy * uy + uz * uz;
    double uv = ux * vx + uy * vy + uz * vz;
    double vv = vx * vx + vy * vy + vz * vz;
    double pu = -(ax * ux + ay * uy + az * uz);
    double pv = -(ax * vx + ay * vy + az * vz);
    // The projection onto the triangle's plane is a + (s u + t v) / det.
    double det = uu * vv - uv * uv;
    double s = vv * pu - uv * pv;
    double t = uu * pv - uv * pu;
    boolean degenerate = det <= 1e-14 * uu * vv;
    minSquaredDistance = Double.POSITIVE_INFINITY;
    if (degenerate || t < 0) {
      testEdge(ax, ay, az, ux, uy, uz, pu, uu);
    }
    if (degenerate || s < 0) {
      testEdge(ax, ay, az, vx, vy, vz, pv, vv);
    }
    if (degenerate || s + t > det) {
      testEdge(
          ax + ux,
          ay + uy,
          az + uz,
          vx - ux,
          vy - uy,
          vz - uz,
          pv - pu + uu - uv,
          uu - 2 * uv + vv);
    } else if (s >= 0 && t >= 0) {
      s /= det;
      t /= det;
      updateClosest(ax + s * ux + t * vx, ay + s * uy + t * vy, az + s * uz + t * vz);
    }
    return minSquaredDistance;
  }

  /** Returns the vector from the last query point to the closest point on its triangle. */
  Vec3 getOffset() {
    return new Vec3(dx, dy, dz);
  }

  private void testEdge(
      double x,
      double y,
      double z,
      double ex,
      double ey,
      double ez,
      double projection,
      double squaredLength) {
    double fraction =
        projection <= 0 ? 0 : projection >= squaredLength ? 1 : projection / squaredLength;
    updateClosest(x + fraction * ex, y + fraction * ey, z + fraction * ez);
  }

  private void updateClosest(double x, double y, double z) {
    double squaredDistance = x * x + y * y + z * z;
    if (squaredDistance < minSquaredDistance) {
      minSquaredDistance = squaredDistance;
      dx = x;
      dy = y;
      dz = z;
    }
  }
}
