package cuspid.stats;

import java.util.List;

/**
 * Bland-Altman analysis of two measurement methods. Differences are the first minus the second.
 *
 * @param p the p-value of the paired t-test for zero bias; NaN if the differences have zero
 *     variance
 */
public record BlandAltman(double[] means, double[] differences, double bias, double sd, double p) {
  private static final double Z_95 = 1.96;

  public static BlandAltman of(List<double[]> pairs) {
    double[] differences = pairs.stream().mapToDouble(pair -> pair[0] - pair[1]).toArray();
    SampleSummary summary = SampleSummary.of(differences);
    return new BlandAltman(
        pairs.stream().mapToDouble(pair -> (pair[0] + pair[1]) / 2).toArray(),
        differences,
        summary.mean(),
        summary.sd(),
        summary.sd() > 0 ? StudentTTests.runPaired(differences).p() : Double.NaN);
  }

  /** Returns the lower 95% limit of agreement. */
  public double getLowerLimit() {
    return bias - Z_95 * sd;
  }

  public double getUpperLimit() {
    return bias + Z_95 * sd;
  }
}
