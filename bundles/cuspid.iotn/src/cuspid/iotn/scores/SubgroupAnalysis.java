package cuspid.iotn.scores;

import cuspid.data.AestheticGrade;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.dataset.PhotoLabels;
import cuspid.findings.ReportFormat;
import cuspid.io.NamedColumnTable;
import cuspid.iotn.aesthetic.GradingScheme;
import cuspid.stats.ClusterBootstrap;
import cuspid.stats.InterRaterAgreement;
import cuspid.stats.SampleSummary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Inter-rater agreement and subgroup metrics, from the label table's additional columns. */
record SubgroupAnalysis(
    List<GradeEvaluation.EvaluatedGradeCase> cohort, ClusterBootstrap bootstrap) {
  private static final Pattern RATER_COLUMN_PATTERN = Pattern.compile("(?i)ac[\\W_\\d].*");
  private static final Pattern NUMBER_PATTERN = Pattern.compile("[+-]?\\d*\\.?\\d+");
  private static final int MAX_GROUPS = 8;
  private static final String NOT_STATED = "not stated";
  private static final Path TABLE = Path.of("the label table");

  /** Pairwise agreement among the reference and the raters, on all graded cases. */
  GradeMetricsTable computeRaterAgreement(List<String> columnNames) {
    Map<String, Function<GradeEvaluation.EvaluatedGradeCase, Optional<AestheticGrade>>> raters =
        new LinkedHashMap<>();
    raters.put("reference", row -> Optional.of(row.groundTruth()));
    for (String column :
        columnNames.isEmpty()
            ? getColumnNames().filter(this::isRater).toList()
            : requireColumns(columnNames)) {
      raters.put(column, row -> PhotoLabels.parseGrade(toRow(row.subject()), column));
    }
    var raterEntries = List.copyOf(raters.entrySet());
    GradeMetricsTable table = GradeMetricsTable.ofAgreement("Rater", "Other rater");
    for (int i = 0; i < raterEntries.size(); i++) {
      var firstRater = raterEntries.get(i);
      for (var secondRater : raterEntries.subList(i + 1, raterEntries.size())) {
        List<InterRaterAgreement.RatingPair> pairs = new ArrayList<>();
        for (GradeEvaluation.EvaluatedGradeCase row : cohort) {
          Optional<AestheticGrade> first = firstRater.getValue().apply(row);
          Optional<AestheticGrade> second = secondRater.getValue().apply(row);
          if (first.isPresent() && second.isPresent()) {
            pairs.add(
                new InterRaterAgreement.RatingPair(
                    row.getPatientKey(), first.get().low(), second.get().low()));
          }
        }
        table.addRow(
            List.of(firstRater.getKey(), secondRater.getKey()),
            new InterRaterAgreement(pairs),
            bootstrap);
      }
    }
    return table;
  }

  /** Metrics of each scheme in each subgroup. Defaults to the columns with few distinct values. */
  GradeMetricsTable computeSubgroupMetrics(GradeEvaluation evaluation, List<String> columnNames) {
    GradeMetricsTable table = GradeMetricsTable.ofClasses("Column", "Group", "Model", "Scheme");
    for (String column :
        columnNames.isEmpty()
            ? getColumnNames().filter(this::isGroup).toList()
            : requireColumns(columnNames)) {
      Function<GradeEvaluation.EvaluatedGradeCase, String> group = createGroupingFunction(column);
      evaluation.rows().stream()
          .collect(Collectors.groupingBy(group, TreeMap::new, Collectors.toList()))
          .forEach((name, rows) -> {
            var subgroup = new GradeEvaluation(evaluation.graders(), rows);
            for (GradeEvaluation.EvaluatedGrader grader : evaluation.graders()) {
              for (GradingScheme scheme : evaluation.getSupportedSchemes(grader)) {
                List<String> names =
                    List.of(column, name, grader.name(), evaluation.getSchemeLabel(grader, scheme));
                table.addRow(names, subgroup.toClassification(grader, scheme));
              }
            }
          });
    }
    return table;
  }

  /** A numeric column with many values, such as age, is split at its median. */
  private Function<GradeEvaluation.EvaluatedGradeCase, String> createGroupingFunction(
      String column) {
    List<String> values = getColumnValues(column);
    boolean splitAtMedian =
        values.stream().distinct().count() > MAX_GROUPS
            && values.stream().allMatch(NUMBER_PATTERN.asMatchPredicate());
    double median =
        splitAtMedian
            ? SampleSummary.of(values.stream().mapToDouble(Double::parseDouble).toArray()).median()
            : 0;
    return row -> {
      String value = toRow(row.subject()).getStringOrEmpty(column);
      if (value.isEmpty() || !splitAtMedian) {
        return value.isEmpty() ? NOT_STATED : value;
      }
      return (Double.parseDouble(value) <= median ? "at most " : "over ")
          + ReportFormat.formatNumber(median, 2);
    };
  }

  private boolean isRater(String column) {
    return RATER_COLUMN_PATTERN.matcher(column).matches()
        && !isOneOf(column, PhotoLabels.getGradeColumnNames());
  }

  private boolean isGroup(String column) {
    long distinctCount = getColumnValues(column).stream().distinct().count();
    return !isRater(column)
        && !isOneOf(column, PhotoLabels.getGradeColumnNames())
        && distinctCount > 1
        && distinctCount <= Math.min(MAX_GROUPS, cohort.size() / 2);
  }

  private static boolean isOneOf(String column, String... names) {
    return !NamedColumnTable.createRow(TABLE, Map.of(column, column))
        .getStringOrEmpty(names)
        .isEmpty();
  }

  private List<String> requireColumns(List<String> columnNames) {
    for (String column : columnNames) {
      if (getColumnValues(column).isEmpty()) {
        throw new CuspidException(
            "no case has a value for %s; the columns are %s"
                .formatted(column, getColumnNames().collect(Collectors.joining(", "))));
      }
    }
    return columnNames;
  }

  private Stream<String> getColumnNames() {
    return cohort.stream()
        .flatMap(row -> row.subject().groups().keySet().stream())
        .distinct()
        .sorted();
  }

  private List<String> getColumnValues(String column) {
    return cohort.stream()
        .map(row -> toRow(row.subject()).getStringOrEmpty(column))
        .filter(value -> !value.isEmpty())
        .toList();
  }

  private static NamedColumnTable.NamedRow toRow(Case subject) {
    return NamedColumnTable.createRow(TABLE, subject.groups());
  }
}
