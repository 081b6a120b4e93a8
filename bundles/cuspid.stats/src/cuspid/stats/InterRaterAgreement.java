package cuspid.stats;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/** Agreement of two raters on an ordinal scale with equal steps. */
public record InterRaterAgreement(List<RatingPair> pairs) {

  /** The two non-negative grades of one case. */
  public record RatingPair(String patient, int first, int second) {}

  /** The agreement metrics. The kappas are Cohen's weighted kappas; an undefined metric is NaN. */
  public enum AgreementMetric {
    EXACT("Exact"),
    WITHIN_ONE("Within one"),
    WITHIN_TWO("Within two"),
    PEARSON_R("Pearson's r"),
    LINEAR_KAPPA("Kappa, linear"),
    QUADRATIC_KAPPA("Kappa, quadratic");

    private final String title;

    AgreementMetric(String title) {
      this.title = title;
    }

    public String getTitle() {
      return title;
    }
  }

  /**
   * Returns the estimate and confidence interval of each {@link AgreementMetric}, in declaration
   * order. The three proportions get a {@link WilsonInterval}; the others are bootstrapped.
   */
  public List<ClusterBootstrap.ConfidenceInterval> computeConfidenceIntervals(
      ClusterBootstrap bootstrap) {
    int gradeCount = 1 + pairs.stream().mapToInt(p -> Math.max(p.first, p.second)).max().orElse(0);
    Stream<ClusterBootstrap.ConfidenceInterval> proportions =
        Stream.of(0, 1, 2).map(this::estimateFractionWithin);
    List<ClusterBootstrap.ConfidenceInterval> coefficients =
        bootstrap.estimateStatistics(
            pairs.stream().map(RatingPair::patient).toList(),
            sampleWeights -> computeCoefficients(gradeCount, sampleWeights));
    return Stream.concat(proportions, coefficients.stream()).toList();
  }

  private ClusterBootstrap.ConfidenceInterval estimateFractionWithin(int maxDifference) {
    return WilsonInterval.estimateProportion(
        pairs.stream()
            .map(pair ->
                new ClusterBootstrap.PatientValue(
                    pair.patient, Math.abs(pair.first - pair.second) <= maxDifference ? 1 : 0))
            .toList());
  }

  private double[] computeCoefficients(int gradeCount, int[] sampleWeights) {
    long[] firstCounts = new long[gradeCount];
    long[] secondCounts = new long[gradeCount];
    long[] observedDifferences = new long[gradeCount];
    long n = 0;
    long productSum = 0;
    for (int i = 0; i < sampleWeights.length; i++) {
      RatingPair pair = pairs.get(i);
      firstCounts[pair.first] += sampleWeights[i];
      secondCounts[pair.second] += sampleWeights[i];
      observedDifferences[Math.abs(pair.first - pair.second)] += sampleWeights[i];
      productSum += (long) sampleWeights[i] * pair.first * pair.second;
      n += sampleWeights[i];
    }
    long[] expectedDifferences = new long[gradeCount];
    for (int a = 0; a < gradeCount; a++) {
      for (int b = 0; b < gradeCount; b++) {
        expectedDifferences[Math.abs(a - b)] += firstCounts[a] * secondCounts[b];
      }
    }
    double covariance =
        (double) n * productSum
            - computeWeightedSum(firstCounts, g -> g) * computeWeightedSum(secondCounts, g -> g);
    return new double[] {
      covariance
          / Math.sqrt(
              computeScaledVariance(firstCounts, n) * computeScaledVariance(secondCounts, n)),
      1
          - n
              * computeWeightedSum(observedDifferences, d -> d)
              / computeWeightedSum(expectedDifferences, d -> d),
      1
          - n
              * computeWeightedSum(observedDifferences, d -> d * d)
              / computeWeightedSum(expectedDifferences, d -> d * d)
    };
  }

  private static double computeScaledVariance(long[] counts, long n) {
    return n * computeWeightedSum(counts, g -> g * g)
        - Math.pow(computeWeightedSum(counts, g -> g), 2);
  }

  private static double computeWeightedSum(long[] counts, IntToDoubleFunction weight) {
    double sum = 0;
    for (int i = 0; i < counts.length; i++) {
      sum += counts[i] * weight.applyAsDouble(i);
    }
    return sum;
  }
}
