package cuspid.yolo;

import cuspid.data.Table;
import cuspid.data.ToothBox;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Precision, recall and average precision of numbered boxes, for each tooth number. */
final class DetectionMetrics {
  /** IoU thresholds from 0.5 to 0.95. */
  private static final int THRESHOLD_COUNT = 10;

  private final Map<Integer, ClassAccumulator> accumulatorsByFdi = new TreeMap<>();

  private record ScoredDetection(double confidence, double iou) {}

  private static final class ClassAccumulator {
    private final List<ScoredDetection> detections = new ArrayList<>();
    private int groundTruthCount;

    double countTruePositives() {
      return detections.stream().filter(detection -> detection.iou >= 0.5).count();
    }

    /** The area under the interpolated precision-recall curve. */
    double computeAveragePrecision(double threshold) {
      detections.sort(Comparator.comparingDouble(ScoredDetection::confidence).reversed());
      int truePositives =
          (int) detections.stream().filter(detection -> detection.iou >= threshold).count();
      double maxPrecision = 0;
      double sum = 0;
      for (int rank = detections.size(); rank > 0; rank--) {
        maxPrecision = Math.max(maxPrecision, (double) truePositives / rank);
        if (detections.get(rank - 1).iou >= threshold) {
          sum += maxPrecision;
          truePositives--;
        }
      }
      return sum / groundTruthCount;
    }

    double[] computeMetrics() {
      double averagePrecisionSum =
          IntStream.range(0, THRESHOLD_COUNT)
              .mapToDouble(i -> computeAveragePrecision(0.5 + 0.05 * i))
              .sum();
      return new double[] {
        detections.isEmpty() ? 0 : countTruePositives() / detections.size(),
        countTruePositives() / groundTruthCount,
        computeAveragePrecision(0.5),
        averagePrecisionSum / THRESHOLD_COUNT
      };
    }
  }

  private static final List<String> METRIC_NAMES =
      List.of("precision", "recall", "map50", "map50_95");

  /** Adds one scan, in which no number occurs twice. */
  void addScan(List<ToothBox> reference, List<ToothBox> predicted) {
    reference.forEach(box -> getAccumulator(box).groundTruthCount++);
    for (ToothBox box : predicted) {
      double iou =
          reference.stream().filter(t -> t.fdi() == box.fdi()).mapToDouble(box::computeIou).sum();
      getAccumulator(box).detections.add(new ScoredDetection(box.confidence(), iou));
    }
  }

  /** The macro averages over the tooth numbers in the reference. */
  Map<String, Double> computeMeans() {
    List<double[]> rows =
        accumulatorsByFdi.values().stream()
            .filter(accumulator -> accumulator.groundTruthCount > 0)
            .map(ClassAccumulator::computeMetrics)
            .toList();
    Map<String, Double> means = new LinkedHashMap<>();
    for (int i = 0; i < METRIC_NAMES.size(); i++) {
      int metricIndex = i;
      means.put(
          METRIC_NAMES.get(i),
          rows.stream().mapToDouble(row -> row[metricIndex]).sum() / rows.size());
    }
    return means;
  }

  /** A row for each tooth number, and one for all. */
  Table toTable() {
    List<List<String>> rows = new ArrayList<>();
    accumulatorsByFdi.forEach((fdi, accumulator) ->
        rows.add(
            createRow(
                fdi,
                accumulator.groundTruthCount,
                Arrays.stream(accumulator.computeMetrics()).boxed().toList())));
    rows.add(
        createRow(
            "all",
            accumulatorsByFdi.values().stream().mapToInt(t -> t.groundTruthCount).sum(),
            computeMeans().values()));
    return new Table(Stream.concat(Stream.of("tooth", "n"), METRIC_NAMES.stream()).toList(), rows);
  }

  private static List<String> createRow(Object tooth, int count, Collection<Double> metrics) {
    return Table.formatRow(Stream.concat(Stream.of(tooth, count), metrics.stream()).toArray());
  }

  private ClassAccumulator getAccumulator(ToothBox box) {
    return accumulatorsByFdi.computeIfAbsent(box.fdi(), _ -> new ClassAccumulator());
  }
}
