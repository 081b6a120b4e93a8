package cuspid.toothlm;

import static cuspid.data.MissingValues.nullToNan;

import cuspid.data.Resorption;
import cuspid.io.NamedColumnTable;
import cuspid.stats.SampleSummary;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The manual measurements and grades of one tooth.
 *
 * @param lengths per operator, at T0 and T1; NaN if missing
 * @param grades per clinician, whether the loss was graded as 2 mm or more
 */
record ManualMeasurement(int fdi, Map<String, double[]> lengths, Map<String, Boolean> grades) {
  private static final String[] PATIENT_COLUMNS = {
    "patient", "case", "patient id", "subject", "id"
  };

  /** Returns the teeth keyed by the patient's {@link NamedColumnTable#normalizeKey}. */
  static Map<String, Map<Integer, ManualMeasurement>> readTables(
      Optional<Path> measurements, Optional<Path> clinicians) {
    Map<String, Map<Integer, ManualMeasurement>> patients = new TreeMap<>();
    for (NamedColumnTable.NamedRow row :
        measurements
            .map(file -> NamedColumnTable.readTable(file, "tooth", "patient").getRows())
            .orElse(List.of())) {
      double[] lengths = {
        row.getDouble("length_t0_mm", "length t0", "t0 mm", "t0"),
        row.getDouble("length_t1_mm", "length t1", "t1 mm", "t1")
      };
      if (Arrays.stream(lengths)
          .anyMatch(length ->
              length < ToothLengthNode.MIN_PLAUSIBLE_LENGTH
                  || length > ToothLengthNode.MAX_PLAUSIBLE_LENGTH)) {
        throw row.createException("length must be in millimetres, from 5 to 45");
      }
      if (getOrCreateForRow(patients, row)
              .lengths
              .put(
                  NamedColumnTable.normalizeKey(
                      row.getStringOrEmpty("operator", "rater", "observer")),
                  lengths)
          != null) {
        throw row.createException(
            "duplicate tooth for one operator; identify the operators in a column 'operator'");
      }
    }
    for (NamedColumnTable.NamedRow row :
        clinicians
            .map(file -> NamedColumnTable.readTable(file, "tooth", "grade").getRows())
            .orElse(List.of())) {
      String grade = row.getString("grade").replaceAll("(?i)\\s|mm", "").replace("≥", ">=");
      if (!List.of("", "<2", ">=2").contains(grade)) {
        throw row.createException("grade must be <2 or >=2");
      }
      if (!grade.isEmpty()
          && getOrCreateForRow(patients, row)
                  .grades
                  .put(
                      NamedColumnTable.normalizeKey(
                          row.getStringOrEmpty("clinician", "rater", "observer")),
                      ">=2".equals(grade))
              != null) {
        throw row.createException(
            "duplicate tooth for one clinician; identify the clinicians in a column 'clinician'");
      }
    }
    return patients;
  }

  private static ManualMeasurement getOrCreateForRow(
      Map<String, Map<Integer, ManualMeasurement>> patients, NamedColumnTable.NamedRow row) {
    return getOrCreate(
        patients.computeIfAbsent(
            NamedColumnTable.normalizeKey(row.getNonEmptyString(PATIENT_COLUMNS)),
            _ -> new TreeMap<>()),
        row.getFdiNumber());
  }

  /**
   * Adds the ground truth as an operator. Both lengths are along the T0 axis, as in manual
   * measurement.
   */
  static void addGroundTruth(Map<Integer, ManualMeasurement> teeth, Resorption.Change groundTruth) {
    double[] lengthPair = {
      nullToNan(groundTruth.lengthT0()),
      nullToNan(groundTruth.lengthT0()) - nullToNan(groundTruth.loss())
    };
    getOrCreate(teeth, groundTruth.fdi()).lengths.put("truth", lengthPair);
  }

  private static ManualMeasurement getOrCreate(Map<Integer, ManualMeasurement> teeth, int fdi) {
    return teeth.computeIfAbsent(
        fdi, _ -> new ManualMeasurement(fdi, new TreeMap<>(), new TreeMap<>()));
  }

  /** Returns the mean over the operators who measured {@code quantity}. */
  double computeMean(ResorptionQuantity quantity) {
    return SampleSummary.of(
            lengths.values().stream().mapToDouble(quantity::computeFromLengths).toArray())
        .mean();
  }

  /** Returns NaN if {@code operator} did not measure {@code quantity}. */
  double getValue(String operator, ResorptionQuantity quantity) {
    double[] lengthPair = lengths.get(operator);
    return lengthPair == null ? Double.NaN : quantity.computeFromLengths(lengthPair);
  }
}
