package cuspid.stats;

import java.util.Arrays;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/**
 * Descriptive statistics of a sample. All are NaN for an empty sample, and {@code sd} is NaN for a
 * single value.
 *
 * @param sd the sample standard deviation, with n - 1 in the denominator
 */
public record SampleSummary(int n, double mean, double sd, double q1, double median, double q3) {
  /** Summarizes {@code sample}, ignoring NaN values. */
  public static SampleSummary of(double... sample) {
    double[] values = Arrays.stream(sample).filter(value -> !Double.isNaN(value)).toArray();
    return new SampleSummary(
        values.length,
        StatUtils.mean(values),
        values.length < 2 ? Double.NaN : Math.sqrt(StatUtils.variance(values)),
        computePercentile(values, 25),
        computePercentile(values, 50),
        computePercentile(values, 75));
  }

  /** Uses linear interpolation (type 7), the default of NumPy and R. */
  static double computePercentile(double[] values, double percent) {
    return new Percentile()
        .withEstimationType(Percentile.EstimationType.R_7)
        .evaluate(values, percent);
  }
}
