package cuspid.dental.bite;

import cuspid.data.Vec3;

/**
 * A signed distance with its two endpoints, in the occlusal frame.
 *
 * @param direction the unit vector along which it is positive
 */
public record LinearMeasurement(Vec3 from, Vec3 to, Vec3 direction) {
  static LinearMeasurement betweenPoints(Vec3 from, Vec3 to) {
    return new LinearMeasurement(from, to, to.minus(from).unit());
  }

  static LinearMeasurement alongDirection(Vec3 direction, Vec3 from, Vec3 to) {
    return new LinearMeasurement(from, to, direction);
  }

  public double getMillimetres() {
    return to.minus(from).dot(direction);
  }
}
