package cuspid.data;

/**
 * A tooth's extent along an axis.
 *
 * @param axis a unit vector, from apical to coronal
 * @param apex the surface point with the minimum projection on the axis
 * @param edge the surface point with the maximum projection
 */
public record ToothLength(Vec3 axis, Vec3 apex, Vec3 edge) {
  public double getMillimetres() {
    return edge.minus(apex).dot(axis);
  }

  /** Returns this measurement with apex and edge swapped. */
  public ToothLength swapEnds() {
    return new ToothLength(axis.times(-1), edge, apex);
  }
}
