package cuspid.occlusion.landmarks;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Vec3;
import cuspid.occlusion.landmarks.CrownPointCloud.PointFunction;

/** Estimates a crown's rotation and inclination, starting from the arch-aligned frame. */
final class CrownFrameEstimator {
  static final PointFunction X = (x, _, _) -> x;
  static final PointFunction Y = (_, y, _) -> y;
  static final PointFunction Z = (_, _, z) -> z;

  private static final int ITERATIONS = 2;

  /** The maximum tilt per iteration, as a slope. */
  private static final double MAX_SLOPE = 0.4;

  private CrownFrameEstimator() {}

  /** The resulting origin is over the centre of the crown, at its maximum height. */
  static CrownFrame fitFrame(int fdi, CrownPointCloud crown, CrownFrame initialFrame) {
    int type = Fdi.type(fdi);
    boolean upper = Fdi.jaw(fdi) == Jaw.UPPER;
    CrownFrame frame =
        centreFrame(
            crown,
            type <= 3 ? initialFrame.tiltOcclusalAxis(0, type == 3 ? 0.15 : 0.35) : initialFrame);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      CrownPointCloud localPoints = crown.toFrame(frame);
      frame =
          switch (type) {
            case 1, 2, 3 ->
                alignAnteriorAxis(
                    crown,
                    frame.rotateAboutOcclusal(
                        estimateRotation(localPoints, type == 3 ? 3 : 2.5, 1, 0.5)));
            case 4, 5 ->
                frame.rotateAboutOcclusal(upper ? estimateRotation(localPoints, 3.5, -1, 1) : 0);
            default -> alignMolarAxis(localPoints, frame);
          };
      frame = centreFrame(crown, frame);
    }
    return frame;
  }

  private static CrownFrame centreFrame(CrownPointCloud crown, CrownFrame frame) {
    CrownPointCloud localPoints = crown.toFrame(frame);
    double top = localPoints.computeMax(Z);
    CrownPointCloud occlusalPart = localPoints.filterPoints((_, _, z) -> z > top - 4.5);
    return frame.withOriginAt(
        new Vec3(occlusalPart.computeMidrange(X), occlusalPart.computeMidrange(Y), top));
  }

  /**
   * The angle to the principal axis of the crown's top: an incisal edge is parallel to the arch
   * (sign 1), and an upper premolar perpendicular to it (-1).
   *
   * @param regularisation a variance that biases towards no rotation, and dominates if the top is
   *     nearly circular
   */
  private static double estimateRotation(
      CrownPointCloud localPoints, double depth, int sign, double regularisation) {
    CrownPointCloud top = localPoints.filterPoints((_, _, z) -> z > -depth);
    double anisotropy = top.computeCovariance(X, X) - top.computeCovariance(Y, Y);
    return Math.atan2(2 * sign * top.computeCovariance(X, Y), sign * anisotropy + regularisation)
        / 2;
  }

  /** An anterior tooth's axis bisects the wedge between its labial and lingual surfaces. */
  private static CrownFrame alignAnteriorAxis(CrownPointCloud crown, CrownFrame frame) {
    CrownPointCloud localPoints = crown.toFrame(frame);
    CrownPointCloud section = localPoints.filterPoints((x, _, _) -> Math.abs(x) < 1);
    double top = section.computeMax(Z);
    double edgeY = section.filterPoints((_, _, z) -> z > top - 1).computeMidrange(Y);
    double lowestVisibleZ =
        Math.max(
            section.filterPoints((_, y, _) -> y > edgeY).computeMin(Z),
            section.filterPoints((_, y, _) -> y < edgeY).computeMin(Z));
    double sectionZ = Math.max(top - 6, lowestVisibleZ + 1);
    if (!(top - sectionZ > 2)) {
      return frame;
    }
    double bodyY =
        section.filterPoints((_, _, z) -> Math.abs(z - sectionZ) < 0.4).computeMidrange(Y);
    return frame.tiltOcclusalAxis(0, clampSlope((edgeY - bodyY) / (top - sectionZ)));
  }

  /** A molar's axis is normal to its occlusal table. */
  private static CrownFrame alignMolarAxis(CrownPointCloud localPoints, CrownFrame frame) {
    CrownPointCloud occlusalTable =
        localPoints.filterPoints((x, y, z) -> x * x + y * y < 3.7 * 3.7 && z > -5);
    return frame.tiltOcclusalAxis(
        clampSlope(-occlusalTable.computeCovariance(X, Z) / occlusalTable.computeCovariance(X, X)),
        clampSlope(-occlusalTable.computeCovariance(Y, Z) / occlusalTable.computeCovariance(Y, Y)));
  }

  private static double clampSlope(double measured) {
    return Double.isFinite(measured) ? Math.clamp(measured, -MAX_SLOPE, MAX_SLOPE) : 0;
  }
}
