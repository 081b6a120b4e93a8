package cuspid.findings;

import cuspid.data.Block;
import cuspid.data.Chart;
import cuspid.data.Findings;
import cuspid.data.Table;
import cuspid.stats.ClassProportion;
import cuspid.stats.ClassificationResult;
import cuspid.stats.ConfusionMatrix;
import cuspid.stats.RocAnalysis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The section for one task of a {@link ClassificationReport}: confusion matrices, ROC curves and
 * per-class metrics.
 */
final class ClassificationTaskSection {
  private ClassificationTaskSection() {}

  static Findings.Section createSection(ClassificationReport.ClassificationTask task) {
    String id = task.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    List<Block.Panel> matrices = new ArrayList<>();
    List<Block.Panel> curves = new ArrayList<>();
    List<List<String>> rows = new ArrayList<>();
    task.models()
        .forEach((model, result) -> {
          String suffix = id + "-" + (matrices.size() + 1);
          matrices.add(new Block.Panel("confusion-" + suffix, createConfusionChart(model, result)));
          createRocChart(model, result)
              .ifPresent(chart -> curves.add(new Block.Panel("roc-" + suffix, chart)));
          rows.addAll(createPerClassRows(model, result));
        });
    List<Block> blocks = new ArrayList<>();
    blocks.add(new Block.Figure(task.name() + ": confusion matrices.", matrices));
    if (!curves.isEmpty()) {
      blocks.add(
          new Block.Figure(
              task.name() + ": one-vs-rest ROC curves, with the area under each curve.", curves));
    }
    var columns =
        List.of("Model", "Class", "Cases", "Sensitivity", "Specificity", "PPV", "NPV", "F1");
    var grid =
        new Block.Grid(
            "classes-" + id,
            task.name() + ": per-class metrics, with Wilson's 95% confidence intervals.",
            new Table(columns, rows),
            "");
    blocks.add(new Block.Folded("Per-class metrics", List.of(grid)));
    return new Findings.Section(task.name(), blocks);
  }

  private static Chart createConfusionChart(String model, ClassificationResult result) {
    ConfusionMatrix confusion = result.computeConfusionMatrix();
    List<String> columns = new ArrayList<>(result.classes());
    if (confusion.getPredictedCount(confusion.getClassCount()) > 0) {
      columns.add("none");
    }
    int[] counts =
        Arrays.stream(confusion.counts())
            .flatMapToInt(row -> Arrays.stream(row, 0, columns.size()))
            .toArray();
    return new Chart.Matrix(model, "Ground truth", result.classes(), "Prediction", columns, counts);
  }

  private static Optional<Chart> createRocChart(String model, ClassificationResult result) {
    List<Chart.Points> series = new ArrayList<>();
    List<RocAnalysis.RocCurve> curves = result.computeRocCurves();
    for (int label = 0; label < curves.size(); label++) {
      RocAnalysis.RocCurve curve = curves.get(label);
      if (Double.isFinite(curve.computeAuc())) {
        String name =
            result.classes().get(label)
                + " ("
                + ReportFormat.formatNumber(curve.computeAuc(), 2)
                + ")";
        series.add(
            new Chart.Points(
                name, Chart.Mark.LINE, curve.falsePositiveRate(), curve.truePositiveRate()));
      }
    }
    if (series.isEmpty()) {
      return Optional.empty();
    }
    double[] diagonal = {0, 1};
    series.add(new Chart.Points("chance", Chart.Mark.GUIDE, diagonal, diagonal));
    return Optional.of(
        new Chart.Xy(
            model,
            new Chart.Axis("1 − specificity", 0, 1),
            new Chart.Axis("Sensitivity", 0, 1),
            series));
  }

  private static List<List<String>> createPerClassRows(String model, ClassificationResult result) {
    ConfusionMatrix confusion = result.computeConfusionMatrix();
    return IntStream.range(0, confusion.getClassCount())
        .mapToObj(label ->
            Table.formatRow(
                model,
                result.classes().get(label),
                confusion.getSupport(label),
                ReportFormat.formatCompactInterval(
                    ClassProportion.SENSITIVITY.estimateForClass(result, label)),
                ReportFormat.formatCompactInterval(
                    ClassProportion.SPECIFICITY.estimateForClass(result, label)),
                ReportFormat.formatCompactInterval(
                    ClassProportion.POSITIVE_PREDICTIVE_VALUE.estimateForClass(result, label)),
                ReportFormat.formatCompactInterval(
                    ClassProportion.NEGATIVE_PREDICTIVE_VALUE.estimateForClass(result, label)),
                ReportFormat.formatNumber(confusion.computeF1(label), 2)))
        .toList();
  }
}
