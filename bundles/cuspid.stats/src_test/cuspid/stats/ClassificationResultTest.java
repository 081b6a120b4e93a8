package cuspid.stats;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.stats.ClassificationResult.ClassPrediction;
import cuspid.stats.ClassificationResult.ClassificationMetric;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClassificationResultTest {
  private static final List<String> YES_NO = List.of("no", "yes");

  /** Expected values come from tests/oracles/classification.py. */
  @Test
  void matchesScikitLearnAndStatsmodels() throws IOException {
    try (var in = getClass().getResourceAsStream("classification.txt")) {
      List<String> lines = new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
      assertEquals(5, lines.size());
      lines.forEach(ClassificationResultTest::assertMatchesReference);
    }
  }

  private static void assertMatchesReference(String line) {
    double[][] parts =
        Stream.of(line.split(" \\| "))
            .map(part -> Stream.of(part.split(" ")).mapToDouble(Double::parseDouble).toArray())
            .toArray(double[][]::new);
    int classCount = parts[1].length / parts[0].length;
    List<ClassPrediction> firstPredictions = new ArrayList<>();
    List<ClassPrediction> secondPredictions = new ArrayList<>();
    for (int i = 0; i < parts[0].length; i++) {
      double[] scores = Arrays.copyOfRange(parts[1], i * classCount, (i + 1) * classCount);
      int predictedClass =
          IntStream.range(0, classCount)
              .boxed()
              .max(Comparator.comparing(c -> scores[c]))
              .orElseThrow();
      firstPredictions.add(new ClassPrediction("p" + i, (int) parts[0][i], predictedClass, scores));
      secondPredictions.add(
          new ClassPrediction("p" + i, (int) parts[0][i], (int) parts[2][i], new double[0]));
    }
    var result = new ClassificationResult(Collections.nCopies(classCount, ""), firstPredictions);
    var intervals = result.computeConfidenceIntervals(new ClusterBootstrap(0));
    for (ClassificationMetric metric : ClassificationMetric.values()) {
      assertEquals(
          parts[3][metric.ordinal()], result.computeMetric(metric), 1e-10, metric.getTitle());
      assertEquals(parts[3][metric.ordinal()], intervals.get(metric.ordinal()).estimate(), 1e-10);
    }
    assertEquals(
        parts[3][6], ClassProportion.SENSITIVITY.estimateMacroAverage(result).estimate(), 1e-10);
    assertEquals(
        parts[3][7],
        result
            .computeMcNemarTest(new ClassificationResult(result.classes(), secondPredictions))
            .p(),
        1e-10);
  }

  @Test
  void missingPredictionIsIncorrectInEveryMetric() {
    var result =
        new ClassificationResult(
            YES_NO,
            List.of(
                new ClassPrediction("a", 0, 0, new double[] {1, 0}),
                new ClassPrediction("b", 1, 1, new double[] {0, 1}),
                new ClassPrediction("c", 1, ClassificationResult.NO_PREDICTION, new double[0])));
    assertEquals(2 / 3.0, result.computeMetric(ClassificationMetric.ACCURACY), 1e-12);
    assertEquals(0.5, result.computeMetric(ClassificationMetric.ROC_AUC), 1e-12);
    assertEquals(0.75, result.computeMetric(ClassificationMetric.RECALL), 1e-12);
    assertEquals(0.75, result.computeMetric(ClassificationMetric.SPECIFICITY), 1e-12);
  }

  /**
   * Predictions are correct for 4 in 5 patients, each with {@code casesPerPatient} identical cases.
   */
  private static ClassificationResult createRepeatedCases(int casesPerPatient) {
    return new ClassificationResult(
        YES_NO,
        IntStream.range(0, 100 * casesPerPatient)
            .map(i -> i / casesPerPatient)
            .mapToObj(p ->
                new ClassPrediction(
                    "p" + p, p < 70 ? 1 : 0, p < 70 == (p % 5 > 0) ? 1 : 0, new double[0]))
            .toList());
  }

  @Test
  void intervalWidthDependsOnPatientCountNotCaseCount() {
    for (int casesPerPatient : new int[] {1, 4}) {
      ClusterBootstrap.ConfidenceInterval accuracy =
          createRepeatedCases(casesPerPatient)
              .computeConfidenceIntervals(new ClusterBootstrap(0))
              .getFirst();
      assertEquals(0.8, accuracy.estimate(), 1e-12);
      assertEquals(2 * 1.96 * Math.sqrt(0.8 * 0.2 / 100), accuracy.high() - accuracy.low(), 0.015);
    }
  }
}
