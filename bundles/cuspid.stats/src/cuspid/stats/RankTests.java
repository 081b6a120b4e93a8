package cuspid.stats;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.special.Gamma;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.ranking.NaturalRanking;

/**
 * Nonparametric rank tests. Those of Commons Math ignore ties and zeros, which are frequent with
 * scores of 0 and 1. The choice between the exact distribution and the normal approximation follows
 * SciPy.
 */
public final class RankTests {
  private static final int MAX_EXACT_PAIR_COUNT = 50;
  private static final int MAX_EXACT_PAIR_COUNT_WITH_TIES = 13;
  private static final int MAX_EXACT_GROUP_SIZE = 8;

  private RankTests() {}

  /**
   * The Wilcoxon signed-rank test. Zeros are dropped, and at least one of {@code differences} must
   * be non-zero. The statistic is the smaller rank sum, and the effect size is the rank-biserial
   * correlation.
   */
  public static HypothesisTestResult runWilcoxon(double... differences) {
    double[] nonZeroDifferences =
        Arrays.stream(differences).filter(difference -> difference != 0).toArray();
    double[] ranks = computeRanks(Arrays.stream(nonZeroDifferences).map(Math::abs).toArray());
    double positiveRankSum = 0;
    for (int i = 0; i < nonZeroDifferences.length; i++) {
      positiveRankSum += nonZeroDifferences[i] > 0 ? ranks[i] : 0;
    }
    double totalRankSum = StatUtils.sum(ranks);
    double minStatistic = Math.min(positiveRankSum, totalRankSum - positiveRankSum);
    boolean noTiesOrZeros = nonZeroDifferences.length == differences.length && !hasTies(ranks);
    double tail =
        differences.length
                <= (noTiesOrZeros ? MAX_EXACT_PAIR_COUNT : MAX_EXACT_PAIR_COUNT_WITH_TIES)
            ? computeSignedRankTail(ranks, minStatistic)
            : StandardNormal.computeUpperTail(
                (totalRankSum / 2 - minStatistic) / Math.sqrt(StatUtils.sumSq(ranks) / 4));
    return new HypothesisTestResult(
        minStatistic, Math.min(1, 2 * tail), 2 * positiveRankSum / totalRankSum - 1);
  }

  /**
   * The Mann-Whitney U test; the values must not all be equal. The statistic is the U of {@code a},
   * and the effect size is the rank-biserial correlation.
   */
  public static HypothesisTestResult runMannWhitney(double[] a, double[] b) {
    double[] ranks =
        computeRanks(DoubleStream.concat(Arrays.stream(a), Arrays.stream(b)).toArray());
    double pairCount = (double) a.length * b.length;
    double u = StatUtils.sum(ranks, 0, a.length) - a.length * (a.length + 1.0) / 2;
    double minStatistic = Math.min(u, pairCount - u);
    int smallerSize = Math.min(a.length, b.length);
    double tail =
        smallerSize <= MAX_EXACT_GROUP_SIZE && !hasTies(ranks)
            ? computeRankSumTail(smallerSize, ranks.length - smallerSize, (int) minStatistic)
            : StandardNormal.computeUpperTail(
                (pairCount / 2 - minStatistic - 0.5)
                    / Math.sqrt(pairCount * StatUtils.variance(ranks) / ranks.length));
    return new HypothesisTestResult(u, Math.min(1, 2 * tail), 2 * u / pairCount - 1);
  }

  /**
   * The Friedman test for repeated measures. The statistic is chi-squared, and the effect size is
   * Kendall's W; all results are NaN if every case is completely tied.
   *
   * @param treatments one array per treatment, with one value per case
   */
  public static HypothesisTestResult runFriedman(double[]... treatments) {
    int k = treatments.length;
    int n = treatments[0].length;
    double[] rankSums = new double[k];
    double sumOfSquares = 0;
    for (int i = 0; i < n; i++) {
      int subject = i;
      double[] ranks =
          computeRanks(Arrays.stream(treatments).mapToDouble(t -> t[subject]).toArray());
      for (int j = 0; j < k; j++) {
        double centred = ranks[j] - (k + 1) / 2.0;
        rankSums[j] += centred;
        sumOfSquares += centred * centred;
      }
    }
    double chiSquared = (k - 1) * StatUtils.sumSq(rankSums) / sumOfSquares;
    return new HypothesisTestResult(
        chiSquared,
        Gamma.regularizedGammaQ((k - 1) / 2.0, chiSquared / 2),
        chiSquared / n / (k - 1));
  }

  private static double[] computeRanks(double[] values) {
    // Adding zero normalizes -0 to 0, which the ranking would otherwise distinguish.
    return new NaturalRanking().rank(Arrays.stream(values).map(value -> value + 0).toArray());
  }

  private static boolean hasTies(double[] ranks) {
    return Arrays.stream(ranks).distinct().count() < ranks.length;
  }

  /** Returns the null probability that the positive rank sum is at most {@code bound}. */
  private static double computeSignedRankTail(double[] ranks, double bound) {
    double[] frequencies =
        new double[(int) (2 * bound) + 1]; // Indexed in half ranks, which ties require.
    frequencies[0] = 1;
    for (double rank : ranks) {
      int step = (int) (2 * rank);
      for (int sum = frequencies.length - 1; sum >= step; sum--) {
        frequencies[sum] += frequencies[sum - step];
      }
    }
    return Math.scalb(StatUtils.sum(frequencies), -ranks.length);
  }

  /**
   * Returns the null probability that U is at most {@code bound}. The frequencies of U are the
   * coefficients of a Gaussian binomial.
   */
  private static double computeRankSumTail(int smallerSize, int largerSize, int bound) {
    double[] frequencies = new double[bound + 1];
    frequencies[0] = 1;
    double combinationCount = 1;
    for (int i = 1; i <= smallerSize; i++) {
      for (int u = bound; u >= largerSize + i; u--) {
        frequencies[u] -= frequencies[u - largerSize - i];
      }
      for (int u = i; u <= bound; u++) {
        frequencies[u] += frequencies[u - i];
      }
      combinationCount = combinationCount * (largerSize + i) / i;
    }
    return StatUtils.sum(frequencies) / combinationCount;
  }
}
