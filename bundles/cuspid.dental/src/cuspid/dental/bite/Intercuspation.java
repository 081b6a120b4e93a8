package cuspid.dental.bite;

import cuspid.data.Bite;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.geometry.TriangleBvh;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * How closely two jaws fit. One patient's teeth reach contact together, in many places, whereas
 * unrelated jaws collide at a few cusps.
 *
 * @param gap the signed distance in millimetres at the closest contact; negative for
 *     interpenetration, and infinite beyond the search radius
 * @param contactArea the lower jaw's area in mm² that is at most 0.5 mm further from the upper jaw
 *     than {@code gap}. It hardly depends on a vertical error of the bite registration
 * @param bilateral whether the posterior teeth of both sides are part of that area
 */
public record Intercuspation(double gap, double contactArea, boolean bilateral) {
  /** A scanner's bite registration leaves gaps of up to about 0.2 mm. */
  private static final double MAX_GAP_MM = 0.35;

  /** Teeth intrude under load, so the scans of a true pair overlap by some tenths. */
  private static final double MAX_PENETRATION_MM = 0.7;

  /** The penetration that mesh noise explains, however small the contact area. */
  private static final double NOISE_MM = 0.15;

  private static final double CONTACT_BAND_MM = 0.5;

  /** About the contact area of two pairs of molars. */
  private static final double MIN_CONTACT_AREA_MM2 = 25;

  /** About the contact area of one pair of molars. */
  private static final double MIN_UNILATERAL_AREA_MM2 = 18;

  /** A triangle lies inside a cusp of radius 2 mm by this many millimetres per mm² of its area. */
  private static final double CHORD_ERROR_PER_MM2 = 0.2;

  private static final double MAX_CHORD_ERROR_MM = 0.25;

  /** Spikes and bubbles of a scan cover less than this. */
  private static final double ARTEFACT_AREA_MM2 = 1;

  private static final double SEARCH_RADIUS_MM = 2;
  private static final double MAX_HEIGHT_MM = 10;
  private static final double CROWN_MAX_HEIGHT_MM = 4;
  private static final double CROWN_MIN_Y_MM = -15;

  /** The incisors and canines are nearer than this to the midsagittal plane. */
  private static final double POSTERIOR_MIN_X_MM = 12;

  /** Behind a boundary of the mesh, the offset of a point is oblique to the face normal. */
  private static final double MIN_INSIDE_COSINE = 0.9;

  /** {@code chordError} is the part of a positive distance that the triangulation explains. */
  private record DistanceSample(double distance, double chordError, double area, double x) {}

  public static Intercuspation measureBite(Bite bite) {
    List<DistanceSample> samples = sampleDistances(bite);
    DistanceSample closest = findClosestSample(samples);
    List<DistanceSample> contacts =
        samples.stream()
            .filter(sample -> sample.distance <= closest.distance + CONTACT_BAND_MM)
            .toList();
    return new Intercuspation(
        closest.distance - closest.chordError,
        contacts.stream().mapToDouble(DistanceSample::area).sum(),
        hasSideContact(contacts, 1) && hasSideContact(contacts, -1));
  }

  /** Returns why the jaws are not one patient's in occlusion; empty if they can be. */
  public Optional<String> findMismatch() {
    if (gap > MAX_GAP_MM) {
      return formatReason(
          "they touch nowhere (the gap is %.1f mm or more)", Math.min(gap, SEARCH_RADIUS_MM));
    }
    if (gap < -MAX_PENETRATION_MM) {
      return formatReason("their teeth penetrate each other by %.1f mm", -gap);
    }
    if (contactArea < MIN_CONTACT_AREA_MM2 && gap < -NOISE_MM) {
      return formatReason(
          "a few cusps penetrate each other by %.1f mm, and the other teeth are apart", -gap);
    }
    return contactArea < MIN_UNILATERAL_AREA_MM2 && !bilateral
        ? formatReason("they touch on only %.0f mm², and not on both sides", contactArea)
        : Optional.empty();
  }

  private static Optional<String> formatReason(String format, double value) {
    return Optional.of(String.format(Locale.ROOT, format, value));
  }

  private static DistanceSample findClosestSample(List<DistanceSample> sortedSamples) {
    double cumulativeArea = 0;
    for (DistanceSample sample : sortedSamples) {
      cumulativeArea += sample.area;
      if (cumulativeArea >= ARTEFACT_AREA_MM2) {
        return sample;
      }
    }
    return new DistanceSample(Double.POSITIVE_INFINITY, 0, 0, 0);
  }

  private static boolean hasSideContact(List<DistanceSample> contacts, int side) {
    return contacts.stream()
            .filter(sample -> side * sample.x > POSTERIOR_MIN_X_MM)
            .mapToDouble(DistanceSample::area)
            .sum()
        >= ARTEFACT_AREA_MM2;
  }

  /** The signed distances from the lower jaw's faces to the upper jaw, in ascending order. */
  private static List<DistanceSample> sampleDistances(Bite bite) {
    Mesh upper = bite.getMesh(Jaw.UPPER).collapseFaces(bite.upper().debris());
    Mesh lower = bite.getMesh(Jaw.LOWER).collapseFaces(bite.lower().debris());
    int[] lowerFaces = findOcclusalFaces(lower);
    float[] allCentres = lower.faceCentres();
    float[] centres = new float[3 * lowerFaces.length];
    for (int i = 0; i < lowerFaces.length; i++) {
      Vec3.at(allCentres, lowerFaces[i]).writeTo(centres, i);
    }
    TriangleBvh.NearestFaces nearest =
        TriangleBvh.of(upper, findOcclusalFaces(upper)).findNearestFaces(centres, SEARCH_RADIUS_MM);
    IntPredicate isUpperCrown = createCrownPredicate(bite, Jaw.UPPER, upper);
    IntPredicate isLowerCrown = createCrownPredicate(bite, Jaw.LOWER, lower);
    List<DistanceSample> samples = new ArrayList<>();
    for (int i = 0; i < lowerFaces.length; i++) {
      int upperFace = nearest.faces()[i];
      if (upperFace == TriangleBvh.NONE) {
        continue;
      }
      Vec3 centre = Vec3.at(centres, i);
      Vec3 upperNormal = upper.areaVector(upperFace).unit();
      Vec3 lowerAreaVector = lower.areaVector(lowerFaces[i]);
      double distance = nearest.distances()[i];
      double height = centre.minus(upper.corner(upperFace, 0)).dot(upperNormal);
      boolean areCrowns = isUpperCrown.test(upperFace) && isLowerCrown.test(lowerFaces[i]);
      double area = lowerAreaVector.length() / 2;
      // Soft tissue is compressed in occlusion, so its scans intersect in a true pair too.
      if (height >= -distance / 2 && (areCrowns || centre.y() > BiteAssembler.POSTERIOR_LIMIT_Y)) {
        double chordError = CHORD_ERROR_PER_MM2 * (area + upper.areaVector(upperFace).length() / 2);
        samples.add(
            new DistanceSample(
                distance,
                Math.min(distance, Math.min(chordError, MAX_CHORD_ERROR_MM)),
                area,
                centre.x()));
      } else if (areCrowns
          && height <= -MIN_INSIDE_COSINE * distance
          && upperNormal.dot(lowerAreaVector) < 0) {
        samples.add(new DistanceSample(-distance, 0, area, centre.x()));
      }
    }
    samples.sort(Comparator.comparingDouble(DistanceSample::distance));
    return samples;
  }

  /** Without labels, crowns are the faces near the occlusal plane, up to the first molars. */
  private static IntPredicate createCrownPredicate(Bite bite, Jaw jaw, Mesh mesh) {
    return bite.findLabels(jaw)
        .map(ToothLabels::faces)
        .<IntPredicate>map(labels -> face -> labels[face] != Fdi.GINGIVA)
        .orElse(face ->
            mesh.corner(face, 0).y() > CROWN_MIN_Y_MM
                && Math.abs(mesh.corner(face, 0).z()) < CROWN_MAX_HEIGHT_MM);
  }

  private static int[] findOcclusalFaces(Mesh mesh) {
    return IntStream.range(0, mesh.faceCount())
        .filter(face -> Math.abs(mesh.corner(face, 0).z()) < MAX_HEIGHT_MM)
        .filter(face -> mesh.areaVector(face).length() > 0)
        .toArray();
  }
}
