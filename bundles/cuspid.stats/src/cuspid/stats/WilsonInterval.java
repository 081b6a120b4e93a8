package cuspid.stats;

import cuspid.stats.ClusterBootstrap.ConfidenceInterval;
import cuspid.stats.ClusterBootstrap.PatientValue;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Wilson's 95% score interval of a proportion. Where a patient contributes several trials, their
 * count is divided by the design effect (Rao and Scott, 1992).
 */
public final class WilsonInterval {
  private static final double Z = StandardNormal.computeQuantile(0.975);

  private WilsonInterval() {}

  /** Each of {@code trials} is 1 for a success and 0 otherwise. Without any, all values are NaN. */
  public static ConfidenceInterval estimateProportion(List<PatientValue> trials) {
    double proportion =
        trials.stream().mapToDouble(PatientValue::value).average().orElse(Double.NaN);
    double size = computeEffectiveSize(trials, proportion);
    double centre = (size * proportion + Z * Z / 2) / (size + Z * Z);
    double halfWidth =
        Z * Math.sqrt(size * proportion * (1 - proportion) + Z * Z / 4) / (size + Z * Z);
    return new ConfidenceInterval(
        proportion,
        proportion == 0 ? 0 : centre - halfWidth,
        proportion == 1 ? 1 : centre + halfWidth);
  }

  /**
   * Returns the mean of the defined {@code proportions}, with the interval of the method of
   * variance estimates recovery (Zou and Donner, 2008).
   */
  public static ConfidenceInterval computeMacroAverage(List<ConfidenceInterval> proportions) {
    double sum = 0;
    double lowerVariance = 0;
    double upperVariance = 0;
    int count = 0;
    for (ConfidenceInterval proportion : proportions) {
      if (!Double.isNaN(proportion.estimate())) {
        sum += proportion.estimate();
        lowerVariance += Math.pow(proportion.estimate() - proportion.low(), 2);
        upperVariance += Math.pow(proportion.high() - proportion.estimate(), 2);
        count++;
      }
    }
    return new ConfidenceInterval(
        sum / count,
        (sum - Math.sqrt(lowerVariance)) / count,
        (sum + Math.sqrt(upperVariance)) / count);
  }

  /**
   * Lies between the patient count and the trial count. It is the former where the design effect
   * cannot be estimated: with few patients, or without any variation.
   */
  private static double computeEffectiveSize(List<PatientValue> trials, double proportion) {
    Map<String, Double> residuals =
        trials.stream()
            .collect(
                Collectors.groupingBy(
                    PatientValue::patient,
                    TreeMap::new,
                    Collectors.summingDouble(trial -> trial.value() - proportion)));
    int patientCount = residuals.size();
    if (patientCount < ClusterBootstrap.MIN_PATIENT_COUNT || proportion == 0 || proportion == 1) {
      return patientCount;
    }
    double variance =
        residuals.values().stream()
                .mapToDouble(residual -> Math.pow(residual / trials.size(), 2))
                .sum()
            * patientCount
            / (patientCount - 1);
    return Math.clamp(proportion * (1 - proportion) / variance, patientCount, trials.size());
  }
}
