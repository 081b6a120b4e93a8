package cuspid.simulate.imaging;

import cuspid.data.Vec3;
import java.util.List;

/** An axis-aligned bounding box. */
record AxisAlignedBox(Vec3 min, Vec3 max) {
  static AxisAlignedBox enclosePoints(List<Vec3> points, double margin) {
    Vec3 min = points.getFirst();
    Vec3 max = min;
    for (Vec3 p : points) {
      min = new Vec3(Math.min(min.x(), p.x()), Math.min(min.y(), p.y()), Math.min(min.z(), p.z()));
      max = new Vec3(Math.max(max.x(), p.x()), Math.max(max.y(), p.y()), Math.max(max.z(), p.z()));
    }
    Vec3 padding = new Vec3(margin, margin, margin);
    return new AxisAlignedBox(min.minus(padding), max.plus(padding));
  }

  /** Whether the vertical line through (x, y) intersects the box. */
  boolean containsXy(double x, double y) {
    return x > min.x() && x < max.x() && y > min.y() && y < max.y();
  }

  boolean contains(double x, double y, double z) {
    return containsXy(x, y) && z > min.z() && z < max.z();
  }
}
