package cuspid.stats;

import cuspid.stats.ClusterBootstrap.ConfidenceInterval;
import cuspid.stats.ClusterBootstrap.PatientValue;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The agreement of measurement methods, where a patient may contribute several measurements.
 *
 * @param icc ICC(2,1), with the interval of Shrout and Fleiss if each patient has one row, and
 *     otherwise that of a {@link ClusterBootstrap}
 * @param differences of the first two methods, over all rows
 * @param p the p-value of the t-test of the patients' mean differences
 */
public record MethodAgreement(ConfidenceInterval icc, BlandAltman differences, double p) {
  /**
   * Each of {@code rows} has one value per method, and the patient at its index in {@code
   * patients}.
   */
  public static MethodAgreement of(
      List<double[]> rows, List<String> patients, ClusterBootstrap bootstrap) {
    BlandAltman differences = BlandAltman.of(rows);
    double[] means =
        PatientValue.toArray(
            PatientValue.averageByPatient(
                IntStream.range(0, rows.size())
                    .mapToObj(i -> new PatientValue(patients.get(i), differences.differences()[i]))
                    .toList()));
    double p = SampleSummary.of(means).sd() > 0 ? StudentTTests.runPaired(means).p() : Double.NaN;
    if (means.length == rows.size()) {
      IntraclassCorrelation icc = IntraclassCorrelation.of(rows);
      return new MethodAgreement(
          new ConfidenceInterval(icc.value(), icc.low(), icc.high()), differences, p);
    }
    List<ConfidenceInterval> resampled =
        bootstrap.estimateStatistics(
            patients,
            weights ->
                new double[] {IntraclassCorrelation.computeValue(repeatRows(rows, weights))});
    return new MethodAgreement(resampled.getFirst(), differences, p);
  }

  private static List<double[]> repeatRows(List<double[]> rows, int[] weights) {
    return IntStream.range(0, rows.size())
        .boxed()
        .flatMap(i -> Collections.nCopies(weights[i], rows.get(i)).stream())
        .toList();
  }
}
