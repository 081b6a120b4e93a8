package cuspid.iotn.scores;

import cuspid.data.Block;
import cuspid.data.Table;
import cuspid.findings.ClassificationReport;
import cuspid.findings.ReportFormat;
import cuspid.iotn.aesthetic.GradingScheme;
import cuspid.stats.ClassProportion;
import cuspid.stats.ClassificationResult;
import cuspid.stats.ClusterBootstrap;
import cuspid.stats.InterRaterAgreement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A table of metrics with confidence intervals, displayed rounded and saved at full precision.
 *
 * @param headings the headers of the columns that identify a row
 * @param metricTitles the headers of the metric columns
 */
record GradeMetricsTable(
    List<String> headings, List<String> metricTitles, List<GradeMetricsRow> rows) {
  private static final List<String> CLASSIFICATION_METRICS =
      List.of("Sensitivity", "Specificity", "PPV", "NPV", "Accuracy", "Balanced accuracy");

  /** One row of the table. */
  record GradeMetricsRow(List<String> names, List<ClusterBootstrap.ConfidenceInterval> intervals) {}

  /** An empty table for classification metrics. */
  static GradeMetricsTable ofClasses(String... headings) {
    return new GradeMetricsTable(List.of(headings), CLASSIFICATION_METRICS, new ArrayList<>());
  }

  /** An empty table for agreement metrics. */
  static GradeMetricsTable ofAgreement(String... headings) {
    List<String> titles =
        Stream.of(InterRaterAgreement.AgreementMetric.values())
            .map(InterRaterAgreement.AgreementMetric::getTitle)
            .toList();
    return new GradeMetricsTable(List.of(headings), titles, new ArrayList<>());
  }

  /** The paper's Table 2, with the baseline of each grading scheme. */
  static GradeMetricsTable ofSchemes(GradeEvaluation evaluation) {
    GradeMetricsTable table = ofClasses("Model", "Scheme");
    for (GradingScheme scheme : GradingScheme.values()) {
      var applicableGraders =
          evaluation.graders().stream()
              .filter(g -> evaluation.getSupportedSchemes(g).contains(scheme))
              .toList();
      for (GradeEvaluation.EvaluatedGrader grader : applicableGraders) {
        List<String> names = List.of(grader.name(), evaluation.getSchemeLabel(grader, scheme));
        table.addRow(names, evaluation.toClassification(grader, scheme));
      }
      if (!applicableGraders.isEmpty()) {
        List<String> names =
            List.of(ClassificationReport.BASELINE_NAME, GradeEvaluation.getSchemeName(scheme));
        table.addRow(
            names,
            evaluation
                .toClassification(applicableGraders.getFirst(), scheme)
                .createMajorityBaseline());
      }
    }
    return table;
  }

  void addRow(List<String> names, ClassificationResult classification) {
    addRow(names, classification.predictions().size(), estimateMetrics(classification));
  }

  void addRow(List<String> names, InterRaterAgreement agreement, ClusterBootstrap bootstrap) {
    addRow(names, agreement.pairs().size(), agreement.computeConfidenceIntervals(bootstrap));
  }

  private void addRow(
      List<String> names, int caseCount, List<ClusterBootstrap.ConfidenceInterval> intervals) {
    rows.add(
        new GradeMetricsRow(
            Stream.concat(names.stream(), Stream.of("" + caseCount)).toList(), intervals));
  }

  /**
   * With two classes, treatment need is the positive class. With more, metrics are macro-averaged.
   */
  static List<ClusterBootstrap.ConfidenceInterval> estimateMetrics(ClassificationResult result) {
    return Stream.concat(
            Stream.of(ClassProportion.values())
                .map(metric ->
                    result.classes().size() == 2
                        ? metric.estimateForClass(result, 1)
                        : metric.estimateMacroAverage(result)),
            Stream.of(
                result.estimateAccuracy(),
                ClassProportion.SENSITIVITY.estimateMacroAverage(result)))
        .toList();
  }

  Block toGrid(String id, String caption, String footnote) {
    List<String> columns =
        Stream.of(headings, List.of("Cases"), metricTitles).flatMap(List::stream).toList();
    return new Block.Grid(
        id,
        caption,
        toTable(columns, interval -> List.of(ReportFormat.formatCompactInterval(interval))),
        footnote);
  }

  Table toFullPrecisionTable() {
    List<String> columns =
        new ArrayList<>(headings.stream().map(GradeMetricsTable::toColumnKey).toList());
    columns.add("n");
    for (String metric : metricTitles) {
      columns.addAll(
          List.of(
              toColumnKey(metric), toColumnKey(metric) + "_low", toColumnKey(metric) + "_high"));
    }
    return toTable(
        columns, interval -> Table.formatRow(interval.estimate(), interval.low(), interval.high()));
  }

  private Table toTable(
      List<String> columns, Function<ClusterBootstrap.ConfidenceInterval, List<String>> cells) {
    return new Table(
        columns,
        rows.stream()
            .map(row ->
                Stream.concat(
                        row.names.stream(), row.intervals.stream().map(cells).flatMap(List::stream))
                    .toList())
            .toList());
  }

  private static String toColumnKey(String title) {
    return title.toLowerCase(Locale.ROOT).replace("'s", "").replaceAll("[^a-z]+", "_");
  }
}
