package cuspid.evaluate;

import cuspid.data.Block;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Table;
import cuspid.dental.bite.LinearMeasurement;
import cuspid.dental.bite.OcclusionClassifier;
import cuspid.dental.bite.StudyModelAnalysis;
import cuspid.findings.ReportFormat;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Accumulates one candidate's errors per measurement and landmark over the bites. */
final class MeasurementErrors {
  private final String candidateName;
  private final Map<String, ErrorStatistics> errorsByMeasurement = new LinkedHashMap<>();
  private final Map<Landmark, ErrorStatistics> errorsByLandmark = new TreeMap<>();

  private static final class ErrorStatistics {
    private final DoubleSummaryStatistics signed = new DoubleSummaryStatistics();
    private final DoubleSummaryStatistics absolute = new DoubleSummaryStatistics();
    private int missedCount;

    void addError(Optional<Double> error) {
      error.ifPresent(signed::accept);
      error.map(Math::abs).ifPresent(absolute::accept);
      missedCount += error.isEmpty() ? 1 : 0;
    }

    List<String> toRow(String title) {
      return Table.formatRow(
          title,
          signed.getCount(),
          missedCount,
          formatStatistic(absolute.getAverage()),
          formatStatistic(absolute.getMax()),
          formatStatistic(signed.getAverage()));
    }

    private String formatStatistic(double value) {
      return ReportFormat.formatNumber(signed.getCount() == 0 ? Double.NaN : value, 2);
    }
  }

  MeasurementErrors(String candidateName) {
    this.candidateName = candidateName;
  }

  /** If {@code candidate} throws, every value of {@code reference} counts as missed. */
  void addCase(Landmarks reference, Supplier<Landmarks> candidate) {
    StudyModelAnalysis groundTruth =
        StudyModelAnalysis.of(reference, OcclusionClassifier.ClassThresholds.DEFAULT);
    Landmarks predicted = new Landmarks(List.of());
    Optional<StudyModelAnalysis> survey = Optional.empty();
    try {
      predicted = candidate.get();
      survey =
          Optional.of(
              StudyModelAnalysis.of(predicted, OcclusionClassifier.ClassThresholds.DEFAULT));
    } finally {
      addMeasurementErrors(groundTruth, survey);
      addLandmarkErrors(reference, predicted);
    }
  }

  List<Block> createTables() {
    List<List<String>> measurementRows = new ArrayList<>();
    errorsByMeasurement.forEach((title, errors) -> measurementRows.add(errors.toRow(title)));
    List<List<String>> landmarkRows = new ArrayList<>();
    errorsByLandmark.forEach((landmark, errors) ->
        landmarkRows.add(errors.toRow(landmark.id().replace('_', ' ')).subList(0, 5)));
    return List.of(
        new Block.Grid(
            candidateName + "-errors",
            candidateName + ": measurement errors",
            new Table(
                List.of("Measure", "n", "Missed", "Mean absolute", "Largest", "Bias"),
                measurementRows),
            "In millimetres; Bolton's ratios in percentage points."),
        new Block.Grid(
            candidateName + "-landmarks",
            candidateName + ": distances from the ground-truth landmarks",
            new Table(
                List.of("Landmark", "n", "Missed", "Mean (mm)", "Largest (mm)"), landmarkRows),
            ""));
  }

  private void addMeasurementErrors(
      StudyModelAnalysis groundTruth, Optional<StudyModelAnalysis> survey) {
    for (StudyModelAnalysis.BiteDistance distance : StudyModelAnalysis.BiteDistance.values()) {
      compareMeasurement(distance.getTitle(), s -> s.getMillimetres(distance), groundTruth, survey);
    }
    for (int fdi : groundTruth.widths().keySet()) {
      compareMeasurement("Tooth width", s -> findLength(s.widths(), fdi), groundTruth, survey);
    }
    for (int fdi : groundTruth.buccalCusps().keySet()) {
      compareMeasurement(
          "Buccal overjet of a tooth", s -> findLength(s.buccalCusps(), fdi), groundTruth, survey);
    }
    compareMeasurement(
        "Little's index",
        s -> Optional.ofNullable(s.measures().littleIndex()),
        groundTruth,
        survey);
    compareMeasurement(
        "Worst displacement",
        s -> Optional.ofNullable(s.measures().worstDisplacement()),
        groundTruth,
        survey);
    for (StudyModelAnalysis.BoltonRatio ratio : StudyModelAnalysis.BoltonRatio.values()) {
      compareMeasurement(ratio.getTitle(), s -> s.computeBoltonRatio(ratio), groundTruth, survey);
    }
  }

  private void compareMeasurement(
      String title,
      Function<StudyModelAnalysis, Optional<Double>> measure,
      StudyModelAnalysis groundTruth,
      Optional<StudyModelAnalysis> survey) {
    ErrorStatistics errors = errorsByMeasurement.computeIfAbsent(title, _ -> new ErrorStatistics());
    measure
        .apply(groundTruth)
        .ifPresent(
            expected -> errors.addError(survey.flatMap(measure).map(actual -> actual - expected)));
  }

  private void addLandmarkErrors(Landmarks reference, Landmarks predicted) {
    for (Landmarks.Crown tooth : reference.teeth()) {
      tooth
          .points()
          .forEach((landmark, point) ->
              errorsByLandmark
                  .computeIfAbsent(landmark, _ -> new ErrorStatistics())
                  .addError(predicted.find(tooth.fdi(), landmark).map(point::distance)));
    }
  }

  private static Optional<Double> findLength(Map<Integer, LinearMeasurement> spans, int fdi) {
    return Optional.ofNullable(spans.get(fdi)).map(LinearMeasurement::getMillimetres);
  }
}
