package cuspid.occlusion;

import cuspid.data.BiteTrait;
import cuspid.dental.bite.LinearMeasurement;
import cuspid.dental.bite.OcclusionClassifier;
import cuspid.dental.bite.StudyModelAnalysis;
import cuspid.dental.bite.StudyModelAnalysis.BiteDistance;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** The measurement error in millimetres that would change each class. */
final class ClassMargins {
  private ClassMargins() {}

  /** The traits whose margin is below {@code maxMargin}, with their margins. */
  static Map<BiteTrait, Double> findBorderline(
      double maxMargin,
      StudyModelAnalysis studyModel,
      OcclusionClassifier.ClassThresholds thresholds) {
    Map<BiteTrait, Double> margins = new EnumMap<>(BiteTrait.class);
    for (BiteTrait trait : BiteTrait.values()) {
      Optional<Double> margin =
          switch (trait) {
            case RIGHT ->
                computeThresholdMargin(
                    studyModel.getMillimetres(BiteDistance.MOLAR_RIGHT), thresholds.molar());
            case LEFT ->
                computeThresholdMargin(
                    studyModel.getMillimetres(BiteDistance.MOLAR_LEFT), thresholds.molar());
            case ANTERIOR ->
                studyModel
                    .getMillimetres(BiteDistance.OVERJET)
                    .flatMap(mm -> computeAnteriorMargin(mm, studyModel));
            case TRANSVERSE -> computeTransverseMargin(studyModel);
            case MIDLINE ->
                computeThresholdMargin(
                    studyModel.getMillimetres(BiteDistance.MIDLINE), thresholds.midline());
          };
      margin.filter(mm -> mm < maxMargin).ifPresent(mm -> margins.put(trait, mm));
    }
    return margins;
  }

  private static Optional<Double> computeThresholdMargin(
      Optional<Double> measurement, double threshold) {
    return measurement.map(mm -> Math.abs(Math.abs(mm) - threshold));
  }

  private static Optional<Double> computeAnteriorMargin(
      double overjet, StudyModelAnalysis studyModel) {
    if (overjet < 0) {
      return Optional.of(-overjet);
    }
    Double crownHeight = studyModel.lowerCrownHeight();
    if (crownHeight == null) {
      return Optional.empty();
    }
    double deepBiteThreshold = OcclusionClassifier.DEEP_BITE_FRACTION * crownHeight;
    return studyModel
        .getMillimetres(BiteDistance.OVERBITE)
        .map(mm -> Math.min(overjet, Math.min(Math.abs(mm), Math.abs(mm - deepBiteThreshold))));
  }

  /**
   * The most lingual tooth determines a crossbite; without one, the most buccal determines a
   * scissor bite.
   */
  private static Optional<Double> computeTransverseMargin(StudyModelAnalysis studyModel) {
    double maxLingualOverjet =
        studyModel.lingualCusps().values().stream()
            .mapToDouble(LinearMeasurement::getMillimetres)
            .max()
            .orElse(Double.POSITIVE_INFINITY);
    return studyModel.buccalCusps().values().stream()
        .map(LinearMeasurement::getMillimetres)
        .min(Double::compare)
        .map(minBuccalOverjet ->
            minBuccalOverjet < 0
                ? -minBuccalOverjet
                : Math.min(minBuccalOverjet, Math.abs(maxLingualOverjet)));
  }
}
