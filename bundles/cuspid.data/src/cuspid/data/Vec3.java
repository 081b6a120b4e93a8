package cuspid.data;

/** A point or a direction. */
public record Vec3(double x, double y, double z) {
  public static final Vec3 ZERO = new Vec3(0, 0, 0);
  public static final Vec3 X = new Vec3(1, 0, 0);
  public static final Vec3 Y = new Vec3(0, 1, 0);
  public static final Vec3 Z = new Vec3(0, 0, 1);

  /** Reads element {@code index} of an array of x, y, z triples. */
  public static Vec3 at(float[] triples, int index) {
    return new Vec3(triples[3 * index], triples[3 * index + 1], triples[3 * index + 2]);
  }

  /** Writes this as element {@code index} of an array of x, y, z triples. */
  public void writeTo(float[] triples, int index) {
    triples[3 * index] = (float) x;
    triples[3 * index + 1] = (float) y;
    triples[3 * index + 2] = (float) z;
  }

  public Vec3 plus(Vec3 other) {
    return new Vec3(x + other.x, y + other.y, z + other.z);
  }

  public Vec3 minus(Vec3 other) {
    return new Vec3(x - other.x, y - other.y, z - other.z);
  }

  public Vec3 times(double factor) {
    return new Vec3(x * factor, y * factor, z * factor);
  }

  public double dot(Vec3 other) {
    return x * other.x + y * other.y + z * other.z;
  }

  public Vec3 cross(Vec3 other) {
    return new Vec3(
        y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
  }

  public double length() {
    return Math.sqrt(dot(this));
  }

  public double distance(Vec3 other) {
    return minus(other).length();
  }

  /** Returns this vector normalised; the zero vector stays zero. */
  public Vec3 unit() {
    double length = length();
    return length == 0 ? this : times(1 / length);
  }

  /** Returns the component of this vector orthogonal to the unit vector {@code axis}. */
  public Vec3 projectOntoPlane(Vec3 axis) {
    return minus(axis.times(dot(axis)));
  }
}
