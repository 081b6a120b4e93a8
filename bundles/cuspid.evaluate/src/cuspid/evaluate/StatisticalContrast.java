package cuspid.evaluate;

import cuspid.findings.ReportFormat;
import cuspid.stats.ClusterBootstrap;
import cuspid.stats.ClusterBootstrap.PatientValue;
import cuspid.stats.HolmCorrection;
import cuspid.stats.TwoSampleComparison;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A comparison of two sets of per-patient or per-scan means: two algorithms in one subgroup, or two
 * subgroups of one algorithm.
 *
 * @param excludedPatientCount the patients omitted from a group so that the groups are paired or
 *     disjoint
 * @param difference mean of {@code a} minus mean of {@code b}
 * @param holmP p-value, Holm-adjusted over all contrasts of the metric
 */
record StatisticalContrast(
    SegmentationMetric metric,
    ContrastGroup a,
    ContrastGroup b,
    int countA,
    int countB,
    boolean paired,
    int excludedPatientCount,
    TwoSampleComparison comparison,
    ClusterBootstrap.ConfidenceInterval difference,
    double holmP) {

  /** One algorithm's scores in one subgroup. */
  record ContrastGroup(String algorithm, CohortSubgroup subgroup) {}

  private record Samples(
      List<PatientValue> a, List<PatientValue> b, boolean paired, int excludedPatientCount) {
    /**
     * Takes the patients in both groups as pairs if they are at least half of the smaller group.
     * Otherwise they count only in the smaller group, which makes the samples independent. Both
     * lists have one value per patient, sorted.
     */
    static Samples selectPairedOrDisjoint(List<PatientValue> a, List<PatientValue> b) {
      Set<String> shared =
          a.stream().map(PatientValue::patient).collect(Collectors.toCollection(HashSet::new));
      shared.retainAll(b.stream().map(PatientValue::patient).collect(Collectors.toSet()));
      Predicate<PatientValue> isShared = value -> shared.contains(value.patient());
      if (!shared.isEmpty() && 2 * shared.size() >= Math.min(a.size(), b.size())) {
        return new Samples(
            a.stream().filter(isShared).toList(),
            b.stream().filter(isShared).toList(),
            true,
            a.size() + b.size() - 2 * shared.size());
      }
      return a.size() <= b.size()
          ? new Samples(a, b.stream().filter(isShared.negate()).toList(), false, shared.size())
          : new Samples(a.stream().filter(isShared.negate()).toList(), b, false, shared.size());
    }
  }

  /** Returns the contrasts between algorithms first, starting with those over all teeth. */
  static List<StatisticalContrast> computeAll(
      SegmentationStudy study,
      List<CohortSubgroup.CohortPartition> divisions,
      SegmentationMetric metric) {
    List<CohortSubgroup> subgroups = new ArrayList<>(List.of(CohortSubgroup.ALL));
    divisions.forEach(division -> subgroups.addAll(division.subgroups()));
    List<StatisticalContrast> contrasts = new ArrayList<>();
    for (CohortSubgroup subgroup : subgroups) {
      for (ComparisonPair<String> pair :
          ComparisonPair.listCombinations(study.getAlgorithmNames())) {
        ContrastGroup a = new ContrastGroup(pair.a(), subgroup);
        contrasts.add(of(study, metric, a, new ContrastGroup(pair.b(), subgroup), true));
      }
    }
    for (CohortSubgroup.CohortPartition division : divisions) {
      for (ComparisonPair<CohortSubgroup> pair :
          ComparisonPair.listCombinations(division.subgroups())) {
        for (String name : study.getAlgorithmNames()) {
          ContrastGroup a = new ContrastGroup(name, pair.a());
          contrasts.add(of(study, metric, a, new ContrastGroup(name, pair.b()), division.paired()));
        }
      }
    }
    double[] adjustedP =
        HolmCorrection.adjustPValues(
            contrasts.stream().mapToDouble(c -> c.comparison.getPValue()).toArray());
    return IntStream.range(0, adjustedP.length)
        .mapToObj(i -> contrasts.get(i).withHolmP(adjustedP[i]))
        .toList();
  }

  boolean isBetweenAlgorithms() {
    return !a.algorithm().equals(b.algorithm());
  }

  /** Explains a skipped test or omitted patients; usually empty. */
  String getNote() {
    String exclusion =
        excludedPatientCount == 0
            ? ""
            : (paired
                    ? "A paired test omits %s with scans in only one group."
                    : "A two-sample test counts %s with scans in both groups in the smaller group only.")
                .formatted(ReportFormat.formatCount(excludedPatientCount, "patient", "patients"));
    return ((comparison instanceof TwoSampleComparison.SkippedTest(String reason) ? reason : "")
            + " "
            + exclusion)
        .strip();
  }

  /** Returns the number of units compared; one in both of two unpaired groups counts twice. */
  int getSampleCount() {
    return paired ? countA : countA + countB;
  }

  private static StatisticalContrast of(
      SegmentationStudy study,
      SegmentationMetric metric,
      ContrastGroup a,
      ContrastGroup b,
      boolean paired) {
    double[] valuesA = a.subgroup().computeValues(study, a.algorithm(), metric);
    double[] valuesB = b.subgroup().computeValues(study, b.algorithm(), metric);
    for (int i = 0; paired && i < valuesA.length; i++) {
      if (Double.isNaN(valuesA[i] + valuesB[i])) {
        valuesA[i] = Double.NaN;
        valuesB[i] = Double.NaN;
      }
    }
    List<PatientValue> unitsA = study.toTestUnits(CohortSubgroup.toPatientValues(study, valuesA));
    List<PatientValue> unitsB = study.toTestUnits(CohortSubgroup.toPatientValues(study, valuesB));
    // Jaws and the groups of a case table partition the scans, but may share patients.
    boolean partitionsScans = a.subgroup().partitionsScans() && !a.subgroup().equals(b.subgroup());
    Samples samples =
        study.isTestedByPatient() && partitionsScans
            ? Samples.selectPairedOrDisjoint(unitsA, unitsB)
            : new Samples(unitsA, unitsB, paired, 0);
    double[] x = PatientValue.toArray(samples.a);
    double[] y = PatientValue.toArray(samples.b);
    TwoSampleComparison comparison =
        samples.paired
            ? TwoSampleComparison.comparePaired(x, y)
            : TwoSampleComparison.compareIndependent(x, y, Math.min(unitsA.size(), unitsB.size()));
    ClusterBootstrap.ConfidenceInterval difference =
        study.createBootstrap().estimateMeanDifference(samples.a, samples.b);
    return new StatisticalContrast(
        metric,
        a,
        b,
        x.length,
        y.length,
        samples.paired,
        samples.excludedPatientCount,
        comparison,
        difference,
        Double.NaN);
  }

  private StatisticalContrast withHolmP(double p) {
    return new StatisticalContrast(
        metric, a, b, countA, countB, paired, excludedPatientCount, comparison, difference, p);
  }
}
