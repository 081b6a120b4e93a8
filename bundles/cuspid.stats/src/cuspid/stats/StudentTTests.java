package cuspid.stats;

import org.apache.commons.math3.stat.inference.TTest;

/** Student's t-tests, with Cohen's effect sizes. */
public final class StudentTTests {
  private StudentTTests() {}

  /**
   * Tests whether paired {@code differences} have zero mean. The effect size is their mean divided
   * by their SD.
   */
  public static HypothesisTestResult runPaired(double... differences) {
    TTest test = new TTest();
    double t = test.t(0, differences);
    return new HypothesisTestResult(
        t, test.tTest(0, differences), t / Math.sqrt(differences.length));
  }

  /**
   * Tests whether two groups have equal means. The effect size is the mean difference divided by
   * the pooled SD.
   */
  public static HypothesisTestResult runIndependent(double[] a, double[] b) {
    TTest test = new TTest();
    double t = test.homoscedasticT(a, b);
    return new HypothesisTestResult(
        t, test.homoscedasticTTest(a, b), t * Math.sqrt(1.0 / a.length + 1.0 / b.length));
  }
}
