package cuspid.simulate.anatomy;

import cuspid.data.Landmark;
import cuspid.data.Vec3;
import cuspid.simulate.crowns.CrownSurface;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * A complete tooth in its crown's frame.
 *
 * @param samplePoints points on the crown, as xyz triples, for collision detection
 */
public record ToothGeometry(
    int fdi,
    CrownSurface crown,
    RootGeometry roots,
    Map<Landmark, Vec3> landmarks,
    float[] samplePoints) {

  static ToothGeometry generateRandom(
      int fdi, CrownSurface crown, double size, RandomGenerator random) {
    List<Vec3> points = crown.sampleSurface(2);
    float[] samplePoints = new float[3 * points.size()];
    for (int i = 0; i < points.size(); i++) {
      points.get(i).writeTo(samplePoints, i);
    }
    return new ToothGeometry(
        fdi,
        crown,
        RootGeometry.generateRandom(fdi, crown, size, random),
        CrownModelLandmarks.findLandmarks(fdi, crown),
        samplePoints);
  }

  /** The signed distance from the tooth's surface. */
  public double computeSignedDistance(double x, double y, double z) {
    double heightAboveNeck = z - roots.neck().z();
    if (heightAboveNeck < -5) {
      return roots.computeSignedDistance(x, y, z);
    }
    double distance = crown.computeSignedDistance(x, y, z);
    return heightAboveNeck > 4
        ? distance
        : SdfMath.smoothUnion(distance, roots.computeSignedDistance(x, y, z), 0.5);
  }

  public Vec3 getLandmark(Landmark landmark) {
    return landmarks.getOrDefault(landmark, Vec3.ZERO);
  }

  /**
   * The point on the line of occlusion: the edge, the cusp, or the midpoint of the two buccal
   * cusps.
   */
  public Vec3 getTip() {
    Vec3 cusp = landmarks.getOrDefault(Landmark.INCISAL_EDGE, getLandmark(Landmark.BUCCAL_CUSP));
    return cusp.plus(landmarks.getOrDefault(Landmark.DISTOBUCCAL_CUSP, cusp)).times(0.5);
  }

  double getWidth() {
    return getLandmark(Landmark.MESIAL_CONTACT).x() - getLandmark(Landmark.DISTAL_CONTACT).x();
  }
}
