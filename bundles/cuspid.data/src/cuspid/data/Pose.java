package cuspid.data;

/**
 * A similarity transform from a file's coordinates to millimetres in a right-handed frame.
 *
 * <p>A scan's pose gives its <em>arch frame</em>: the crowns point along +z in both jaws, the
 * incisors lie towards +y, and the origin is the centroid of the crowns. So +x is the patient's
 * right in a lower jaw and the patient's left in an upper one.
 *
 * @param origin in the file's coordinates
 * @param y a unit vector in the file's coordinates
 * @param z a unit vector orthogonal to {@code y}
 * @param scale millimetres in one unit of the file
 */
public record Pose(Vec3 origin, Vec3 y, Vec3 z, double scale) {
  public static final Pose IDENTITY = new Pose(Vec3.ZERO, Vec3.Y, Vec3.Z, 1);

  /** Normalises {@code z} and orthogonalises {@code y} against it. */
  public static Pose of(Vec3 origin, Vec3 y, Vec3 z, double scale) {
    Vec3 unitZ = z.unit();
    return new Pose(origin, y.projectOntoPlane(unitZ).unit(), unitZ, scale);
  }

  public Vec3 x() {
    return y.cross(z);
  }

  /** Transforms a point from file coordinates to this frame. */
  public Vec3 apply(Vec3 point) {
    return rotate(point.minus(origin)).times(scale);
  }

  /** Transforms x, y, z triples from file coordinates to this frame. */
  public float[] apply(float[] points) {
    Vec3 x = x();
    float[] transformed = new float[points.length];
    for (int i = 0; i < points.length; i += 3) {
      double a = (points[i] - origin.x()) * scale;
      double b = (points[i + 1] - origin.y()) * scale;
      double c = (points[i + 2] - origin.z()) * scale;
      transformed[i] = (float) (a * x.x() + b * x.y() + c * x.z());
      transformed[i + 1] = (float) (a * y.x() + b * y.y() + c * y.z());
      transformed[i + 2] = (float) (a * z.x() + b * z.y() + c * z.z());
    }
    return transformed;
  }

  /** Rotates a direction from file coordinates to this frame. */
  public Vec3 rotate(Vec3 direction) {
    return new Vec3(direction.dot(x()), direction.dot(y), direction.dot(z));
  }

  /** Transforms a point from this frame to file coordinates. */
  public Vec3 applyInverse(Vec3 point) {
    return origin.plus(rotateInverse(point).times(1 / scale));
  }

  /** Rotates a direction from this frame to file coordinates. */
  public Vec3 rotateInverse(Vec3 direction) {
    return x().times(direction.x()).plus(y.times(direction.y())).plus(z.times(direction.z()));
  }

  /** Composes this pose with {@code next}, which is expressed in this pose's frame. */
  public Pose andThen(Pose next) {
    return of(
        applyInverse(next.origin),
        rotateInverse(next.y),
        rotateInverse(next.z),
        scale * next.scale);
  }
}
