package cuspid.simulate.anatomy;

import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A tooth posed in the mouth's frame. Its axes are left-handed in two quadrants, which mirrors its
 * geometry.
 *
 * @param origin the centre of the crown
 * @param axis the long axis, pointing occlusally
 */
public record PlacedTooth(
    ToothGeometry geometry, Vec3 origin, Vec3 mesial, Vec3 buccal, Vec3 axis) {
  /** Clearances are clamped to this value. */
  static final double MAX_CLEARANCE_MM = 3;

  public int getFdi() {
    return geometry.fdi();
  }

  public Vec3 toWorld(Vec3 local) {
    return new Vec3(
        origin.x() + local.x() * mesial.x() + local.y() * buccal.x() + local.z() * axis.x(),
        origin.y() + local.x() * mesial.y() + local.y() * buccal.y() + local.z() * axis.y(),
        origin.z() + local.x() * mesial.z() + local.y() * buccal.z() + local.z() * axis.z());
  }

  public Vec3 toLocal(Vec3 point) {
    return rotateToLocal(point.minus(origin));
  }

  public Vec3 rotateToLocal(Vec3 direction) {
    return new Vec3(direction.dot(mesial), direction.dot(buccal), direction.dot(axis));
  }

  /** The signed distance from this tooth of a point in the mouth's frame. */
  public double computeSignedDistance(double x, double y, double z) {
    double a = x - origin.x();
    double b = y - origin.y();
    double c = z - origin.z();
    return geometry.computeSignedDistance(
        a * mesial.x() + b * mesial.y() + c * mesial.z(),
        a * buccal.x() + b * buccal.y() + c * buccal.z(),
        a * axis.x() + b * axis.y() + c * axis.z());
  }

  public Vec3 getLandmark(Landmark landmark) {
    return toWorld(geometry.getLandmark(landmark));
  }

  public List<Vec3> getGingivalMargin() {
    return geometry.crown().getGingivalMargin().stream().map(this::toWorld).toList();
  }

  Landmarks.Crown getLandmarks() {
    Map<Landmark, Vec3> points = new TreeMap<>();
    geometry.landmarks().forEach((landmark, point) -> points.put(landmark, toWorld(point)));
    return new Landmarks.Crown(getFdi(), points);
  }

  /** This tooth in the frame that {@code pose} maps to the mouth's frame. */
  public PlacedTooth applyInversePose(Pose pose) {
    return new PlacedTooth(
        geometry,
        pose.applyInverse(origin),
        pose.rotateInverse(mesial),
        pose.rotateInverse(buccal),
        pose.rotateInverse(axis));
  }

  PlacedTooth translateBy(Vec3 offset) {
    return new PlacedTooth(geometry, origin.plus(offset), mesial, buccal, axis);
  }

  /**
   * The minimum distance from this crown's sample points to another crown; negative if they
   * overlap.
   */
  double computeClearance(PlacedTooth other) {
    Vec3 otherOrigin = toLocal(other.origin);
    if (otherOrigin.length() > 17) {
      return MAX_CLEARANCE_MM;
    }
    Vec3 shift = other.toLocal(origin);
    Vec3 x = other.rotateToLocal(mesial);
    Vec3 y = other.rotateToLocal(buccal);
    Vec3 z = other.rotateToLocal(axis);
    Vec3 searchExtents =
        other
            .geometry
            .crown()
            .getHalfExtents()
            .times(1.3)
            .plus(new Vec3(MAX_CLEARANCE_MM, MAX_CLEARANCE_MM, MAX_CLEARANCE_MM));
    float[] samplePoints = geometry.samplePoints();
    double minDistance = MAX_CLEARANCE_MM;
    for (int i = 0; i < samplePoints.length; i += 3) {
      double a = samplePoints[i];
      double b = samplePoints[i + 1];
      double c = samplePoints[i + 2];
      double u = shift.x() + a * x.x() + b * y.x() + c * z.x();
      if (Math.abs(u) < searchExtents.x() - MAX_CLEARANCE_MM + minDistance) {
        double w = shift.z() + a * x.z() + b * y.z() + c * z.z();
        if (Math.abs(w) < searchExtents.z() - MAX_CLEARANCE_MM + minDistance) {
          double v = shift.y() + a * x.y() + b * y.y() + c * z.y();
          minDistance =
              Math.min(minDistance, other.geometry.crown().computeSignedDistance(u, v, w));
        }
      }
    }
    return minDistance;
  }
}
