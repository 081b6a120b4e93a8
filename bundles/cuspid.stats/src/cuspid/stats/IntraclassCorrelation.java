package cuspid.stats;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.distribution.FDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * ICC(2,1) of Shrout and Fleiss (1979): absolute agreement of single measurements in a two-way
 * random-effects model. Values that cannot be estimated are NaN.
 *
 * @param low with {@code high}, the bounds of the 95% confidence interval
 * @param p the p-value of the F-test for zero correlation
 */
public record IntraclassCorrelation(double value, double low, double high, double p) {
  private static final double QUANTILE = 0.975;

  /** {@code rows} has one row per subject and one column per rater. */
  public static IntraclassCorrelation of(List<double[]> rows) {
    return compute(rows, true);
  }

  /** Returns the point estimate alone, which is much faster. */
  static double computeValue(List<double[]> rows) {
    return compute(rows, false).value;
  }

  private static IntraclassCorrelation compute(List<double[]> rows, boolean withInterval) {
    int n = rows.size();
    int k = n == 0 ? 0 : rows.getFirst().length;
    if (n < 2 || k < 2) {
      return new IntraclassCorrelation(Double.NaN, Double.NaN, Double.NaN, Double.NaN);
    }
    double[] subjectMeans = rows.stream().mapToDouble(row -> StatUtils.mean(row)).toArray();
    double[] raterMeans = new double[k];
    Arrays.setAll(raterMeans, j -> rows.stream().mapToDouble(row -> row[j]).sum() / n);
    double grandMean = StatUtils.mean(raterMeans);
    double meanSquareSubjects = k * StatUtils.variance(subjectMeans);
    double meanSquareRaters = n * StatUtils.variance(raterMeans);
    double meanSquareError = 0;
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < k; j++) {
        meanSquareError +=
            Math.pow(rows.get(i)[j] - subjectMeans[i] - raterMeans[j] + grandMean, 2)
                / ((n - 1.0) * (k - 1));
      }
    }
    double value =
        (meanSquareSubjects - meanSquareError)
            / (meanSquareSubjects
                + (k - 1) * meanSquareError
                + k * (meanSquareRaters - meanSquareError) / n);
    // Satterthwaite's degrees of freedom.
    double a = k * value * meanSquareRaters;
    double b = (n * (1 + (k - 1) * value) - k * value) * meanSquareError;
    double degreesOfFreedom = (a + b) * (a + b) / (a * a / (k - 1) + b * b / ((n - 1.0) * (k - 1)));
    if (!(withInterval && meanSquareError > 1e-20 && degreesOfFreedom > 0.1)) {
      return new IntraclassCorrelation(value, Double.NaN, Double.NaN, Double.NaN);
    }
    double upperF =
        new FDistribution(n - 1, degreesOfFreedom).inverseCumulativeProbability(QUANTILE);
    double lowerF =
        new FDistribution(degreesOfFreedom, n - 1).inverseCumulativeProbability(QUANTILE);
    double raterErrorTerm = k * meanSquareRaters + ((double) k * n - k - n) * meanSquareError;
    return new IntraclassCorrelation(
        value,
        n
            * (meanSquareSubjects - upperF * meanSquareError)
            / (upperF * raterErrorTerm + n * meanSquareSubjects),
        n
            * (lowerF * meanSquareSubjects - meanSquareError)
            / (raterErrorTerm + n * lowerF * meanSquareSubjects),
        new FDistribution((n - 1.0) * (k - 1), n - 1)
            .cumulativeProbability(meanSquareError / meanSquareSubjects));
  }
}
