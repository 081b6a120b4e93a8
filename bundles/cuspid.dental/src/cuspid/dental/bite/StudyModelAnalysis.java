package cuspid.dental.bite;

import cuspid.data.BiteMeasures;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A complete study model analysis: the measurements that determine the classes, the supplementary
 * ones, and the endpoints of each. Unavailable measurements are absent.
 *
 * @param frame the transform from landmark coordinates to the occlusal frame
 * @param widths each tooth's mesiodistal width
 * @param buccalCusps the buccal overjet of each upper canine's or posterior tooth's buccal cusp;
 *     negative in crossbite
 * @param lingualCusps the same for its lingual cusp; positive in scissor bite
 * @param littleDisplacements the five contact point displacements of Little's irregularity index
 */
public record StudyModelAnalysis(
    Pose frame,
    BiteMeasures measures,
    Map<BiteDistance, LinearMeasurement> distances,
    Map<Integer, LinearMeasurement> widths,
    Map<Integer, LinearMeasurement> buccalCusps,
    Map<Integer, LinearMeasurement> lingualCusps,
    List<LinearMeasurement> littleDisplacements,
    @Nullable Double lowerCrownHeight) {

  /**
   * The distances measured once per bite. Arch widths are between cusp tips or mesiobuccal cusps.
   */
  public enum BiteDistance {
    OVERJET("Overjet", ""),
    OVERBITE("Overbite", ""),
    MIDLINE("Midline", ""),
    MOLAR_RIGHT("Right molar offset", ""),
    MOLAR_LEFT("Left molar offset", ""),
    CANINE_RIGHT("Right canine offset", "13 and 43"),
    CANINE_LEFT("Left canine offset", "23 and 33"),
    UPPER_INTERCANINE("Upper intercanine width", "13 and 23"),
    LOWER_INTERCANINE("Lower intercanine width", "33 and 43"),
    UPPER_INTERMOLAR("Upper intermolar width", "16 and 26"),
    LOWER_INTERMOLAR("Lower intermolar width", "36 and 46");

    private final String title;

    /** Empty if the bite measures have their own note for this distance. */
    private final String requiredTeeth;

    BiteDistance(String title, String requiredTeeth) {
      this.title = title;
      this.requiredTeeth = requiredTeeth;
    }

    public String getTitle() {
      return title;
    }
  }

  /**
   * Bolton's two ratios, with the mean and standard deviation of his sample of excellent
   * occlusions.
   */
  public enum BoltonRatio {
    ANTERIOR(3, 77.2, 1.65),
    OVERALL(6, 91.3, 1.91);

    private final int lastToothType;
    private final double mean;
    private final double standardDeviation;

    BoltonRatio(int lastToothType, double mean, double standardDeviation) {
      this.lastToothType = lastToothType;
      this.mean = mean;
      this.standardDeviation = standardDeviation;
    }

    public String getTitle() {
      return "Bolton's " + name().toLowerCase(Locale.ROOT) + " ratio";
    }

    public String formatNorm() {
      return mean + " (SD " + standardDeviation + ")";
    }
  }

  public static StudyModelAnalysis of(
      Landmarks landmarks, OcclusionClassifier.ClassThresholds thresholds) {
    Pose frame = OcclusalFrame.of(landmarks);
    OcclusalFrameLandmarks arches = new OcclusalFrameLandmarks(landmarks, frame);
    IncisorRelationship incisors = new IncisorRelationship(arches);
    BuccalSegments segments = new BuccalSegments(arches);
    Map<BiteDistance, LinearMeasurement> distances = new EnumMap<>(BiteDistance.class);
    for (BiteDistance distance : BiteDistance.values()) {
      measureDistance(distance, arches, incisors, segments)
          .ifPresent(measurement -> distances.put(distance, measurement));
    }
    Map<Integer, LinearMeasurement> widths = new TreeMap<>();
    for (Landmarks.Crown tooth : landmarks.teeth()) {
      int fdi = tooth.fdi();
      measureBetween(
              arches.findLandmark(fdi, Landmark.MESIAL_CONTACT),
              arches.findLandmark(fdi, Landmark.DISTAL_CONTACT))
          .ifPresent(measurement -> widths.put(fdi, measurement));
    }
    Map<Integer, LinearMeasurement> buccal = new TreeMap<>();
    Map<Integer, LinearMeasurement> lingual = new TreeMap<>();
    for (int fdi : segments.findTeethWithAntagonist()) {
      segments
          .measureBuccalOverjet(fdi, Landmark.BUCCAL_CUSP)
          .ifPresent(measurement -> buccal.put(fdi, measurement));
      segments
          .measureBuccalOverjet(fdi, Landmark.LINGUAL_CUSP)
          .ifPresent(measurement -> lingual.put(fdi, measurement));
    }
    return new StudyModelAnalysis(
        frame,
        OcclusionClassifier.measureBite(landmarks, frame, thresholds),
        distances,
        widths,
        buccal,
        lingual,
        new ContactPointDisplacements(arches).measureLittleDisplacements(),
        incisors.computeLowerCrownHeight().orElse(null));
  }

  public Optional<Double> getMillimetres(BiteDistance distance) {
    return Optional.ofNullable(distances.get(distance)).map(LinearMeasurement::getMillimetres);
  }

  /** The reasons why measurements are unavailable. */
  public List<String> getNotes() {
    List<String> notes = new ArrayList<>(measures.notes());
    for (BiteDistance distance : BiteDistance.values()) {
      if (!distances.containsKey(distance) && !distance.requiredTeeth.isEmpty()) {
        notes.add(
            "the " + distance.title.toLowerCase(Locale.ROOT) + " needs " + distance.requiredTeeth);
      }
    }
    for (BoltonRatio ratio : BoltonRatio.values()) {
      if (computeBoltonRatio(ratio).isEmpty()) {
        notes.add(
            ratio.getTitle() + " needs teeth 1 to " + ratio.lastToothType + " in every quadrant");
      }
    }
    return notes;
  }

  /** The lower teeth's summed widths over the upper's, in per cent. */
  public Optional<Double> computeBoltonRatio(BoltonRatio ratio) {
    double[] sums = new double[Jaw.values().length];
    for (int quadrant = 10; quadrant <= 40; quadrant += 10) {
      for (int fdi = quadrant + 1; fdi <= quadrant + ratio.lastToothType; fdi++) {
        LinearMeasurement width = widths.get(fdi);
        if (width == null) {
          return Optional.empty();
        }
        sums[Fdi.jaw(fdi).ordinal()] += width.getMillimetres();
      }
    }
    return Optional.of(100 * sums[Jaw.LOWER.ordinal()] / sums[Jaw.UPPER.ordinal()]);
  }

  private static Optional<LinearMeasurement> measureDistance(
      BiteDistance distance,
      OcclusalFrameLandmarks arches,
      IncisorRelationship incisors,
      BuccalSegments segments) {
    return switch (distance) {
      case OVERJET ->
          measureFrom(
              incisors.findMostProminentEdge(), Vec3.Y.times(-1), incisors.computeOverjet());
      case OVERBITE ->
          measureFrom(
              arches
                  .findLandmark(11, Landmark.INCISAL_EDGE)
                  .or(() -> arches.findLandmark(21, Landmark.INCISAL_EDGE))
                  .flatMap(e ->
                      incisors
                          .averageOverCentralIncisors(Vec3::z)
                          .map(z -> new Vec3(e.x(), e.y(), z))),
              Vec3.Z,
              incisors.computeOverbite());
      case MIDLINE ->
          measureFrom(
              measureBetween(
                      arches.findLandmark(11, Landmark.MESIAL_CONTACT),
                      arches.findLandmark(21, Landmark.MESIAL_CONTACT))
                  .map(gap -> gap.from().plus(gap.to()).times(0.5)),
              Vec3.X,
              incisors.computeMidlineDeviation());
      case MOLAR_RIGHT -> segments.measureMolarOffset(16, 46);
      case MOLAR_LEFT -> segments.measureMolarOffset(26, 36);
      case CANINE_RIGHT -> segments.measureCanineOffset(13, 43);
      case CANINE_LEFT -> segments.measureCanineOffset(23, 33);
      case UPPER_INTERCANINE -> measureArchWidth(arches, 13);
      case LOWER_INTERCANINE -> measureArchWidth(arches, 43);
      case UPPER_INTERMOLAR -> measureArchWidth(arches, 16);
      case LOWER_INTERMOLAR -> measureArchWidth(arches, 46);
    };
  }

  private static Optional<LinearMeasurement> measureArchWidth(
      OcclusalFrameLandmarks arches, int fdi) {
    return measureBetween(
        arches.findLandmark(fdi, Landmark.BUCCAL_CUSP),
        arches.findLandmark(Fdi.getContralateral(fdi), Landmark.BUCCAL_CUSP));
  }

  private static Optional<LinearMeasurement> measureBetween(
      Optional<Vec3> from, Optional<Vec3> to) {
    return from.flatMap(start -> to.map(end -> LinearMeasurement.betweenPoints(start, end)));
  }

  private static Optional<LinearMeasurement> measureFrom(
      Optional<Vec3> from, Vec3 direction, Optional<Double> mm) {
    return from.flatMap(origin ->
        mm.map(length ->
            LinearMeasurement.alongDirection(
                direction, origin, origin.plus(direction.times(length)))));
  }
}
