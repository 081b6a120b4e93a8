package cuspid.evaluate;

import cuspid.data.Block;
import cuspid.data.Findings.Section;
import cuspid.data.Jaw;
import cuspid.evaluate.LabelFailure.FailureConsequence;
import cuspid.findings.ReportFormat;
import cuspid.stats.SampleSummary;
import cuspid.stats.TestMethod;
import cuspid.stats.TwoSampleComparison;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Report section that summarises the results and their limitations. */
final class SummarySection {
  /** With more comparisons than this, they are reported only in the table. */
  private static final int MAX_COMPARISON_SENTENCES = 3;

  private SummarySection() {}

  static Section of(SegmentationStudy study, List<StatisticalContrast> dice) {
    List<String> results = new ArrayList<>();
    study.getAlgorithmNames().forEach(name -> results.add(describeResult(study, name)));
    List<StatisticalContrast> overallContrasts =
        dice.stream()
            .filter(c -> c.isBetweenAlgorithms() && c.a().subgroup().equals(CohortSubgroup.ALL))
            .toList();
    List<Block> blocks = new ArrayList<>();
    blocks.add(new Block.Text(describeCohort(study) + " " + String.join(" ", results)));
    if (!overallContrasts.isEmpty() && overallContrasts.size() <= MAX_COMPARISON_SENTENCES) {
      blocks.add(
          new Block.Text(
              overallContrasts.stream()
                  .map(SummarySection::describeContrast)
                  .collect(Collectors.joining(" "))));
    }
    createNotices(study).forEach(text -> blocks.add(new Block.Notice(text)));
    return new Section("Summary", blocks);
  }

  static String describeCohort(SegmentationStudy study) {
    int scanCount = study.cases().size();
    long upperCount = study.cases().stream().filter(scan -> scan.jaw() == Jaw.UPPER).count();

    return "The reference comprised "
        + ReportFormat.formatScanCount(scanCount)
        + (" (" + upperCount + " upper, " + (scanCount - upperCount) + " lower) with ")
        + ReportFormat.formatToothCount(study.getToothScores().count())
        + (study.countCasesWithoutPatient() > 0
            ? ""
            : " from " + ReportFormat.formatCount(study.countPatients(), "patient", "patients"))
        + ". "
        + study.origins().describeAll("scan");
  }

  private static String describeResult(SegmentationStudy study, String name) {
    SampleSummary dice =
        SampleSummary.of(CohortSubgroup.ALL.computeValues(study, name, SegmentationMetric.DICE));
    long correctCount =
        study.getToothScores(name).filter(tooth -> tooth.predictedFdi() == tooth.fdi()).count();
    return "For "
        + name
        + (dice.n() > 1 ? ", the median Dice was " : ", Dice was ")
        + ReportFormat.formatMedianAndQuartiles(dice).replace("(", "(IQR ")
        + ", and "
        + ReportFormat.formatNumber(100.0 * correctCount / study.getToothScores().count(), 1)
        + "% of the teeth were detected with the correct number.";
  }

  private static String describeContrast(StatisticalContrast contrast) {
    String a = contrast.a().algorithm();
    String b = contrast.b().algorithm();
    return switch (contrast.comparison()) {
      case TwoSampleComparison.SkippedTest(String reason) ->
          "No test compares " + a + " with " + b + ". " + reason;
      case TwoSampleComparison.PerformedTest test -> {
        boolean isFirstHigher = test.result().effectSize() > 0;
        String name =
            test.method() == TestMethod.PAIRED_T ? "paired t-test" : "Wilcoxon signed-rank test";
        String finding =
            test.getPValue() < ReportFormat.SIGNIFICANCE_LEVEL
                ? "Dice was higher for "
                    + (isFirstHigher ? a : b)
                    + " than for "
                    + (isFirstHigher ? b : a)
                : "Dice did not differ significantly between " + a + " and " + b;
        yield finding
            + (" (" + name + ", " + ReportFormat.formatPValueInline(test.getPValue()))
            + ("; Holm-adjusted " + ReportFormat.formatPValueInline(contrast.holmP()) + ")")
            + (test.getPValue() < ReportFormat.SIGNIFICANCE_LEVEL
                    && contrast.holmP() >= ReportFormat.SIGNIFICANCE_LEVEL
                ? ", though not significantly after adjustment."
                : ".");
      }
    };
  }

  private static List<String> createNotices(SegmentationStudy study) {
    List<String> notices = new ArrayList<>();
    study.distinctCases().describeCopies().ifPresent(notices::add);
    int scanCount = study.cases().size();
    for (String name : study.getAlgorithmNames()) {
      if (study.countFailures(name) > 0) {
        notices.add(
            name
                + " failed on "
                + study.countFailures(name)
                + " of "
                + ReportFormat.formatScanCount(scanCount)
                + ". A failed scan scores 0, and is listed under Failures.");
      }
    }
    long unscoredCount =
        study.failures().stream()
            .filter(failure -> failure.consequence() == FailureConsequence.NOT_SCORED)
            .map(LabelFailure::caseId)
            .distinct()
            .count();
    if (unscoredCount > 0) {
      notices.add(
          ReportFormat.formatCount(unscoredCount, "further scan", "further scans")
              + " could not be scored; see Failures.");
    }
    if (study.countCasesWithoutPatient() > 0) {
      notices.add(
          (study.countCasesWithoutPatient() == scanCount
                  ? "No patient ids were available from the file layout or a case table"
                  : "The patient id was unknown for "
                      + ReportFormat.formatScanCount(study.countCasesWithoutPatient()))
              + ". Each such scan was treated as a separate patient, so the p-values are too small and the confidence intervals too"
              + " narrow if some belong to one person.");
    }
    long convertedCount = study.cases().stream().filter(scan -> scan.scale() != 1).count();
    if (convertedCount > 0) {
      notices.add(
          ReportFormat.formatScanCount(convertedCount)
              + " had units other than millimetres. Distances and areas were converted; the scale factors"
              + " are in scans.csv.");
    }
    return notices;
  }
}
