package cuspid.simulate.anatomy;

import cuspid.data.Vec3;
import java.util.function.DoubleBinaryOperator;

/**
 * The planar curve through a jaw's incisal edges and buccal cusps. It is parameterised by the arc
 * length from the midline along the lower jaw's curve, positive to the patient's right.
 */
final class OcclusionLine {
  private static final double SAMPLE_SPACING_MM = 0.25;
  private static final int SAMPLES_PER_SIDE = 400;

  /** The anterior distance of the lower incisors from the origin. */
  private static final double INCISOR_Y = 24;

  private final Vec3[] points;

  private OcclusionLine(Vec3[] points) {
    this.points = points;
  }

  /** A lower arch, whose curvature decays posteriorly; a larger {@code size} is also wider. */
  static OcclusionLine of(OcclusalTraits.ArchForm form, double size) {
    double[] shape =
        switch (form) {
          case TAPERED -> new double[] {69, 14.5, 1.2};
          case OVOID -> new double[] {71, 15.5, 1.45};
          case SQUARE -> new double[] {75, 17.5, 1.9};
        };
    Vec3[] points = new Vec3[2 * SAMPLES_PER_SIDE + 1];
    Vec3 point = new Vec3(0, INCISOR_Y, 0);
    for (int i = 0; i <= SAMPLES_PER_SIDE; i++) {
      points[SAMPLES_PER_SIDE + i] = point;
      points[SAMPLES_PER_SIDE - i] = new Vec3(-point.x(), point.y(), 0);
      double headingFraction =
          1 - Math.exp(-Math.pow((i + 0.5) * SAMPLE_SPACING_MM / (shape[1] * size), shape[2]));
      double heading = Math.toRadians(shape[0]) * headingFraction;
      point =
          point.plus(new Vec3(Math.cos(heading), -Math.sin(heading), 0).times(SAMPLE_SPACING_MM));
    }
    return new OcclusionLine(points);
  }

  /**
   * A buccally offset curve; the offset is a function of the arc length and the normal's y
   * component.
   */
  OcclusionLine offsetBuccally(DoubleBinaryOperator offsetFunction) {
    Vec3[] offsetPoints = new Vec3[points.length];
    for (int i = 0; i < offsetPoints.length; i++) {
      double arcLength = (i - SAMPLES_PER_SIDE) * SAMPLE_SPACING_MM;
      Vec3 buccal = getBuccalDirection(arcLength);
      offsetPoints[i] =
          points[i].plus(buccal.times(offsetFunction.applyAsDouble(arcLength, buccal.y())));
    }
    return new OcclusionLine(offsetPoints);
  }

  Vec3 getPointAt(double arcLength) {
    double index =
        Math.clamp(
            SAMPLES_PER_SIDE + arcLength / SAMPLE_SPACING_MM, 0, 2 * SAMPLES_PER_SIDE - 1e-6);
    Vec3 previous = points[(int) index];
    return previous.plus(points[(int) index + 1].minus(previous).times(index - (int) index));
  }

  /** The unit tangent in the direction of increasing arc length. */
  Vec3 getTangent(double arcLength) {
    return getPointAt(arcLength + 3).minus(getPointAt(arcLength - 3)).unit();
  }

  Vec3 getBuccalDirection(double arcLength) {
    return Vec3.Z.cross(getTangent(arcLength));
  }
}
