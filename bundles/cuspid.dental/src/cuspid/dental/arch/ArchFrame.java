package cuspid.dental.arch;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.Tooth;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.geometry.PrincipalAxes;
import java.util.List;

/** Estimates the arch frame of a scan from its labels. */
public final class ArchFrame {
  /** The square root of a typical crown's surface area. */
  private static final double TYPICAL_CROWN_SIZE_MM = 13;

  /** Tooth centres with a smaller spread about a line do not determine a plane. */
  private static final double MIN_SPREAD_MM = 4;

  private ArchFrame() {}

  /** The pose that registers the tooth centres to the mean arch. Requires at least one tooth. */
  public static Pose of(ToothLabels labels) {
    return orientScan(labels).requirePose();
  }

  /** The scan of {@code labels} with the pose, jaw and winding derived from the labels. */
  public static Scan orientScan(ToothLabels labels) {
    List<Tooth> teeth = labels.teeth();
    if (teeth.isEmpty()) {
      throw new CuspidException("the labels contain no tooth face");
    }
    float[] centres = new float[3 * teeth.size()];
    float[] weights = new float[teeth.size()];
    double area = 0;
    for (int i = 0; i < weights.length; i++) {
      teeth.get(i).centre().writeTo(centres, i);
      // Small mislabelled regions must not tilt the plane.
      weights[i] = (float) Math.sqrt(teeth.get(i).area());
      area += teeth.get(i).area();
    }
    double scale =
        LengthUnit.rankByPlausibility(Math.sqrt(area / teeth.size()), TYPICAL_CROWN_SIZE_MM)
            .getFirst()
            .getMillimetres();
    PrincipalAxes plane = PrincipalAxes.of(centres, weights);

    // The crowns' normals add up to the occlusal direction, and they point away from the crowns'
    // centres unless the mesh is inside out.
    Mesh mesh = labels.scan().mesh();
    Vec3[] centresByFdi = new Vec3[Fdi.LIMIT];
    teeth.forEach(tooth -> centresByFdi[tooth.fdi()] = tooth.centre());
    Vec3 occlusal = Vec3.ZERO;
    double windingScore = 0;
    for (int face = 0; face < mesh.faceCount(); face++) {
      Vec3 centre = centresByFdi[labels.faces()[face]];
      if (centre != null) {
        Vec3 normal = mesh.areaVector(face);
        occlusal = occlusal.plus(normal);
        windingScore += normal.dot(mesh.corner(face, 0).minus(centre));
      }
    }
    Vec3 up = occlusal.times(windingScore < 0 ? -1 : 1).unit();
    Vec3 planeNormal = plane.axes().getLast();
    if (up.length() == 0 || plane.standardDeviations().get(1) * scale > MIN_SPREAD_MM) {
      up = planeNormal.times(planeNormal.dot(up) < 0 ? -1 : 1);
    }
    Vec3 initialForward = Math.abs(up.y()) < 0.7 ? Vec3.Y : Vec3.X;
    Pose planePose = Pose.of(plane.centroid(), initialForward, up, scale);
    return labels
        .scan()
        .withOrientation(
            planePose.andThen(fitInPlanePose(labels, planePose, weights)),
            labels.jaw(),
            windingScore < 0);
  }

  /**
   * The rotation about z and the translation that best align the tooth centres with their expected
   * locations.
   */
  private static Pose fitInPlanePose(ToothLabels labels, Pose planePose, float[] weights) {
    Vec3 x = Vec3.ZERO;
    Vec3 y = Vec3.ZERO;
    Vec3 expectedMean = Vec3.ZERO;
    double totalWeight = 0;
    for (int i = 0; i < weights.length; i++) {
      Tooth tooth = labels.teeth().get(i);
      Vec3 expected =
          ArchCurve.getPointAt(
              ArchCurve.getExpectedArcLength(labels.jaw(), Fdi.position(tooth.fdi())));
      Vec3 centre = planePose.apply(tooth.centre()).times(weights[i]);
      x = x.plus(centre.times(expected.x()));
      y = y.plus(centre.times(expected.y()));
      expectedMean = expectedMean.plus(expected.times(weights[i]));
      totalWeight += weights[i];
    }
    // Labels with left and right swapped fit a mirrored arch, with the same anterior direction.
    Vec3 forward = y.plus(Vec3.Z.cross(x).times(x.cross(y).z() < -0.1 * x.dot(x) ? -1 : 1));
    Pose rotation = Pose.of(Vec3.ZERO, forward.length() < 1e-6 ? Vec3.Y : forward, Vec3.Z, 1);
    return new Pose(
        rotation.rotateInverse(expectedMean.times(-1 / totalWeight)), rotation.y(), Vec3.Z, 1);
  }
}
