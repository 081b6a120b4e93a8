package cuspid.simulate.anatomy;

import cuspid.data.Fdi;
import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * A tooth with apical root resorption, in its crown's frame.
 *
 * @param planePoint a point on the plane beyond which the root is resorbed
 * @param planeNormal that plane's normal, pointing away from the crown
 */
public record ResorbedTooth(ToothGeometry geometry, Vec3 planePoint, Vec3 planeNormal) {
  /** The spacing of the rays that sample the apex, and their number in each direction. */
  private static final double RAY_SPACING_MM = 0.15;

  private static final int RAY_GRID_RADIUS = 22;

  /**
   * A tooth's lengths, measured on its exact surface.
   *
   * @param before its diameter when intact
   * @param after its diameter after resorption
   * @param loss the reduction of its extent along the intact diameter's axis
   * @param slant the angle in degrees between the resorption plane and a transverse section
   */
  public record ResorptionLengths(
      int fdi, double before, double after, double loss, double slant) {}

  private record FeretDiameter(double length, Vec3 axis) {}

  public static ResorbedTooth ofIntact(ToothGeometry geometry) {
    return new ResorbedTooth(geometry, new Vec3(0, 0, -100), Vec3.Z.times(-1));
  }

  /**
   * Incisors resorb most, as in orthodontic treatment. A specified {@code incisorLoss} applies to
   * all eight.
   */
  public static ResorbedTooth sampleRandom(
      ToothGeometry geometry, Optional<Double> incisorLoss, RandomGenerator random) {
    double severity = random.nextDouble();
    double loss =
        Fdi.type(geometry.fdi()) <= 2
            ? incisorLoss.orElse(5.5 * severity - 1)
            : 8 * (severity - 0.7);
    double slant = random.nextBoolean() ? 0 : Math.toRadians(random.nextDouble(15, 40));
    double azimuth = random.nextDouble(2 * Math.PI);
    if (loss <= 0) {
      return ofIntact(geometry);
    }
    Vec3 slantDirection = new Vec3(Math.cos(azimuth), Math.sin(azimuth), 0);
    // An oblique plane leaves one side of the root longer than its centre.
    double planeHeight = loss + Math.tan(slant) * Math.min(1, 0.4 * loss);
    return new ResorbedTooth(
        geometry,
        geometry.roots().getLongestApex().plus(Vec3.Z.times(planeHeight)),
        slantDirection.times(Math.sin(slant)).minus(Vec3.Z.times(Math.cos(slant))));
  }

  public double computeSignedDistance(double x, double y, double z) {
    double planeDistance =
        (x - planePoint.x()) * planeNormal.x()
            + (y - planePoint.y()) * planeNormal.y()
            + (z - planePoint.z()) * planeNormal.z();
    return SdfMath.smoothIntersection(geometry.computeSignedDistance(x, y, z), planeDistance, 0.7);
  }

  public ResorptionLengths measureLengths() {
    List<Vec3> crown =
        geometry.crown().sampleSurface(1).stream()
            .filter(p -> p.z() > geometry.getTip().z() - 3)
            .toList();
    ResorbedTooth intactTooth = ofIntact(geometry);
    List<Vec3> intactApicalPoints = intactTooth.sampleApicalSurface();
    List<Vec3> apicalPoints = equals(intactTooth) ? intactApicalPoints : sampleApicalSurface();
    FeretDiameter before = computeDiameter(crown, intactApicalPoints);
    return new ResorptionLengths(
        geometry.fdi(),
        before.length,
        computeDiameter(crown, apicalPoints).length,
        computeMinProjection(apicalPoints, before.axis)
            - computeMinProjection(intactApicalPoints, before.axis),
        Math.toDegrees(Math.acos(-planeNormal.z())));
  }

  /** Samples the surface near the apices by ray marching from the apical side. */
  private List<Vec3> sampleApicalSurface() {
    List<Vec3> points = new ArrayList<>();
    double start = geometry.roots().getLongestApex().z() - 0.1;
    double stop = Math.max(start, planePoint.z()) + 2.5;
    for (RootGeometry.RootTube tube : geometry.roots().tubes()) {
      for (int ray = 0;
          ray < 4 * RAY_GRID_RADIUS * RAY_GRID_RADIUS && tube.apex().z() < stop;
          ray++) {
        int row = ray / (2 * RAY_GRID_RADIUS);
        double x =
            tube.apex().x() + (ray % (2 * RAY_GRID_RADIUS) - RAY_GRID_RADIUS) * RAY_SPACING_MM;
        double y = tube.apex().y() + (row - RAY_GRID_RADIUS) * RAY_SPACING_MM;
        double z = start;
        double gap = computeSignedDistance(x, y, z);
        while (gap > 0.002 && z < stop) {
          z += Math.max(gap, 0.005);
          gap = computeSignedDistance(x, y, z);
        }
        if (z < stop) {
          points.add(new Vec3(x, y, z + Math.min(0, gap)));
        }
      }
    }
    return points;
  }

  private static FeretDiameter computeDiameter(List<Vec3> crown, List<Vec3> apicalPoints) {
    Vec3 longest = Vec3.ZERO;
    double maxSquaredLength = 0;
    for (Vec3 top : crown) {
      for (Vec3 bottom : apicalPoints) {
        Vec3 chord = top.minus(bottom);
        if (chord.dot(chord) > maxSquaredLength) {
          maxSquaredLength = chord.dot(chord);
          longest = top.minus(bottom);
        }
      }
    }
    return new FeretDiameter(longest.length(), longest.unit());
  }

  private static double computeMinProjection(List<Vec3> points, Vec3 axis) {
    return points.stream().mapToDouble(axis::dot).min().orElseThrow();
  }
}
