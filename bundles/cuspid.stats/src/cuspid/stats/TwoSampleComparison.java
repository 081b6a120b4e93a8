package cuspid.stats;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.util.MathArrays;

/**
 * Compares two samples with a t-test if the Shapiro-Wilk test does not reject normality, otherwise
 * with a rank test.
 */
public sealed interface TwoSampleComparison {
  /** The significance level of the Shapiro-Wilk test. */
  double NORMALITY_ALPHA = 0.05;

  /**
   * A performed test. Signs are those of a minus b.
   *
   * @param normalityP the Shapiro-Wilk p-value of the differences, or the minimum of the two
   *     groups; NaN for constant values
   */
  record PerformedTest(TestMethod method, double normalityP, HypothesisTestResult result)
      implements TwoSampleComparison {}

  /** No test is possible; {@code reason} is a complete sentence. */
  record SkippedTest(String reason) implements TwoSampleComparison {}

  /** Compares paired samples. */
  static TwoSampleComparison comparePaired(double[] a, double[] b) {
    double[] differences = MathArrays.ebeSubtract(a, b);
    if (differences.length < ShapiroWilk.MIN_SAMPLE_SIZE) {
      return createInsufficientSampleResult(differences.length, "");
    }
    if (Arrays.stream(differences).allMatch(difference -> difference == 0)) {
      return new SkippedTest("The two are equal in every case, so there is nothing to test.");
    }
    double normalityP = ShapiroWilk.of(differences).p();
    return normalityP >= NORMALITY_ALPHA
        ? new PerformedTest(TestMethod.PAIRED_T, normalityP, StudentTTests.runPaired(differences))
        : new PerformedTest(TestMethod.WILCOXON, normalityP, RankTests.runWilcoxon(differences));
  }

  /** Compares independent samples. */
  static TwoSampleComparison compareIndependent(double[] a, double[] b) {
    return compareIndependent(a, b, Math.min(a.length, b.length));
  }

  /**
   * As above, for groups whose smaller size was {@code minGroupSize} before they were made
   * disjoint. A sample that is too small for the normality test is ranked.
   */
  static TwoSampleComparison compareIndependent(double[] a, double[] b, int minGroupSize) {
    if (minGroupSize < ShapiroWilk.MIN_SAMPLE_SIZE) {
      return createInsufficientSampleResult(minGroupSize, " in the smaller group");
    }
    if (DoubleStream.concat(Arrays.stream(a), Arrays.stream(b)).allMatch(value -> value == a[0])) {
      return new SkippedTest("All values are equal, so there is nothing to test.");
    }
    double normalityP =
        Math.min(a.length, b.length) < ShapiroWilk.MIN_SAMPLE_SIZE
            ? Double.NaN
            : Math.min(ShapiroWilk.of(a).p(), ShapiroWilk.of(b).p());
    return normalityP >= NORMALITY_ALPHA
        ? new PerformedTest(TestMethod.T, normalityP, StudentTTests.runIndependent(a, b))
        : new PerformedTest(TestMethod.MANN_WHITNEY, normalityP, RankTests.runMannWhitney(a, b));
  }

  /** Returns the two-sided, unadjusted p-value; NaN if the test was skipped. */
  default double getPValue() {
    return this instanceof PerformedTest performed ? performed.result().p() : Double.NaN;
  }

  private static TwoSampleComparison createInsufficientSampleResult(int n, String qualifier) {
    return new SkippedTest(
        "Too few cases for a test: "
            + n
            + qualifier
            + ", and it needs "
            + ShapiroWilk.MIN_SAMPLE_SIZE
            + ".");
  }
}
