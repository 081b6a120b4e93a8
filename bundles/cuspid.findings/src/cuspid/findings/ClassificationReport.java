package cuspid.findings;

import cuspid.data.Block;
import cuspid.data.Findings;
import cuspid.data.Table;
import cuspid.stats.ClassificationResult;
import cuspid.stats.ClassificationResult.ClassificationMetric;
import cuspid.stats.ClusterBootstrap;
import cuspid.stats.HolmCorrection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The tables and charts that compare classifiers with each other and with the majority-class
 * baseline.
 */
public final class ClassificationReport {
  public static final String BASELINE_NAME = "commonest class";

  /** Describes the confidence intervals of classification and agreement metrics. */
  public static final String INTERVAL_FOOTNOTE =
      "Proportions have Wilson's 95% confidence intervals, adjusted for several cases of one patient. Other metrics"
          + " have percentiles of "
          + ClusterBootstrap.RESAMPLE_COUNT
          + " bootstrap resamples of the patients, given "
          + ClusterBootstrap.MIN_PATIENT_COUNT
          + " patients and any variation.";

  private final List<ClassificationTask> tasks;
  private final List<ModelMetrics> scores = new ArrayList<>();
  private final List<PairwiseComparison> comparisons = new ArrayList<>();

  /** One task, with each model's predictions for the same cases in the same order. */
  public record ClassificationTask(String name, Map<String, ClassificationResult> models) {}

  private record ModelMetrics(
      String model,
      String task,
      int caseCount,
      List<ClusterBootstrap.ConfidenceInterval> metrics) {}

  private record PairwiseComparison(
      String task, String a, String b, ClassificationResult.McNemarResult test, double adjustedP) {}

  /** Each of {@code tasks} must have at least one model and one case. */
  public ClassificationReport(List<ClassificationTask> tasks, long seed) {
    this.tasks = tasks;
    for (ClassificationTask task : tasks) {
      Map<String, ClassificationResult> results = new LinkedHashMap<>(task.models);
      results.put(BASELINE_NAME, task.models.values().iterator().next().createMajorityBaseline());
      results.forEach((model, result) ->
          scores.add(
              new ModelMetrics(
                  model,
                  task.name,
                  result.predictions().size(),
                  result.computeConfidenceIntervals(new ClusterBootstrap(seed)))));
      addPairwiseComparisons(task.name, List.copyOf(results.entrySet()));
    }
    List<String> models = scores.stream().map(ModelMetrics::model).distinct().toList();
    scores.sort(Comparator.comparingInt(score -> models.indexOf(score.model)));
  }

  private void addPairwiseComparisons(
      String task, List<Map.Entry<String, ClassificationResult>> models) {
    List<PairwiseComparison> unadjusted = new ArrayList<>();
    for (int i = 0; i < models.size(); i++) {
      var a = models.get(i);
      for (var b : models.subList(i + 1, models.size())) {
        unadjusted.add(
            new PairwiseComparison(
                task, a.getKey(), b.getKey(), a.getValue().computeMcNemarTest(b.getValue()), 1));
      }
    }
    double[] adjustedP =
        HolmCorrection.adjustPValues(
            unadjusted.stream().mapToDouble(comparison -> comparison.test.p()).toArray());
    for (int i = 0; i < adjustedP.length; i++) {
      PairwiseComparison comparison = unadjusted.get(i);
      comparisons.add(
          new PairwiseComparison(task, comparison.a, comparison.b, comparison.test, adjustedP[i]));
    }
  }

  /** Returns every metric with its confidence bounds, at full precision. */
  public Table createScoreTable() {
    List<String> columns = new ArrayList<>(List.of("model", "task", "n"));
    for (ClassificationMetric metric : ClassificationMetric.values()) {
      String name = metric.name().toLowerCase(Locale.ROOT);
      columns.addAll(List.of(name, name + "_low", name + "_high"));
    }
    return buildScoreTable(
        columns, interval -> Table.formatRow(interval.estimate(), interval.low(), interval.high()));
  }

  /** Returns McNemar's test for every pair of models, at full precision. */
  public Table createComparisonTable() {
    return buildComparisonTable(
        List.of("task", "a", "b", "only_a_right", "only_b_right", "p", "p_holm"),
        comparison -> Table.formatRow(comparison.test.p(), comparison.adjustedP));
  }

  /** Returns a section with the metrics and tests, and one section per task. */
  public List<Findings.Section> createSections() {
    List<String> columns = new ArrayList<>(List.of("Model", "Task", "Cases"));
    Stream.of(ClassificationMetric.values())
        .map(ClassificationMetric::getTitle)
        .forEach(columns::add);
    var summary =
        new Block.Grid(
            "classification",
            "Metrics of each model on each task, with 95% confidence intervals.",
            buildScoreTable(columns, entry -> List.of(ReportFormat.formatCompactInterval(entry))),
            "All metrics except accuracy are macro-averaged over the classes, one-vs-rest. A"
                + " case without a prediction counts as incorrect. An undefined ratio is omitted from its average. "
                + INTERVAL_FOOTNOTE
                + " The baseline always predicts the majority class"
                + " of these cases.");
    var tests =
        new Block.Grid(
            "mcnemar",
            "McNemar's exact test for every pair of models.",
            buildComparisonTable(
                List.of("Task", "A", "B", "Only A right", "Only B right", "p", "p, adjusted"),
                entry ->
                    List.of(
                        ReportFormat.formatPValue(entry.test.p()),
                        ReportFormat.formatPValueWithAsterisk(entry.adjustedP))),
            "Holm's correction is applied within each task; * marks adjusted p < 0.05. The cases of one"
                + " patient are permuted together.");
    List<Findings.Section> sections = new ArrayList<>();
    sections.add(
        new Findings.Section(
            "Scores",
            List.of(summary, new Block.Folded("Pairwise model comparisons", List.of(tests)))));
    tasks.stream().map(ClassificationTaskSection::createSection).forEach(sections::add);
    return sections;
  }

  /**
   * Builds one row per model and task; {@code cellFormatter} converts each confidence interval to
   * cells.
   */
  private Table buildScoreTable(
      List<String> columns,
      Function<ClusterBootstrap.ConfidenceInterval, List<String>> cellFormatter) {
    List<List<String>> rows = new ArrayList<>();
    for (ModelMetrics score : scores) {
      List<String> row = new ArrayList<>(Table.formatRow(score.model, score.task, score.caseCount));
      score.metrics.stream().map(cellFormatter).forEach(row::addAll);
      rows.add(row);
    }
    return new Table(columns, rows);
  }

  private Table buildComparisonTable(
      List<String> columns, Function<PairwiseComparison, List<String>> cellFormatter) {
    List<List<String>> rows = new ArrayList<>();
    for (PairwiseComparison comparison : comparisons) {
      List<String> row =
          new ArrayList<>(
              Table.formatRow(
                  comparison.task,
                  comparison.a,
                  comparison.b,
                  comparison.test.onlyFirstCorrect(),
                  comparison.test.onlySecondCorrect()));
      row.addAll(cellFormatter.apply(comparison));
      rows.add(row);
    }
    return new Table(columns, rows);
  }
}
