package cuspid.evaluate;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.stats.ClusterBootstrap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A subset of a cohort's scans, or of each scan's teeth.
 *
 * @param id the name used in output files
 */
record CohortSubgroup(
    String id, String title, Predicate<ScoredCase> scanFilter, IntPredicate toothFilter) {
  static final CohortSubgroup ALL = new CohortSubgroup("all", "All teeth", _ -> true, _ -> true);

  /**
   * A column with more distinct values is treated as measurements or identifiers, not as
   * categories.
   */
  static final int MAX_GROUPS = 6;

  /**
   * Subgroups that partition the cohort.
   *
   * @param paired whether each scan belongs to all subgroups and paired tests apply
   */
  record CohortPartition(List<CohortSubgroup> subgroups, boolean paired) {}

  /** Partitions by region, by jaw, and by each categorical column of the case table. */
  static List<CohortPartition> createPartitions(SegmentationStudy study) {
    List<CohortPartition> partitions = new ArrayList<>();
    partitions.add(
        new CohortPartition(
            List.of(
                new CohortSubgroup("anterior", "Anterior teeth", _ -> true, Fdi::isAnterior),
                new CohortSubgroup(
                    "posterior", "Posterior teeth", _ -> true, t -> !Fdi.isAnterior(t))),
            !study.protocol().unpairedRegions()));
    partitions.add(
        new CohortPartition(
            List.of(
                new CohortSubgroup(
                    "upper", "Upper jaw", scan -> scan.jaw() == Jaw.UPPER, _ -> true),
                new CohortSubgroup(
                    "lower", "Lower jaw", scan -> scan.jaw() == Jaw.LOWER, _ -> true)),
            false));
    getColumnValues(study)
        .forEach((column, values) -> {
          if (isCategorical(values)) {
            partitions.add(
                new CohortPartition(values.stream().map(v -> of(column, v)).toList(), false));
          }
        });
    return partitions.stream()
        .map(partition ->
            new CohortPartition(
                partition.subgroups().stream().filter(p -> p.isPresentIn(study)).toList(),
                partition.paired()))
        .toList();
  }

  /** Returns the distinct values of each column of the case table. */
  static Map<String, Set<String>> getColumnValues(SegmentationStudy study) {
    Map<String, Set<String>> columns = new TreeMap<>();
    for (ScoredCase scoredCase : study.cases()) {
      for (Map.Entry<String, String> group : scoredCase.subject().groups().entrySet()) {
        if (!group.getValue().isBlank()) {
          columns.computeIfAbsent(group.getKey(), _ -> new TreeSet<>()).add(group.getValue());
        }
      }
    }
    return columns;
  }

  /** Whether the subgroup selects whole scans, rather than a region of each. */
  boolean partitionsScans() {
    return IntStream.range(0, Fdi.LIMIT).filter(Fdi::isTooth).allMatch(toothFilter);
  }

  static boolean isCategorical(Set<String> values) {
    return values.size() > 1 && values.size() <= MAX_GROUPS;
  }

  /**
   * Returns the scan's mean over this subgroup's teeth; NaN if the scan has none in the subgroup.
   */
  double computeValue(ScoredCase scan, String algorithm, SegmentationMetric metric) {
    return scanFilter.test(scan)
        ? scan.getScore(algorithm).computeMean(metric, toothFilter)
        : Double.NaN;
  }

  /** Returns one value per case of {@code study}, including NaN. */
  double[] computeValues(SegmentationStudy study, String algorithm, SegmentationMetric metric) {
    return study.cases().stream()
        .mapToDouble(scan -> computeValue(scan, algorithm, metric))
        .toArray();
  }

  /** Pairs each case's value with its patient and drops NaN values. */
  static List<ClusterBootstrap.PatientValue> toPatientValues(
      SegmentationStudy study, double... values) {
    List<ClusterBootstrap.PatientValue> definedValues = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      if (!Double.isNaN(values[i])) {
        definedValues.add(
            new ClusterBootstrap.PatientValue(
                study.getPatientKey(study.cases().get(i)), values[i]));
      }
    }
    return definedValues;
  }

  private boolean isPresentIn(SegmentationStudy study) {
    return !toPatientValues(
            study,
            computeValues(study, study.getAlgorithmNames().getFirst(), SegmentationMetric.DICE))
        .isEmpty();
  }

  private static CohortSubgroup of(String column, String value) {
    return new CohortSubgroup(
        column + "=" + value,
        column + ": " + value,
        scan -> value.equals(scan.subject().groups().get(column)),
        _ -> true);
  }
}
