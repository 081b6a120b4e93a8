package cuspid.stats;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.stats.ClassificationResult.ClassPrediction;
import cuspid.stats.ClassificationResult.ClassificationMetric;
import cuspid.stats.ClusterBootstrap.ConfidenceInterval;
import cuspid.stats.ClusterBootstrap.PatientValue;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Expected intervals are those of statsmodels' {@code proportion_confint(method="wilson")}. */
class ProportionTest {
  private static final List<String> CLASSES = List.of("no", "yes");

  @ParameterizedTest
  @CsvSource({
    "4,4,0.5101091635454025,1",
    "0,7,0,0.3543304350666875",
    "17,20,0.639581135259243,0.9476312541037833"
  })
  void independentTrialsMatchStatsmodels(
      int successCount, int trialCount, double low, double high) {
    int[] successCounts =
        IntStream.range(0, trialCount).map(i -> i < successCount ? 1 : 0).toArray();
    assertBounds(low, high, estimateProportion(1, successCounts));
  }

  @Test
  void clusteredTrialsUseTheEffectiveSampleSize() {
    // The cluster-robust standard error of statsmodels' OLS gives an effective size of 6.957.
    assertBounds(0.3200189954926112, 0.8947286202178417, estimateProportion(4, 4, 4, 3, 0, 4, 1));
    assertBounds(0.6096657120978346, 1, estimateProportion(4, 4, 4, 4, 4, 4, 4));
  }

  @Test
  void perfectResultOfOneClassHasAnIntervalAndNoSpecificity() {
    var result =
        new ClassificationResult(
            CLASSES,
            IntStream.range(0, 6)
                .mapToObj(i -> new ClassPrediction("p" + i, 0, 0, new double[0]))
                .toList());
    List<ConfidenceInterval> intervals = result.computeConfidenceIntervals(new ClusterBootstrap(0));
    assertBounds(0.6096657120978346, 1, intervals.get(ClassificationMetric.ACCURACY.ordinal()));
    assertBounds(0.6096657120978346, 1, intervals.get(ClassificationMetric.RECALL.ordinal()));
    assertBounds(Double.NaN, Double.NaN, intervals.get(ClassificationMetric.F1.ordinal()));
    assertEquals(Double.NaN, intervals.get(ClassificationMetric.SPECIFICITY.ordinal()).estimate());
    assertEquals(Double.NaN, result.computeMetric(ClassificationMetric.SPECIFICITY));
  }

  @Test
  void mcNemarTestPermutesWholePatients() {
    int[] leads = {3, 2, 2, -1, 1, 0, 3};
    List<ClassPrediction> first = new ArrayList<>();
    List<ClassPrediction> second = new ArrayList<>();
    for (int patient = 0; patient < leads.length; patient++) {
      int isFirstCorrect = leads[patient] > 0 ? 1 : 0;
      for (int i = 0; i < Math.abs(leads[patient]); i++) {
        first.add(new ClassPrediction("p" + patient, 1, isFirstCorrect, new double[0]));
        second.add(new ClassPrediction("p" + patient, 1, 1 - isFirstCorrect, new double[0]));
      }
    }
    // scipy.stats.permutation_test of the sum of the leads, with permutation_type="samples".
    assertEquals(
        0.09375,
        new ClassificationResult(CLASSES, first)
            .computeMcNemarTest(new ClassificationResult(CLASSES, second))
            .p(),
        1e-12);
  }

  private static ConfidenceInterval estimateProportion(int trialsPerPatient, int... successCounts) {
    return WilsonInterval.estimateProportion(
        IntStream.range(0, trialsPerPatient * successCounts.length)
            .mapToObj(i ->
                new PatientValue(
                    "p" + i / trialsPerPatient,
                    i % trialsPerPatient < successCounts[i / trialsPerPatient] ? 1 : 0))
            .toList());
  }

  private static void assertBounds(double low, double high, ConfidenceInterval actual) {
    assertArrayEquals(new double[] {low, high}, new double[] {actual.low(), actual.high()}, 1e-10);
  }
}
