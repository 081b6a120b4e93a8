package cuspid.stats;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * 95% percentile confidence intervals by a cluster bootstrap over patients, because the scans and
 * teeth of one patient are not independent.
 */
public record ClusterBootstrap(long seed) {
  public static final int RESAMPLE_COUNT = 2000;

  /** With fewer patients, there are too few distinct resamples to estimate the tail percentiles. */
  public static final int MIN_PATIENT_COUNT = 5;

  private static final double MIN_INTERVAL_WIDTH = 1e-12;

  /** A measurement and its patient id. */
  public record PatientValue(String patient, double value) {
    /** Returns one value per patient, the mean of its {@code values}, sorted by patient. */
    public static List<PatientValue> averageByPatient(List<PatientValue> values) {
      return values.stream()
          .collect(
              Collectors.groupingBy(
                  PatientValue::patient,
                  TreeMap::new,
                  Collectors.averagingDouble(PatientValue::value)))
          .entrySet()
          .stream()
          .map(mean -> new PatientValue(mean.getKey(), mean.getValue()))
          .toList();
    }

    public static double[] toArray(List<PatientValue> values) {
      return values.stream().mapToDouble(PatientValue::value).toArray();
    }
  }

  /** A point estimate with confidence bounds, which are NaN if they cannot be estimated. */
  public record ConfidenceInterval(double estimate, double low, double high) {}

  public ConfidenceInterval estimateMean(List<PatientValue> values) {
    return estimateContrast(List.of(values));
  }

  /**
   * Estimates the mean of {@code a} minus the mean of {@code b}. A patient in both groups is
   * resampled jointly.
   */
  public ConfidenceInterval estimateMeanDifference(List<PatientValue> a, List<PatientValue> b) {
    return estimateContrast(List.of(a, b));
  }

  /**
   * Estimates several statistics from the same resamples.
   *
   * @param patients the patient id of each item
   * @param statistics computes the statistics from the sample weight of each item; NaN if one is
   *     undefined
   */
  public List<ConfidenceInterval> estimateStatistics(
      List<String> patients, Function<int[], double[]> statistics) {
    List<String> distinctPatients = patients.stream().distinct().sorted().toList();
    int[] patientIndices =
        patients.stream().mapToInt(p -> Collections.binarySearch(distinctPatients, p)).toArray();
    double[] pointEstimates = statistics.apply(Arrays.stream(patientIndices).map(_ -> 1).toArray());
    if (distinctPatients.size() < MIN_PATIENT_COUNT) {
      return Arrays.stream(pointEstimates)
          .mapToObj(x -> new ConfidenceInterval(x, Double.NaN, Double.NaN))
          .toList();
    }
    Random random = new Random(seed);
    double[][] estimates = new double[pointEstimates.length][RESAMPLE_COUNT];
    for (int i = 0; i < RESAMPLE_COUNT; i++) {
      int[] drawCounts = new int[distinctPatients.size()];
      distinctPatients.forEach(_ -> drawCounts[random.nextInt(drawCounts.length)]++);
      double[] replicate =
          statistics.apply(Arrays.stream(patientIndices).map(o -> drawCounts[o]).toArray());
      for (int statistic = 0; statistic < pointEstimates.length; statistic++) {
        estimates[statistic][i] = replicate[statistic];
      }
    }
    return IntStream.range(0, pointEstimates.length)
        .mapToObj(i -> createPercentileInterval(pointEstimates[i], estimates[i]))
        .toList();
  }

  /** An interval of zero width shows that the sample has no variation, not that there is none. */
  private static ConfidenceInterval createPercentileInterval(double estimate, double[] resampled) {
    double low = SampleSummary.computePercentile(resampled, 2.5);
    double high = SampleSummary.computePercentile(resampled, 97.5);
    return high - low > MIN_INTERVAL_WIDTH
        ? new ConfidenceInterval(estimate, low, high)
        : new ConfidenceInterval(estimate, Double.NaN, Double.NaN);
  }

  private ConfidenceInterval estimateContrast(List<List<PatientValue>> groups) {
    // The sum and count of each group per patient; sorted, so that the result is independent of
    // input order.
    Map<String, double[]> byPatient = new TreeMap<>();
    double[] totals = new double[2 * groups.size()];
    boolean hasEnoughPatients = true;
    for (int group = 0; group < groups.size(); group++) {
      List<PatientValue> values = groups.get(group);
      hasEnoughPatients &=
          values.stream().map(PatientValue::patient).distinct().count() >= MIN_PATIENT_COUNT;
      for (PatientValue value : values) {
        double[] sums = byPatient.computeIfAbsent(value.patient(), _ -> new double[totals.length]);
        sums[2 * group] += value.value();
        sums[2 * group + 1]++;
      }
    }
    byPatient.values().forEach(sums -> accumulate(totals, sums));
    if (!hasEnoughPatients) {
      return new ConfidenceInterval(computeContrast(totals), Double.NaN, Double.NaN);
    }
    return createPercentileInterval(
        computeContrast(totals), resampleContrast(byPatient.values().toArray(double[][]::new)));
  }

  /** A resample without one of the groups gives NaN, which the percentiles ignore. */
  private double[] resampleContrast(double[][] patients) {
    Random random = new Random(seed);
    double[] estimates = new double[RESAMPLE_COUNT];
    for (int i = 0; i < RESAMPLE_COUNT; i++) {
      double[] sums = new double[patients[0].length];
      for (int draw = 0; draw < patients.length; draw++) {
        accumulate(sums, patients[random.nextInt(patients.length)]);
      }
      estimates[i] = computeContrast(sums);
    }
    return estimates;
  }

  private static void accumulate(double[] sums, double[] addends) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += addends[i];
    }
  }

  private static double computeContrast(double[] sums) {
    return sums[0] / sums[1] - (sums.length > 2 ? sums[2] / sums[3] : 0);
  }
}
