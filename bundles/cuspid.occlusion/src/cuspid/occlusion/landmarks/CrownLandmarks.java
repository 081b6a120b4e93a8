package cuspid.occlusion.landmarks;

import static cuspid.occlusion.landmarks.CrownFrameEstimator.X;
import static cuspid.occlusion.landmarks.CrownFrameEstimator.Y;
import static cuspid.occlusion.landmarks.CrownFrameEstimator.Z;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Vec3;
import java.util.Map;
import java.util.TreeMap;

/**
 * Detects the landmarks of one crown. Each is the extreme point in some direction, with a weak
 * prior towards its expected location, which dominates only where attrition has removed the peak.
 */
final class CrownLandmarks {
  private static final int BUCCAL = 1;
  private static final int LINGUAL = -1;

  /** The depth below a tip over which its centroid is computed, in millimetres. */
  private static final double TIP_DEPTH = 0.2;

  private final int fdi;
  private final int type;
  private final boolean upper;
  private final CrownPointCloud crown;
  private final double halfWidth;
  private final double halfDepth;
  private final Map<Landmark, Vec3> points = new TreeMap<>();

  private CrownLandmarks(int fdi, CrownPointCloud localPoints) {
    this.fdi = fdi;
    type = Fdi.type(fdi);
    upper = Fdi.jaw(fdi) == Jaw.UPPER;
    crown = localPoints;
    CrownPointCloud occlusalPart = localPoints.filterPoints((_, _, z) -> z > -4.5);
    halfWidth = occlusalPart.computeMax(X);
    halfDepth = occlusalPart.computeMax(Y);
  }

  /** The landmarks in the arch frame, omitting those whose part of the crown is missing. */
  static Map<Landmark, Vec3> findLandmarks(
      int fdi, CrownPointCloud crown, CrownFrame initialFrame) {
    CrownFrame frame = CrownFrameEstimator.fitFrame(fdi, crown, initialFrame);
    Map<Landmark, Vec3> points = new CrownLandmarks(fdi, crown.toFrame(frame)).detectLandmarks();
    points.values().removeIf(point -> !Double.isFinite(point.length()));
    points.replaceAll((_, point) -> frame.toArchFrame(point));
    return points;
  }

  private Map<Landmark, Vec3> detectLandmarks() {
    Vec3 tip =
        switch (type) {
          case 1, 2 -> findIncisalEdge();
          case 3 ->
              projectToSurface(crown.computePeakCentroid((x, _, z) -> z - 0.04 * x * x, TIP_DEPTH));
          case 4, 5 -> findPremolarCusps();
          default -> findMolarLandmarks();
        };
    points.put(type <= 2 ? Landmark.INCISAL_EDGE : Landmark.BUCCAL_CUSP, tip);
    points.put(
        Landmark.MESIAL_CONTACT,
        ContactPoint.estimateContactPoint(fdi, crown, ContactPoint.MESIAL));
    points.put(
        Landmark.DISTAL_CONTACT,
        ContactPoint.estimateContactPoint(fdi, crown, ContactPoint.DISTAL));
    findBuccalLandmarks(tip);
    return points;
  }

  private Vec3 findIncisalEdge() {
    Vec3 centre =
        crown.filterPoints((x, _, _) -> Math.abs(x) < 0.8).computePeakCentroid(Z, TIP_DEPTH);
    return projectToSurface(new Vec3(0, centre.y(), centre.z()));
  }

  private Vec3 findPremolarCusps() {
    // A lower premolar's lingual cusp is often no more than a shoulder on the buccal one.
    points.put(Landmark.LINGUAL_CUSP, findCusp(LINGUAL, -0.6, 0.8, 0.1, upper ? 0.2 : 0.5));
    return findCusp(BUCCAL, -0.6, 0.6, 0, 0.2);
  }

  private Vec3 findMolarLandmarks() {
    boolean fiveCusps = !upper && type == 6;
    double expectedFraction = fiveCusps ? 0.12 : 0;
    double groove = BuccalGroove.findGrooveX(crown, halfWidth, expectedFraction * halfWidth);
    double grooveFraction = groove / halfWidth;
    // Lower buccal cusps are blunt and inclined lingually, so their highest points are too far
    // lingual.
    double lateralWeight = upper ? 0.2 : 0.45;
    Vec3 mesial = findCusp(BUCCAL, grooveFraction + 0.1, 0.9, upper ? 0.65 : 0.55, lateralWeight);
    points.put(
        Landmark.DISTOBUCCAL_CUSP,
        findCusp(
            BUCCAL,
            fiveCusps ? -0.5 : -0.85,
            grooveFraction - 0.1,
            fiveCusps ? -0.2 : -0.45,
            lateralWeight));
    points.put(
        Landmark.LINGUAL_CUSP,
        findCusp(LINGUAL, upper ? -0.2 : 0.05, 0.85, upper ? 0.2 : 0.5, 0.2));
    points.put(
        Landmark.DISTOLINGUAL_CUSP, findCusp(LINGUAL, -0.9, upper ? -0.35 : -0.1, -0.55, 0.2));
    points.put(
        Landmark.BUCCAL_GROOVE,
        projectToSurface(
            crown
                .filterPoints((x, y, _) -> Math.abs(x - groove) < 0.2 && y > 0)
                .computePeakCentroid((_, y, z) -> z + 0.7 * y, 0.1)));
    return mesial;
  }

  /**
   * A cusp on one side, between two fractions of the half width.
   *
   * @param lateralWeight the weight of buccolingual prominence relative to height
   */
  private Vec3 findCusp(
      int side,
      double minFraction,
      double maxFraction,
      double expectedFraction,
      double lateralWeight) {
    double expectedX = expectedFraction * halfWidth;
    double minLateralFraction = !upper && type <= 5 && side == BUCCAL ? -0.1 : 0.2;
    return projectToSurface(
        crown
            .filterPoints((x, y, _) ->
                x > minFraction * halfWidth
                    && x < maxFraction * halfWidth
                    && side * y > minLateralFraction * halfDepth)
            .computePeakCentroid(
                (x, y, z) ->
                    z + lateralWeight * side * y - 0.04 * (x - expectedX) * (x - expectedX),
                TIP_DEPTH));
  }

  /** A peak's centroid lies slightly below the surface; this projects it onto the surface. */
  private Vec3 projectToSurface(Vec3 point) {
    CrownPointCloud above =
        crown.filterPoints((x, y, z) ->
            Math.abs(x - point.x()) < 0.2 && Math.abs(y - point.y()) < 0.2 && z > point.z() - 0.5);
    return above.isEmpty() ? point : new Vec3(point.x(), point.y(), above.computeMax(Z));
  }

  /** Three points along the buccal surface, from the tip to the gingival margin. */
  private void findBuccalLandmarks(Vec3 tip) {
    double centre = type <= 5 ? 0 : tip.x();
    CrownPointCloud buccalSurface =
        crown.filterPoints((x, y, _) -> Math.abs(x - centre) < 0.4 && y > tip.y());
    Vec3 margin = buccalSurface.computePeakCentroid((_, _, z) -> -z, 0.2);
    points.put(Landmark.BUCCAL_SHOULDER, findPointAtHeight(buccalSurface, tip.z() - 1));
    points.put(
        Landmark.BUCCAL_CENTRE, findPointAtHeight(buccalSurface, (tip.z() + margin.z()) / 2));
    points.put(Landmark.BUCCAL_MARGIN, margin);
  }

  private static Vec3 findPointAtHeight(CrownPointCloud buccalSurface, double height) {
    return buccalSurface.computePeakCentroid((_, _, z) -> -Math.abs(z - height), 0.3);
  }
}
