package cuspid.io.mesh;

import cuspid.data.Vec3;

/** An affine map, as the images of the three unit vectors and of the origin. */
record AffineTransform(Vec3 x, Vec3 y, Vec3 z, Vec3 translation) {
  static final AffineTransform IDENTITY = ofScale(1);

  static AffineTransform ofScale(double factor) {
    return new AffineTransform(
        Vec3.X.times(factor), Vec3.Y.times(factor), Vec3.Z.times(factor), Vec3.ZERO);
  }

  /** Takes the four vectors from {@code values}, {@code stride} elements apart. */
  static AffineTransform ofColumns(double[] values, int stride) {
    Vec3[] columns = new Vec3[4];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new Vec3(values[i * stride], values[i * stride + 1], values[i * stride + 2]);
    }
    return new AffineTransform(columns[0], columns[1], columns[2], columns[3]);
  }

  Vec3 transformPoint(Vec3 point) {
    return transformVector(point).plus(translation);
  }

  private Vec3 transformVector(Vec3 vector) {
    return x.times(vector.x()).plus(y.times(vector.y())).plus(z.times(vector.z()));
  }

  /** Returns the transform that applies {@code inner} first, and then this one. */
  AffineTransform compose(AffineTransform inner) {
    return new AffineTransform(
        transformVector(inner.x),
        transformVector(inner.y),
        transformVector(inner.z),
        transformPoint(inner.translation));
  }

  boolean isReflection() {
    return x.cross(y).dot(z) < 0;
  }
}
