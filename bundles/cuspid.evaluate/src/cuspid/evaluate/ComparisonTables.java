package cuspid.evaluate;

import cuspid.data.Block;
import cuspid.findings.ReportFormat;
import cuspid.stats.ClusterBootstrap;
import cuspid.stats.RankTests;
import cuspid.stats.SampleSummary;
import cuspid.stats.ShapiroWilk;
import cuspid.stats.TwoSampleComparison;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Table 2 of Adabdokht et al. (2026) for one metric, and its statistical tests. */
record ComparisonTables(
    SegmentationStudy study,
    List<CohortSubgroup.CohortPartition> divisions,
    SegmentationMetric metric,
    List<StatisticalContrast> contrasts) {

  static ComparisonTables of(
      SegmentationStudy study,
      List<CohortSubgroup.CohortPartition> divisions,
      SegmentationMetric metric) {
    return new ComparisonTables(
        study, divisions, metric, StatisticalContrast.computeAll(study, divisions, metric));
  }

  Block.Grid createMedianTable() {
    RowTableBuilder rows = new RowTableBuilder();
    addMedianRow(rows, CohortSubgroup.ALL);
    for (CohortSubgroup.CohortPartition division : divisions) {
      division.subgroups().forEach(part -> addMedianRow(rows, part));
      ComparisonPair.listCombinations(division.subgroups())
          .forEach(pair -> addSubgroupComparisonRow(rows, pair));
    }
    return new Block.Grid(
        metric.getColumnName() + "-by-subgroup",
        metric.getTitle() + " by subgroup: median (IQR) of the per-scan means.",
        rows.toTable(),
        createFootnote(
            study.getAlgorithmNames().size() > 2
                ? "Friedman's test is an unadjusted omnibus test across the algorithms;"
                    + " pairwise tests are in the table of all tests."
                : ""));
  }

  Block.Grid createTestTable() {
    RowTableBuilder rows = new RowTableBuilder();
    for (StatisticalContrast contrast : contrasts) {
      StatisticalContrast.ContrastGroup a = contrast.a();
      StatisticalContrast.ContrastGroup b = contrast.b();
      boolean isBetweenAlgorithms = contrast.isBetweenAlgorithms();
      Optional<TwoSampleComparison.PerformedTest> test = findTest(contrast);
      rows.addRow()
          .putCell("Within", isBetweenAlgorithms ? a.subgroup().title() : a.algorithm())
          .putCell(
              "Comparison",
              isBetweenAlgorithms
                  ? a.algorithm() + " − " + b.algorithm()
                  : formatComparisonTitle(a.subgroup(), b.subgroup(), " − "))
          .putCell("n", contrast.countA() + (contrast.paired() ? "" : ", " + contrast.countB()))
          .putCell("Difference (95% CI)", ReportFormat.formatInterval(contrast.difference()))
          .putCell(
              "Normality p",
              test.map(t -> ReportFormat.formatPValue(t.normalityP()))
                  .orElse(ReportFormat.MISSING_VALUE))
          .putCell("Test", test.map(t -> t.method().getTitle()).orElse("none"))
          .putCell(
              "Statistic",
              test.map(t -> ReportFormat.formatNumber(t.result().statistic(), 2))
                  .orElse(ReportFormat.MISSING_VALUE))
          .putCell(
              "Effect",
              test.map(t -> ReportFormat.formatNumber(t.result().effectSize(), 2))
                  .orElse(ReportFormat.MISSING_VALUE))
          .putCell("p", ReportFormat.formatPValueWithAsterisk(contrast.comparison().getPValue()))
          .putCell("Holm p", ReportFormat.formatPValueWithAsterisk(contrast.holmP()));
    }
    return new Block.Grid(
        metric.getColumnName() + "-tests",
        metric.getTitle() + ": all tests.",
        rows.toTable(),
        createFootnote(
            "The difference is that of the means. The effect is Cohen's d for t-tests (on the differences, where paired) and the"
                + " rank-biserial correlation otherwise. A confidence interval requires "
                + ClusterBootstrap.MIN_PATIENT_COUNT
                + " patients."));
  }

  private void addMedianRow(RowTableBuilder rows, CohortSubgroup subgroup) {
    double[][] values =
        study.getAlgorithmNames().stream()
            .map(name -> subgroup.computeValues(study, name, metric))
            .toArray(double[][]::new);
    rows.addRow()
        .putCell("Subgroup", subgroup.title())
        .putCell("Scans", SampleSummary.of(values[0]).n());
    for (int i = 0; i < values.length; i++) {
      rows.putCell(
          study.getAlgorithmNames().get(i),
          ReportFormat.formatMedianAndQuartiles(SampleSummary.of(values[i])));
    }
    if (values.length == 2) {
      StatisticalContrast contrast =
          findContrast(study.getAlgorithmNames().getFirst(), subgroup, subgroup);
      rows.putCell("Test", findTest(contrast).map(test -> test.method().getTitle()).orElse("none"))
          .putCell("p", ReportFormat.formatPValueWithAsterisk(contrast.comparison().getPValue()))
          .putCell("Holm p", ReportFormat.formatPValueWithAsterisk(contrast.holmP()));
    } else if (values.length > 2) {
      rows.putCell("Friedman p", ReportFormat.formatPValueWithAsterisk(computeFriedmanP(values)));
    }
  }

  private double computeFriedmanP(double[]... values) {
    double[][] completeValues =
        Stream.of(values)
            .map(caseValues -> study.toTestUnits(CohortSubgroup.toPatientValues(study, caseValues)))
            .map(ClusterBootstrap.PatientValue::toArray)
            .toArray(double[][]::new);
    return completeValues[0].length < ShapiroWilk.MIN_SAMPLE_SIZE
        ? Double.NaN
        : RankTests.runFriedman(completeValues).p();
  }

  /**
   * Omits the words common to both titles, as in "Upper vs lower" or "crowding: mild vs severe".
   */
  private static String formatComparisonTitle(
      CohortSubgroup a, CohortSubgroup b, String separator) {
    String first = a.id().contains("=") ? a.title() : a.title().replaceFirst(" \\w+$", "");
    return first + separator + b.id().replaceFirst("^[^=]*=", "");
  }

  private void addSubgroupComparisonRow(RowTableBuilder rows, ComparisonPair<CohortSubgroup> pair) {
    rows.addRow().putCell("", formatComparisonTitle(pair.a(), pair.b(), " vs ")).putCell("", "");
    for (String name : study.getAlgorithmNames()) {
      StatisticalContrast contrast = findContrast(name, pair.a(), pair.b());
      rows.putCell(
          "",
          findTest(contrast)
              .map(test ->
                  ReportFormat.formatPValueInline(test.getPValue())
                      + (test.getPValue() < ReportFormat.SIGNIFICANCE_LEVEL ? "*" : "")
                      + ("\n"
                          + test.method().getTitle()
                          + "; Holm "
                          + ReportFormat.formatPValueWithAsterisk(contrast.holmP())))
              .orElse("no test"));
    }
  }

  private StatisticalContrast findContrast(String algorithm, CohortSubgroup a, CohortSubgroup b) {
    return contrasts.stream()
        .filter(c ->
            c.a().equals(new StatisticalContrast.ContrastGroup(algorithm, a))
                && c.b().subgroup().equals(b))
        .findFirst()
        .orElseThrow();
  }

  private String createFootnote(String extraNote) {
    Stream<String> reasons = contrasts.stream().map(StatisticalContrast::getNote);
    long testCount = contrasts.stream().filter(contrast -> findTest(contrast).isPresent()).count();
    String significanceNote =
        testCount == 0
            ? ""
            : "* p < "
                + ReportFormat.SIGNIFICANCE_LEVEL
                + ". Holm's adjustment is over the "
                + ReportFormat.formatCount(testCount, "test", "tests")
                + " performed on this metric. Their unit is the "
                + study.protocol().unit().getLabel()
                + ".";
    return Stream.concat(Stream.of(significanceNote, extraNote), reasons)
        .filter(sentence -> !sentence.isEmpty())
        .distinct()
        .collect(Collectors.joining(" "));
  }

  private static Optional<TwoSampleComparison.PerformedTest> findTest(
      StatisticalContrast contrast) {
    return contrast.comparison() instanceof TwoSampleComparison.PerformedTest test
        ? Optional.of(test)
        : Optional.empty();
  }
}
