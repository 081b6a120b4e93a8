package cuspid.dental.bite;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Measures the sagittal and transverse relationships of the canines and posterior teeth. */
final class BuccalSegments {
  /** A cusp further than this along the arch from every lower cusp has no antagonist. */
  private static final double MAX_ANTAGONIST_DISTANCE_MM = 6;

  private final OcclusalFrameLandmarks arches;

  /** The line of occlusion: the lower edges and buccal cusps, from the left to the right. */
  private final List<Vec3> lineOfOcclusion = new ArrayList<>();

  BuccalSegments(OcclusalFrameLandmarks arches) {
    this.arches = arches;
    for (int fdi : arches.getTeeth(Jaw.LOWER)) {
      List<Landmark> tips = OcclusalFrame.BUCCAL_TIPS;
      for (Landmark tip : OcclusalFrame.isRightSide(fdi) ? tips : tips.reversed()) {
        arches.findProjectedLandmark(fdi, tip).ifPresent(lineOfOcclusion::add);
      }
    }
  }

  /**
   * The mesial offset of the upper first molar's cusp from the lower's buccal groove, along the
   * arch.
   */
  Optional<LinearMeasurement> measureMolarOffset(int upperFdi, int lowerFdi) {
    return measureSagittalOffset(upperFdi, lowerFdi, Landmark.BUCCAL_GROOVE, lowerFdi - 2);
  }

  /**
   * The mesial offset of the upper canine's tip from the lower's distal contact, along the arch.
   */
  Optional<LinearMeasurement> measureCanineOffset(int upperFdi, int lowerFdi) {
    return measureSagittalOffset(upperFdi, lowerFdi, Landmark.DISTAL_CONTACT, lowerFdi - 1);
  }

  /**
   * The direction is taken over four teeth from {@code firstFdi} distally, since any one may be
   * rotated.
   */
  private Optional<LinearMeasurement> measureSagittalOffset(
      int upperFdi, int lowerFdi, Landmark lowerLandmark, int firstFdi) {
    List<Integer> segment =
        Stream.of(firstFdi, firstFdi + 1, firstFdi + 2, firstFdi + 3)
            .filter(arches.getTeeth(Jaw.LOWER)::contains)
            .toList();
    Vec3 mesial =
        segment.size() < 2
            ? Vec3.Y
            : arches.computeArchDirection(segment.getLast(), segment.getFirst());
    return arches
        .findLandmark(upperFdi, Landmark.BUCCAL_CUSP)
        .flatMap(cusp ->
            arches
                .findLandmark(lowerFdi, lowerLandmark)
                .map(lowerPoint -> LinearMeasurement.alongDirection(mesial, lowerPoint, cusp)));
  }

  /** The upper canines and posterior teeth that have an antagonist. */
  List<Integer> findTeethWithAntagonist() {
    return arches.getTeeth(Jaw.UPPER).stream()
        .filter(fdi ->
            Fdi.type(fdi) >= 3 && measureBuccalOverjet(fdi, Landmark.BUCCAL_CUSP).isPresent())
        .sorted()
        .toList();
  }

  /** Whether an upper buccal cusp lies lingual to the lower ones. */
  boolean isInCrossbite(int fdi) {
    return measureBuccalOverjet(fdi, Landmark.BUCCAL_CUSP)
        .filter(measurement -> measurement.getMillimetres() < 0)
        .isPresent();
  }

  /** Whether an upper tooth lies wholly buccal: even its lingual cusp is outside the lower ones. */
  boolean isInScissorBite(int fdi) {
    return measureBuccalOverjet(fdi, Landmark.LINGUAL_CUSP)
        .filter(measurement -> measurement.getMillimetres() > 0)
        .isPresent();
  }

  Optional<LinearMeasurement> measureBuccalOverjet(int fdi, Landmark cusp) {
    return arches.findProjectedLandmark(fdi, cusp).flatMap(this::measureBuccalOverjet);
  }

  /** The signed distance from the line of occlusion, positive buccally. */
  private Optional<LinearMeasurement> measureBuccalOverjet(Vec3 point) {
    Optional<LinearMeasurement> nearest = Optional.empty();
    double minDistance = Double.POSITIVE_INFINITY;
    for (int i = 0; i + 1 < lineOfOcclusion.size(); i++) {
      Vec3 segment = lineOfOcclusion.get(i + 1).minus(lineOfOcclusion.get(i));
      Vec3 offset = point.minus(lineOfOcclusion.get(i));
      double projection = offset.dot(segment.unit());
      double distance =
          offset.distance(segment.unit().times(Math.clamp(projection, 0, segment.length())));
      if (distance < minDistance) {
        minDistance = distance;
        // One molar's cusps are too close together to give the arch's direction beyond them.
        Vec3 tangent =
            projection < 0 || projection > segment.length()
                ? lineOfOcclusion
                    .get(Math.min(i + 2, lineOfOcclusion.size() - 1))
                    .minus(lineOfOcclusion.get(Math.max(i - 1, 0)))
                : segment;
        Vec3 closestPoint = segment.unit().times(Math.clamp(projection, 0, segment.length()));
        boolean hasAntagonist =
            Math.min(Math.abs(projection), Math.abs(projection - segment.length()))
                <= MAX_ANTAGONIST_DISTANCE_MM;
        LinearMeasurement overjet =
            LinearMeasurement.alongDirection(
                Vec3.Z.cross(tangent).unit(), lineOfOcclusion.get(i).plus(closestPoint), point);
        nearest = hasAntagonist ? Optional.of(overjet) : Optional.empty();
      }
    }
    return nearest;
  }
}
