package cuspid.simulate.anatomy;

/** Smooth Boolean operations on signed distance fields, interpolation and value noise. */
public final class SdfMath {
  private SdfMath() {}

  /**
   * The smooth minimum of two signed distances, blended where they differ by less than {@code
   * radius}.
   */
  public static double smoothUnion(double a, double b, double radius) {
    double blendDepth = radius - Math.abs(a - b);
    double minimum = a < b ? a : b;
    return blendDepth > 0 ? minimum - blendDepth * blendDepth / (4 * radius) : minimum;
  }

  public static double smoothIntersection(double a, double b, double radius) {
    return -smoothUnion(-a, -b, radius);
  }

  /** Hermite interpolation from 0 at {@code from} to 1 at {@code to}, which may be the smaller. */
  public static double smoothstep(double from, double to, double value) {
    double fraction = (value - from) / (to - from);
    return fraction <= 0 ? 0 : fraction >= 1 ? 1 : fraction * fraction * (3 - 2 * fraction);
  }

  public static double lerp(double from, double to, double fraction) {
    return from + fraction * (to - from);
  }

  /** Value noise between -1 and 1, on a lattice of unit spacing. */
  public static double sampleNoise(int seed, double x, double y, double z) {
    int i = (int) Math.floor(x);
    int j = (int) Math.floor(y);
    int k = (int) Math.floor(z);
    double u = smoothstep(0, 1, x - i);
    double v = smoothstep(0, 1, y - j);
    int corner = seed * 7919 + i + 1619 * j + 31_337 * k;
    return lerp(
        interpolateNoisePlane(corner, u, v),
        interpolateNoisePlane(corner + 31_337, u, v),
        smoothstep(0, 1, z - k));
  }

  private static double interpolateNoisePlane(int corner, double u, double v) {
    return lerp(
        lerp(hashLatticePoint(corner), hashLatticePoint(corner + 1), u),
        lerp(hashLatticePoint(corner + 1619), hashLatticePoint(corner + 1620), u),
        v);
  }

  private static double hashLatticePoint(int key) {
    int mixed = key * 0x9e3779b1;
    mixed = (mixed ^ mixed >>> 15) * 0x85ebca6b;
    return (mixed ^ mixed >>> 13) * 0xc2b2ae35 / (double) Integer.MAX_VALUE;
  }

  /** The approximate signed distance from an ellipsoid with semi-axes a, b and c. */
  public static double computeEllipsoidDistance(
      double x, double y, double z, double a, double b, double c) {
    double u = x / a;
    double v = y / b;
    double w = z / c;
    double level = Math.sqrt(u * u + v * v + w * w) + 1e-9;
    double slope = Math.sqrt(u * u / (a * a) + v * v / (b * b) + w * w / (c * c)) + 1e-9;
    return level * (level - 1) / slope;
  }
}
