package cuspid.stats;

import java.util.Arrays;
import org.apache.commons.math3.analysis.polynomials.PolynomialFunction;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.util.MathArrays;

/** The Shapiro-Wilk normality test, with Royston's approximation of the weights and the p-value. */
public record ShapiroWilk(double w, double p) {
  public static final int MIN_SAMPLE_SIZE = 3;

  /** Royston's corrections to the two largest weights, as polynomials in 1 / sqrt(n). */
  private static final double[][] CORRECTIONS = {
    {0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056},
    {0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633}
  };

  /** W and p are NaN if {@code sample} is too small or constant. */
  public static ShapiroWilk of(double... sample) {
    int n = sample.length;
    double[] sorted = Arrays.stream(sample).sorted().toArray();
    if (n < MIN_SAMPLE_SIZE || sorted[0] == sorted[n - 1]) {
      return new ShapiroWilk(Double.NaN, Double.NaN);
    }
    double mean = StatUtils.mean(sorted);
    double[] centred = Arrays.stream(sorted).map(value -> value - mean).toArray();
    double slope = MathArrays.linearCombination(computeWeights(n), centred);
    double w = Math.min(1, slope * slope / StatUtils.sumSq(centred));
    return new ShapiroWilk(w, computePValue(w, n));
  }

  private static double[] computeWeights(int n) {
    if (n == MIN_SAMPLE_SIZE) {
      return new double[] {-Math.sqrt(0.5), 0, Math.sqrt(0.5)};
    }
    double[] scores = new double[n];
    Arrays.setAll(scores, i -> StandardNormal.computeQuantile((i + 0.625) / (n + 0.25)));
    double sumOfSquares = StatUtils.sumSq(scores);
    double[] weights = new double[n];
    int correctedCount = n > 5 ? 2 : 1;
    double innerScoreSquares = sumOfSquares;
    double innerWeightSquares = 1;
    for (int i = 0; i < correctedCount; i++) {
      double score = scores[n - 1 - i];
      double weight =
          score / Math.sqrt(sumOfSquares) + evaluatePolynomial(1 / Math.sqrt(n), CORRECTIONS[i]);
      weights[n - 1 - i] = weight;
      weights[i] = -weight;
      innerScoreSquares -= 2 * score * score;
      innerWeightSquares -= 2 * weight * weight;
    }
    // The inner weights are scaled so that the squares of all weights sum to one.
    for (int i = correctedCount; i < n - correctedCount; i++) {
      weights[i] = scores[i] * Math.sqrt(innerWeightSquares / innerScoreSquares);
    }
    return weights;
  }

  private static double computePValue(double w, int n) {
    if (n == MIN_SAMPLE_SIZE) {
      return Math.max(0, 1 - 6 / Math.PI * Math.acos(Math.sqrt(w)));
    }
    double logOneMinusW = Math.log1p(-w);
    if (n <= 11) {
      double transformed = -Math.log(evaluatePolynomial(n, -2.273, 0.459) - logOneMinusW);
      double mean = evaluatePolynomial(n, 0.5440, -0.39978, 0.025054, -0.0006714);
      double sd = Math.exp(evaluatePolynomial(n, 1.3822, -0.77857, 0.062767, -0.0020322));
      return StandardNormal.computeUpperTail((transformed - mean) / sd);
    }
    double mean = evaluatePolynomial(Math.log(n), -1.5861, -0.31082, -0.083751, 0.0038915);
    double sd = Math.exp(evaluatePolynomial(Math.log(n), -0.4803, -0.082676, 0.0030302));
    return StandardNormal.computeUpperTail((logOneMinusW - mean) / sd);
  }

  private static double evaluatePolynomial(double x, double... coefficients) {
    return new PolynomialFunction(coefficients).value(x);
  }
}
