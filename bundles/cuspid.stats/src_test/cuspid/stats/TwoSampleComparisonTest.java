package cuspid.stats;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TwoSampleComparisonTest {
  private static final double[] EVENLY_SPACED = {1, 2, 3, 4, 5, 6};
  private static final double[] WITH_OUTLIER = {1, 2, 3, 4, 5, 600};
  private static final double[] ZEROS = new double[6];
  private static final double[] ONES = {1, 1, 1, 1, 1, 1};

  @Test
  void normalitySelectsTestMethod() {
    assertEquals(
        TestMethod.PAIRED_T, getMethod(TwoSampleComparison.comparePaired(EVENLY_SPACED, ZEROS)));
    assertEquals(
        TestMethod.WILCOXON, getMethod(TwoSampleComparison.comparePaired(WITH_OUTLIER, ZEROS)));
    assertEquals(
        TestMethod.T,
        getMethod(TwoSampleComparison.compareIndependent(EVENLY_SPACED, EVENLY_SPACED)));
    assertEquals(
        TestMethod.MANN_WHITNEY,
        getMethod(TwoSampleComparison.compareIndependent(EVENLY_SPACED, WITH_OUTLIER)));
  }

  @Test
  void zeroVarianceUsesRankTest() {
    // All positive or all negative: 2 of the 64 sign assignments.
    assertEquals(2 / 64.0, TwoSampleComparison.comparePaired(ONES, ZEROS).getPValue());
    assertEquals(
        TestMethod.MANN_WHITNEY,
        getMethod(TwoSampleComparison.compareIndependent(ONES, EVENLY_SPACED)));
  }

  @Test
  void smallOrIdenticalSamplesAreSkipped() {
    double[] twoValues = {1, 2};
    for (TwoSampleComparison comparison :
        List.of(
            TwoSampleComparison.comparePaired(twoValues, new double[2]),
            TwoSampleComparison.comparePaired(new double[0], new double[0]),
            TwoSampleComparison.comparePaired(EVENLY_SPACED, EVENLY_SPACED),
            TwoSampleComparison.compareIndependent(twoValues, EVENLY_SPACED),
            TwoSampleComparison.compareIndependent(ONES, ONES))) {
      assertInstanceOf(TwoSampleComparison.SkippedTest.class, comparison);
      assertTrue(Double.isNaN(comparison.getPValue()));
    }
  }

  @Test
  void holmIsMonotonicAndIgnoresNaN() {
    assertArrayEquals(
        new double[] {0.09, Double.NaN, 0.04, 0.09, 0.6},
        HolmCorrection.adjustPValues(0.04, Double.NaN, 0.01, 0.03, 0.6),
        1e-15);
  }

  @Test
  void tooFewPatientsGiveNoInterval() {
    ClusterBootstrap.ConfidenceInterval interval =
        new ClusterBootstrap(0).estimateMean(createValues(40, 4, 0));
    assertEquals(19.5, interval.estimate());
    assertTrue(Double.isNaN(interval.low()));
  }

  @Test
  void patientInBothGroupsIsResampledJointly() {
    // Each patient's difference is 2, but for one of 2.009, whereas the values range from 0 to 8.
    List<ClusterBootstrap.PatientValue> shifted = new ArrayList<>(createValues(9, 9, 2));
    shifted.set(0, new ClusterBootstrap.PatientValue("p0", 2.009));
    ClusterBootstrap.ConfidenceInterval interval =
        new ClusterBootstrap(0).estimateMeanDifference(shifted, createValues(9, 9, 0));
    assertEquals(2, interval.low(), 1e-12);
    assertEquals(2.003, interval.high(), 0.0011);
  }

  private static List<ClusterBootstrap.PatientValue> createValues(
      int n, int patientCount, double shift) {
    return IntStream.range(0, n)
        .mapToObj(i -> new ClusterBootstrap.PatientValue("p" + i % patientCount, i + shift))
        .toList();
  }

  private static TestMethod getMethod(TwoSampleComparison comparison) {
    return assertInstanceOf(TwoSampleComparison.PerformedTest.class, comparison).method();
  }
}
