package cuspid.toothlm;

import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.Chart;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Resorption;
import cuspid.data.Table;
import cuspid.findings.DistinctCases;
import cuspid.findings.ReportFormat;
import cuspid.stats.BlandAltman;
import cuspid.stats.ClassProportion;
import cuspid.stats.ClassificationResult;
import cuspid.stats.ClusterBootstrap;
import cuspid.stats.ConfusionMatrix;
import cuspid.stats.MethodAgreement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Compares the automatic measurements of a cohort's teeth with manual measurements. */
record AgreementTables(
    List<ToothMeasurements> teeth,
    ManualAgreementNode.AnalysisUnit unit,
    DistinctCases distinctCases) {
  private static final ClusterBootstrap BOOTSTRAP = new ClusterBootstrap(0);

  /**
   * The measurements of one tooth, with one entry per {@link ResorptionQuantity}.
   *
   * @param onReference measured on the reference segmentations
   */
  record ToothMeasurements(
      Case subject, ManualMeasurement manual, double[] automatic, double[] onReference) {}

  private record MeasurementGroup(
      String jaw, ResorptionQuantity quantity, List<ToothMeasurements> teeth) {
    List<double[]> selectCompleteRows(Function<ToothMeasurements, double[]> measurements) {
      return selectCompleteTeeth(measurements).stream().map(measurements).toList();
    }

    List<ToothMeasurements> selectCompleteTeeth(
        Function<ToothMeasurements, double[]> measurements) {
      return teeth.stream()
          .filter(tooth -> Arrays.stream(measurements.apply(tooth)).noneMatch(Double::isNaN))
          .toList();
    }

    Function<ToothMeasurements, double[]> pairWithManual(
        Function<ToothMeasurements, double[]> source) {
      return tooth ->
          new double[] {
            source.apply(tooth)[quantity.ordinal()], tooth.manual.computeMean(quantity)
          };
    }
  }

  private MethodAgreement computeAgreement(
      MeasurementGroup group, Function<ToothMeasurements, double[]> measurements) {
    return MethodAgreement.of(
        group.selectCompleteRows(measurements),
        group.selectCompleteTeeth(measurements).stream().map(this::getUnitKey).toList(),
        BOOTSTRAP);
  }

  /** Teeth with the same key are not independent. */
  private String getUnitKey(ToothMeasurements tooth) {
    return unit == ManualAgreementNode.AnalysisUnit.PATIENT
        ? distinctCases.getPatientKey(tooth.subject)
        : tooth.subject.id() + "/" + tooth.manual.fdi();
  }

  private String getPairedFootnote() {
    return "ICC(2,1) for absolute agreement, with its 95% confidence interval; Bland-Altman limits of agreement; paired t-test. "
        + (unit == ManualAgreementNode.AnalysisUnit.PATIENT
            ? "The test is on each patient's mean difference. With several teeth per patient, the interval is from bootstrap resamples of at least "
                + ClusterBootstrap.MIN_PATIENT_COUNT
                + " patients."
            : "Teeth are treated as independent, which ignores clustering within patients and narrows the intervals.");
  }

  private List<ToothMeasurements> getTeeth(Jaw jaw) {
    return teeth.stream().filter(tooth -> Fdi.jaw(tooth.manual.fdi()) == jaw).toList();
  }

  private List<MeasurementGroup> createGroups() {
    return Stream.of(Jaw.values())
        .flatMap(jaw ->
            Stream.of(ResorptionQuantity.values())
                .map(quantity -> new MeasurementGroup(jaw.label(), quantity, getTeeth(jaw))))
        .filter(group -> !group.teeth.isEmpty())
        .toList();
  }

  Block createLengthTable(String id, String caption, Function<ToothMeasurements, double[]> source) {
    List<List<String>> rows =
        createGroups().stream()
            .map(group -> createAgreementRow(group, group.pairWithManual(source)))
            .toList();
    return new Block.Grid(id, caption, createPairedTable(rows), getPairedFootnote());
  }

  /** Empty if there is only one operator. */
  Optional<Block> createInterOperatorTable() {
    List<String> names =
        teeth.stream()
            .flatMap(tooth -> tooth.manual.lengths().keySet().stream())
            .distinct()
            .sorted()
            .toList();
    if (names.size() < 2) {
      return Optional.empty();
    }
    List<List<String>> rows = new ArrayList<>();
    for (MeasurementGroup group : createGroups()) {
      rows.add(
          createAgreementRow(
              group,
              tooth ->
                  names.stream()
                      .mapToDouble(name -> tooth.manual.getValue(name, group.quantity))
                      .toArray()));
    }
    String caption =
        "Inter-operator agreement on teeth measured by all operators; differences are "
            + names.get(0)
            + " minus "
            + names.get(1);
    return Optional.of(
        new Block.Grid("operators", caption, createPairedTable(rows), getPairedFootnote()));
  }

  private static Table createPairedTable(List<List<String>> rows) {
    return new Table(
        List.of("Jaw", "Measure", "Teeth", "ICC", "Difference (mm)", "SD (mm)", "Limits (mm)", "p"),
        rows);
  }

  private List<String> createAgreementRow(
      MeasurementGroup group, Function<ToothMeasurements, double[]> measurements) {
    MethodAgreement result = computeAgreement(group, measurements);
    BlandAltman agreement = result.differences();
    int toothCount = agreement.means().length;
    return Table.formatRow(
        group.jaw,
        group.quantity.title,
        toothCount,
        ReportFormat.formatInterval(result.icc()),
        ReportFormat.formatNumber(agreement.bias()),
        ReportFormat.formatNumber(agreement.sd()),
        toothCount < 2
            ? ReportFormat.MISSING_VALUE
            : ReportFormat.formatNumber(agreement.getLowerLimit())
                + " to "
                + ReportFormat.formatNumber(agreement.getUpperLimit()),
        ReportFormat.formatPValue(result.p()));
  }

  /** The agreement statistics at full precision. */
  Table createFullPrecisionTable(Function<ToothMeasurements, double[]> source) {
    List<List<String>> rows = new ArrayList<>();
    for (MeasurementGroup group : createGroups()) {
      List<double[]> pairs = group.selectCompleteRows(group.pairWithManual(source));
      MethodAgreement result = computeAgreement(group, group.pairWithManual(source));
      ClusterBootstrap.ConfidenceInterval icc = result.icc();
      BlandAltman agreement = result.differences();
      rows.add(
          Table.formatRow(
              group.jaw,
              group.quantity.name().toLowerCase(Locale.ROOT),
              pairs.size(),
              icc.estimate(),
              icc.low(),
              icc.high(),
              agreement.bias(),
              agreement.sd(),
              agreement.getLowerLimit(),
              agreement.getUpperLimit(),
              result.p(),
              computeMeanError(pairs, 0, 1, 1)));
    }
    return new Table(
        List.of(
            "jaw",
            "measure",
            "n",
            "icc",
            "icc_low",
            "icc_high",
            "bias_mm",
            "sd_mm",
            "limit_low_mm",
            "limit_high_mm",
            "p",
            "mean_error_mm"),
        rows);
  }

  /** Empty if no group has at least two teeth. */
  Optional<Block> createBlandAltmanPlots() {
    List<Block.Panel> panels = new ArrayList<>();
    for (MeasurementGroup group :
        createGroups().stream().sorted(Comparator.comparing(MeasurementGroup::quantity)).toList()) {
      BlandAltman agreement =
          BlandAltman.of(
              group.selectCompleteRows(group.pairWithManual(ToothMeasurements::automatic)));
      double[] means = agreement.means();
      if (means.length < 2) {
        continue;
      }
      double[] xRange = {
        Arrays.stream(means).min().orElseThrow(), Arrays.stream(means).max().orElseThrow()
      };
      List<Chart.Points> series =
          new ArrayList<>(
              List.of(new Chart.Points("Teeth", Chart.Mark.DOTS, means, agreement.differences())));
      for (double level :
          new double[] {agreement.getLowerLimit(), agreement.bias(), agreement.getUpperLimit()}) {
        series.add(
            new Chart.Points(
                "line " + series.size(), Chart.Mark.GUIDE, xRange, new double[] {level, level}));
      }
      String title = group.jaw + " jaw, " + group.quantity.title;
      panels.add(
          new Block.Panel(
              "bland-altman " + title,
              new Chart.Xy(
                  title,
                  Chart.Axis.of("Mean of both (mm)"),
                  Chart.Axis.of("Automatic minus manual (mm)"),
                  series)));
    }
    return panels.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Block.Figure(
                "Bland-Altman plots, with the mean difference and the 95% limits of agreement",
                panels));
  }

  Block createErrorSourceTable() {
    List<List<String>> rows = new ArrayList<>();
    for (MeasurementGroup group : createGroups()) {
      int quantityIndex = group.quantity.ordinal();
      List<double[]> completeRows =
          group.selectCompleteRows(tooth ->
              new double[] {
                tooth.automatic[quantityIndex],
                tooth.onReference[quantityIndex],
                tooth.manual.computeMean(group.quantity)
              });
      rows.add(
          Table.formatRow(
              group.jaw,
              group.quantity.title,
              completeRows.size(),
              ReportFormat.formatNumber(computeMeanError(completeRows, 0, 2, 1)),
              ReportFormat.formatNumber(computeMeanError(completeRows, 1, 2, 1)),
              ReportFormat.formatNumber(computeMeanError(completeRows, 0, 1, 1)),
              ReportFormat.formatNumber(
                  1
                      - computeMeanError(completeRows, 1, 2, 2)
                          / computeMeanError(completeRows, 0, 2, 2),
                  2)));
    }
    return new Block.Grid(
        "error-sources",
        "Sources of error: mean absolute differences",
        new Table(
            List.of(
                "Jaw",
                "Measure",
                "Teeth",
                "End to end (mm)",
                "Measuring (mm)",
                "Segmenting (mm)",
                "Share from segmenting"),
            rows),
        "Measuring: reference segmentations against manual measurements. Segmenting: automatic against reference segmentations."
            + " The share is the fraction of the mean squared error that reference segmentations eliminate.");
  }

  private static double computeMeanError(List<double[]> rows, int a, int b, int exponent) {
    return rows.stream()
        .mapToDouble(row -> Math.pow(Math.abs(row[a] - row[b]), exponent))
        .average()
        .orElse(Double.NaN);
  }

  Block createGradingTable() {
    List<String> clinicians =
        teeth.stream()
            .flatMap(tooth -> tooth.manual.grades().keySet().stream())
            .distinct()
            .sorted()
            .toList();
    List<List<String>> rows = new ArrayList<>();
    for (Jaw jaw : Jaw.values()) {
      List<ToothMeasurements> completeRows =
          getTeeth(jaw).stream()
              .filter(tooth -> !Double.isNaN(tooth.manual.computeMean(ResorptionQuantity.LOSS)))
              .toList();
      Map<String, List<ToothMeasurements>> ranges = new LinkedHashMap<>();
      ranges.put("all", completeRows);
      ranges.put(
          "borderline", completeRows.stream().filter(AgreementTables::isBorderline).toList());
      ranges.put("clear", completeRows.stream().filter(tooth -> !isBorderline(tooth)).toList());
      ranges.values().removeIf(List::isEmpty);
      ranges.forEach((range, rangeTeeth) -> {
        boolean majorityGrade =
            2 * rangeTeeth.stream().filter(AgreementTables::isSevere).count() > rangeTeeth.size();
        rows.add(
            createGradingRow(
                jaw, range, "automatic", rangeTeeth, AgreementTables::getAutomaticGrade));
        for (String name : clinicians) {
          rows.add(
              createGradingRow(
                  jaw,
                  range,
                  ("clinician " + name).strip(),
                  rangeTeeth,
                  tooth -> Optional.ofNullable(tooth.manual.grades().get(name))));
        }
        rows.add(
            createGradingRow(
                jaw,
                range,
                "always the commoner grade",
                rangeTeeth,
                _ -> Optional.of(majorityGrade)));
      });
    }
    return new Block.Grid(
        "grading",
        "Grades against those from the manual loss; 2 mm or more is positive",
        new Table(
            List.of(
                "Jaw",
                "Manual loss",
                "Graded by",
                "Teeth",
                "No grade",
                "Accuracy",
                "Recall",
                "Specificity",
                "Precision",
                "F1"),
            rows),
        "Borderline is 1.6 to 2.4 mm in the upper jaw and 1.2 to 2.8 mm in the lower. A tooth without a grade counts as incorrect. The 95% confidence intervals are Wilson's.");
  }

  private static boolean isBorderline(ToothMeasurements tooth) {
    return Resorption.isBorderline(
        tooth.manual.fdi(), tooth.manual.computeMean(ResorptionQuantity.LOSS));
  }

  private static boolean isSevere(ToothMeasurements tooth) {
    return tooth.manual.computeMean(ResorptionQuantity.LOSS) >= Resorption.THRESHOLD;
  }

  private static Optional<Boolean> getAutomaticGrade(ToothMeasurements tooth) {
    double loss = tooth.automatic[ResorptionQuantity.LOSS.ordinal()];
    return Double.isNaN(loss) ? Optional.empty() : Optional.of(loss >= Resorption.THRESHOLD);
  }

  private List<String> createGradingRow(
      Jaw jaw,
      String range,
      String grader,
      List<ToothMeasurements> teeth,
      Function<ToothMeasurements, Optional<Boolean>> grade) {
    var result =
        new ClassificationResult(
            List.of("<2", ">=2"),
            teeth.stream()
                .map(tooth ->
                    new ClassificationResult.ClassPrediction(
                        getUnitKey(tooth),
                        isSevere(tooth) ? 1 : 0,
                        grade
                            .apply(tooth)
                            .map(positive -> positive ? 1 : 0)
                            .orElse(ClassificationResult.NO_PREDICTION),
                        new double[0]))
                .toList());
    ConfusionMatrix confusion = result.computeConfusionMatrix();
    return Table.formatRow(
        jaw.label(),
        range,
        grader,
        teeth.size(),
        confusion.getPredictedCount(confusion.getClassCount()),
        ReportFormat.formatCompactInterval(result.estimateAccuracy()),
        ReportFormat.formatCompactInterval(ClassProportion.SENSITIVITY.estimateForClass(result, 1)),
        ReportFormat.formatCompactInterval(ClassProportion.SPECIFICITY.estimateForClass(result, 1)),
        ReportFormat.formatCompactInterval(
            ClassProportion.POSITIVE_PREDICTIVE_VALUE.estimateForClass(result, 1)),
        ReportFormat.formatNumber(confusion.computeF1(1), 2));
  }
}
