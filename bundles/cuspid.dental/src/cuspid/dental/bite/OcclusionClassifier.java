package cuspid.dental.bite;

import cuspid.data.BiteClasses;
import cuspid.data.BiteClasses.Angle;
import cuspid.data.BiteClasses.Anterior;
import cuspid.data.BiteClasses.Midline;
import cuspid.data.BiteClasses.Transverse;
import cuspid.data.BiteMeasures;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Pose;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Measures and classifies a bite from its landmarks, in any pose. */
public final class OcclusionClassifier {
  /**
   * Class thresholds in millimetres. Neither is standardised.
   *
   * @param molar a larger molar offset is Class II or III
   * @param midline the minimum offset of a deviated midline
   */
  public record ClassThresholds(double molar, double midline) {
    public static final ClassThresholds DEFAULT = new ClassThresholds(2, 2);
  }

  /** An overbite that covers more than this fraction of the lower crowns is a deep bite. */
  public static final double DEEP_BITE_FRACTION = 1.0 / 3;

  private OcclusionClassifier() {}

  public static BiteMeasures measureBite(Landmarks landmarks, ClassThresholds thresholds) {
    return measureBite(landmarks, OcclusalFrame.of(landmarks), thresholds);
  }

  /**
   * The upper incisors whose edges are lingual to the lower line of occlusion. This is measured
   * normal to the arch, not sagittally, since the arch already curves at the lateral incisor.
   */
  public static List<Integer> findIncisorsInCrossbite(Landmarks landmarks) {
    var segments =
        new BuccalSegments(new OcclusalFrameLandmarks(landmarks, OcclusalFrame.of(landmarks)));
    return List.of(12, 11, 21, 22).stream()
        .filter(fdi ->
            segments
                .measureBuccalOverjet(fdi, Landmark.INCISAL_EDGE)
                .filter(s -> s.getMillimetres() < 0)
                .isPresent())
        .toList();
  }

  /** Measures in a given frame, with the axes of {@link OcclusalFrame#of}. */
  public static BiteMeasures measureBite(
      Landmarks landmarks, Pose frame, ClassThresholds thresholds) {
    OcclusalFrameLandmarks arches = new OcclusalFrameLandmarks(landmarks, frame);
    IncisorRelationship incisors = new IncisorRelationship(arches);
    BuccalSegments segments = new BuccalSegments(arches);
    ContactPointDisplacements contacts = new ContactPointDisplacements(arches);
    List<String> notes = new ArrayList<>();
    var overjet =
        addNoteIfMissing(incisors.computeOverjet(), "overjet needs an incisor in each jaw", notes);
    var overbite =
        addNoteIfMissing(
            incisors.computeOverbite(), "overbite needs 11 or 21, and a lower incisor", notes);
    var midline =
        addNoteIfMissing(
            incisors.computeMidlineDeviation(), "the midline needs 11, 21, 31 and 41", notes);
    var rightMolarOffset =
        addNoteIfMissing(
            segments.measureMolarOffset(16, 46).map(LinearMeasurement::getMillimetres),
            "the right class needs 16 and 46",
            notes);
    var leftMolarOffset =
        addNoteIfMissing(
            segments.measureMolarOffset(26, 36).map(LinearMeasurement::getMillimetres),
            "the left class needs 26 and 36",
            notes);
    var littleIndex =
        addNoteIfMissing(contacts.computeLittleIndex(), "Little's index needs 33 to 43", notes);
    var maxDisplacement =
        addNoteIfMissing(
            contacts.computeMaxDisplacement(), "displacement needs neighbouring teeth", notes);
    List<Integer> teethWithAntagonist = segments.findTeethWithAntagonist();
    List<Integer> crossbiteTeeth =
        teethWithAntagonist.stream().filter(segments::isInCrossbite).toList();
    List<Integer> scissorBiteTeeth =
        teethWithAntagonist.stream().filter(segments::isInScissorBite).toList();
    var transverse =
        addNoteIfMissing(
            teethWithAntagonist.isEmpty()
                ? Optional.empty()
                : Optional.of(classifyTransverse(crossbiteTeeth, scissorBiteTeeth)),
            "the transverse class needs a canine or a back tooth with an antagonist",
            notes);
    BiteClasses classes =
        new BiteClasses(
            rightMolarOffset.map(offset -> classifyAngle(offset, thresholds)).orElse(null),
            leftMolarOffset.map(offset -> classifyAngle(offset, thresholds)).orElse(null),
            overjet.flatMap(value -> classifyAnterior(value, incisors)).orElse(null),
            transverse.orElse(null),
            midline
                .map(mm ->
                    Math.abs(mm) >= thresholds.midline() ? Midline.DEVIATED : Midline.CENTERED)
                .orElse(null));
    return new BiteMeasures(
        overjet.orElse(null),
        overbite.orElse(null),
        midline.orElse(null),
        rightMolarOffset.orElse(null),
        leftMolarOffset.orElse(null),
        crossbiteTeeth,
        scissorBiteTeeth,
        littleIndex.orElse(null),
        maxDisplacement.orElse(null),
        classes,
        List.copyOf(notes));
  }

  private static <T> Optional<T> addNoteIfMissing(
      Optional<T> measurement, String reason, List<String> notes) {
    if (measurement.isEmpty()) {
      notes.add(reason);
    }
    return measurement;
  }

  /** The class of a molar or canine offset. */
  public static Angle classifyAngle(double offset, ClassThresholds thresholds) {
    if (Math.abs(offset) <= thresholds.molar()) {
      return Angle.I;
    }
    return offset > 0 ? Angle.II : Angle.III;
  }

  private static Transverse classifyTransverse(
      List<Integer> crossbiteTeeth, List<Integer> scissorBiteTeeth) {
    if (!crossbiteTeeth.isEmpty()) {
      return Transverse.CROSS;
    }
    return scissorBiteTeeth.isEmpty() ? Transverse.NORMAL : Transverse.SCISSOR;
  }

  private static Optional<Anterior> classifyAnterior(double overjet, IncisorRelationship incisors) {
    if (overjet < 0) {
      return Optional.of(Anterior.INVERTED);
    }
    return incisors
        .computeOverbite()
        .flatMap(overbite ->
            incisors
                .computeLowerCrownHeight()
                .map(crownHeight -> classifyOverbite(overbite / crownHeight)));
  }

  private static Anterior classifyOverbite(double overlapFraction) {
    if (overlapFraction <= 0) {
      return Anterior.OPEN;
    }
    return overlapFraction > DEEP_BITE_FRACTION ? Anterior.DEEP : Anterior.NORMAL;
  }
}
