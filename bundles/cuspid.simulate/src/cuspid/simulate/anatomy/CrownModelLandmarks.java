package cuspid.simulate.anatomy;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Vec3;
import cuspid.simulate.crowns.CrownKind;
import cuspid.simulate.crowns.CrownSurface;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/**
 * Locates the landmarks on a model crown. All crowns of a kind are aligned, so each landmark has a
 * fixed search region.
 */
final class CrownModelLandmarks {
  private static final double ELEVATION_STEP = 0.03;

  private final CrownSurface crown;
  private final Vec3 occlusal;
  private final List<Vec3> surface;

  /** Contacts lie within this distance of the midplane between the buccal and lingual surfaces. */
  private final double contactBandHalfWidth;

  private CrownModelLandmarks(CrownSurface crown, CrownKind kind) {
    this.crown = crown;
    occlusal = kind.getToothType() <= 3 ? Vec3.Z : kind.getOcclusalNormal();
    surface = crown.sampleSurface(1);
    contactBandHalfWidth = crown.getHalfExtents().y() * (kind.getToothType() >= 6 ? 0.2 : 1);
  }

  static Map<Landmark, Vec3> findLandmarks(int fdi, CrownSurface crown) {
    CrownModelLandmarks finder = new CrownModelLandmarks(crown, CrownKind.of(fdi));
    Map<Landmark, Vec3> points = new TreeMap<>();
    points.put(Landmark.MESIAL_CONTACT, finder.findContactPoint(1));
    points.put(Landmark.DISTAL_CONTACT, finder.findContactPoint(-1));
    int type = Fdi.type(fdi);
    Vec3 tip =
        switch (type) {
          case 1, 2 -> findMaximum(finder.sampleProfile(), Vec3::z);
          case 3 -> findMaximum(finder.surface, p -> p.z() - 0.04 * p.x() * p.x());
          case 4, 5 -> finder.findCusp(-0.5, 0.5, 1);
          default -> finder.findCusp(0.2, 0.85, 1);
        };
    points.put(type <= 2 ? Landmark.INCISAL_EDGE : Landmark.BUCCAL_CUSP, tip);
    if (type >= 4) {
      points.put(Landmark.LINGUAL_CUSP, finder.findCusp(type >= 6 ? -0.1 : -0.5, 0.8, -1));
    }
    if (type >= 6) {
      // A lower first molar has a third buccal cusp distal to this one.
      Vec3 distal =
          finder.findCusp(type == 6 && Fdi.jaw(fdi) == Jaw.LOWER ? -0.45 : -0.75, -0.1, 1);
      points.put(Landmark.DISTOBUCCAL_CUSP, distal);
      points.put(Landmark.DISTOLINGUAL_CUSP, finder.findCusp(-0.85, -0.35, -1));
      points.put(Landmark.BUCCAL_GROOVE, finder.findGroove(tip, distal));
    }
    Vec3 margin = crown.getGingivalMargin().get(CrownSurface.MARGIN_POINTS / 4);
    List<Vec3> buccalSurface =
        finder.sampleProfile().stream().filter(p -> p.y() > tip.y()).toList();
    points.put(
        Landmark.BUCCAL_SHOULDER, findMaximum(buccalSurface, p -> -Math.abs(p.z() - tip.z() + 1)));
    points.put(
        Landmark.BUCCAL_CENTRE,
        findMaximum(buccalSurface, p -> -Math.abs(2 * p.z() - tip.z() - margin.z())));
    points.put(Landmark.BUCCAL_MARGIN, margin);
    return points;
  }

  /**
   * The centroid of the most convex proximal region; its single extreme point would be unstable.
   */
  private Vec3 findContactPoint(int side) {
    // An upper molar is a rhomboid, whose corners extend further than its contacts.
    List<Vec3> proximalPoints =
        surface.stream().filter(p -> p.z() > 0 && Math.abs(p.y()) < contactBandHalfWidth).toList();
    double maxExtent = side * findMaximum(proximalPoints, p -> side * p.x()).x();
    Vec3 sum = Vec3.ZERO;
    double totalWeight = 0;
    for (Vec3 point : proximalPoints) {
      double weight = Math.max(0, side * point.x() - maxExtent + 0.25);
      sum = sum.plus(point.times(weight));
      totalWeight += weight;
    }
    Vec3 centroid = sum.times(1 / totalWeight);
    return centroid.minus(
        Vec3.X.times(side * crown.computeSignedDistance(centroid.x(), centroid.y(), centroid.z())));
  }

  /** The highest point between two fractions of the half width, on the buccal or lingual side. */
  private Vec3 findCusp(double minFraction, double maxFraction, int side) {
    Vec3 halfExtents = crown.getHalfExtents();
    return findMaximum(
        surface.stream()
            .filter(
                p -> p.x() > minFraction * halfExtents.x() && p.x() < maxFraction * halfExtents.x())
            .filter(p -> side * p.y() > 0.2 * halfExtents.y())
            .toList(),
        p -> p.dot(occlusal) + 0.2 * side * p.y());
  }

  /** The lowest point of the ridge between two buccal cusps. */
  private Vec3 findGroove(Vec3 mesial, Vec3 distal) {
    ToDoubleFunction<Vec3> prominence = p -> p.dot(occlusal) + 0.7 * p.y();
    List<Vec3> ridge = new ArrayList<>();
    for (int step = 4; step <= 16; step++) {
      Vec3 ridgePoint = mesial.plus(distal.minus(mesial).times(step / 20.0));
      double azimuth =
          Math.atan2(
              ridgePoint.y() / crown.getHalfExtents().y(),
              ridgePoint.x() / crown.getHalfExtents().x());
      ridge.add(findMaximum(sampleMeridian(azimuth), prominence));
    }
    // Measured relative to the line between the cusps, since one of them is more prominent.
    double slope = prominence.applyAsDouble(mesial.minus(distal)) / (mesial.x() - distal.x());
    return findMaximum(ridge, p -> slope * p.x() - prominence.applyAsDouble(p));
  }

  /** The contour of the buccolingual section. */
  private List<Vec3> sampleProfile() {
    List<Vec3> points = new ArrayList<>(sampleMeridian(Math.PI / 2));
    points.addAll(sampleMeridian(-Math.PI / 2));
    return points;
  }

  private List<Vec3> sampleMeridian(double azimuth) {
    List<Vec3> points = new ArrayList<>();
    for (int step = 0; step * ELEVATION_STEP < 2.4; step++) {
      points.add(crown.getSurfacePoint(azimuth, Math.PI / 2 - step * ELEVATION_STEP));
    }
    return points;
  }

  private static Vec3 findMaximum(List<Vec3> points, ToDoubleFunction<Vec3> score) {
    return points.stream().max(Comparator.comparingDouble(score)).orElseThrow();
  }
}
