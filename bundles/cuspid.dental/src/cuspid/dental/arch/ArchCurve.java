package cuspid.dental.arch;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.List;

/** A mean dental arch curve in the arch frame, and the expected tooth locations along it. */
public final class ArchCurve {
  /** Mean mesiodistal widths in millimetres, from the central incisor to the third molar. */
  private static final double[] UPPER_WIDTHS = {8.5, 6.5, 7.5, 7, 7, 10, 9, 8.5};

  private static final double[] LOWER_WIDTHS = {5, 5.5, 7, 7, 7, 11, 10.5, 10};

  private static final double SAMPLE_SPACING_MM = 0.25;

  /**
   * The +x half of the curve, sampled uniformly from the midline to well behind the third molar.
   */
  private static final List<Vec3> HALF_CURVE = sampleHalfCurve();

  private ArchCurve() {}

  /** The mean mesiodistal width of the tooth at an arch position. */
  public static double getMeanToothWidth(Jaw jaw, int position) {
    return (jaw == Jaw.UPPER ? UPPER_WIDTHS : LOWER_WIDTHS)[Fdi.typeAt(position) - 1];
  }

  /** The expected arc length from the midline to a tooth's centre; negative on the -x side. */
  public static double getExpectedArcLength(Jaw jaw, int position) {
    int type = Fdi.typeAt(position);
    double arcLength = getMeanToothWidth(jaw, position) / 2;
    for (int mesial = 1; mesial < type; mesial++) {
      arcLength += getMeanToothWidth(jaw, 7 + mesial);
    }
    return position < 8 ? -arcLength : arcLength;
  }

  /** The signed arc length from the midline to the curve point nearest to (x, y). */
  public static double projectToArcLength(double x, double y) {
    Vec3 point = new Vec3(Math.abs(x), y, 0);
    int nearestIndex = 0;
    double minDistance = Double.POSITIVE_INFINITY;
    for (int i = 0; i < HALF_CURVE.size(); i++) {
      double distance = HALF_CURVE.get(i).distance(point);
      if (distance < minDistance) {
        minDistance = distance;
        nearestIndex = i;
      }
    }
    return Math.copySign(nearestIndex * SAMPLE_SPACING_MM, x);
  }

  public static Vec3 getPointAt(double arcLength) {
    Vec3 point =
        HALF_CURVE.get(
            Math.min(
                HALF_CURVE.size() - 1, (int) Math.round(Math.abs(arcLength) / SAMPLE_SPACING_MM)));
    return new Vec3(Math.copySign(point.x(), arcLength), point.y(), 0);
  }

  /** The unit vector in the labial or buccal direction. */
  public static Vec3 getBuccalDirection(double arcLength) {
    return Vec3.Z.cross(getPointAt(arcLength + 1).minus(getPointAt(arcLength - 1))).unit();
  }

  private static List<Vec3> sampleHalfCurve() {
    List<Vec3> points = new ArrayList<>();
    double x = 0;
    while (points.size() * SAMPLE_SPACING_MM < 100) {
      points.add(new Vec3(x, 24.5 - 0.022 * x * x - 4.2e-5 * Math.pow(x, 4), 0));
      x += SAMPLE_SPACING_MM / Math.hypot(1, 0.044 * x + 1.68e-4 * Math.pow(x, 3));
    }
    return points;
  }
}
