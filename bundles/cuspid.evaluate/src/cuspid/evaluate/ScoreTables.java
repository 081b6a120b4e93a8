package cuspid.evaluate;

import cuspid.data.Fdi;
import cuspid.data.Table;
import cuspid.evaluate.ScoredCase.AlgorithmResult;
import cuspid.stats.TwoSampleComparison;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Machine-readable tables of a study's results, at full precision. */
final class ScoreTables {
  private static final List<String> COMPARISON_COLUMNS =
      List.of(
          ("metric subgroup a b n normality_p test statistic p p_holm effect effect_size"
                  + " difference ci_low ci_high n_a n_b note caveat unit")
              .split(" "));

  private ScoreTables() {}

  static Table createToothTable(SegmentationStudy study) {
    RowTableBuilder rows = new RowTableBuilder();
    Map<String, String> caveats = getCaveatsByAlgorithm(study);
    for (ScoredCase scan : study.casesWithDuplicates()) {
      for (String algorithm : study.getAlgorithmNames()) {
        for (ToothScore tooth : scan.getScore(algorithm).teeth()) {
          rows.addRow().putCell("case", scan.subject().id()).putCell("algorithm", algorithm);
          rows.putCell("tooth", tooth.fdi());
          for (SegmentationMetric metric : SegmentationMetric.values()) {
            rows.putCell(metric.getColumnName(), metric.getValue(tooth));
          }
          rows.putCell(
                  "found_as", tooth.predictedFdi() == Fdi.GINGIVA ? null : tooth.predictedFdi())
              .putCell(
                  "outcome",
                  scan.getResult(algorithm).hasFailed() ? "failed" : formatOutcome(tooth.outcome()))
              .putCell("area_mm2", tooth.area())
              .putCell("annotator", tooth.annotator())
              .putCell("caveat", caveats.get(algorithm))
              .putCell("duplicate_of", study.distinctCases().getOriginalId(scan.subject()));
        }
      }
    }
    return rows.toTable();
  }

  static Table createScanTable(SegmentationStudy study) {
    RowTableBuilder rows = new RowTableBuilder();
    Map<String, String> caveats = getCaveatsByAlgorithm(study);
    for (ScoredCase scan : study.casesWithDuplicates()) {
      for (String algorithm : study.getAlgorithmNames()) {
        AlgorithmResult result = scan.getResult(algorithm);
        ScanScore score = result.score();
        rows.addRow().putCell("case", scan.subject().id()).putCell("algorithm", algorithm);
        rows.putCell("jaw", scan.jaw().label());
        for (SegmentationMetric metric : SegmentationMetric.values()) {
          rows.putCell(metric.getColumnName(), score.computeMean(metric));
        }
        rows.putCell("anterior_dice", score.computeMean(SegmentationMetric.DICE, Fdi::isAnterior))
            .putCell(
                "posterior_dice",
                score.computeMean(SegmentationMetric.DICE, fdi -> !Fdi.isAnterior(fdi)))
            .putCell("teeth", score.teeth().size());
        for (ToothMatching.MatchOutcome outcome : ToothMatching.MatchOutcome.values()) {
          rows.putCell(formatOutcome(outcome), score.countOutcome(outcome));
        }
        rows.putCell("spurious", score.spuriousNumbers().size());
        putChallengeScores(rows, "readme_", score.readmeScores());
        putChallengeScores(rows, "script_", score.scriptScores());
        rows.putCell("seconds", result.seconds())
            .putCell("patient", scan.subject().patient())
            .putCell("mm_per_unit", scan.scale())
            .putCell("failure", result.failure())
            .putCell("caveat", caveats.get(algorithm))
            .putCell("duplicate_of", study.distinctCases().getOriginalId(scan.subject()))
            .putCell(
                "reference",
                scan.origins().stream()
                    .map(origin -> origin.provenance().getDescription())
                    .distinct()
                    .collect(Collectors.joining("; ")));
      }
    }
    return rows.toTable();
  }

  /** The table has its header even if {@code contrasts} is empty. */
  static Table createComparisonTable(SegmentationStudy study, List<StatisticalContrast> contrasts) {
    return new Table(
        COMPARISON_COLUMNS, contrasts.stream().map(c -> toComparisonRow(study, c)).toList());
  }

  static Table createAgreementTable(SegmentationStudy study) {
    RowTableBuilder rows = new RowTableBuilder();
    String caveat = study.createCaveat(List.of());
    for (ScoredCase scan : study.casesWithDuplicates()) {
      for (ScanAnnotations.ToothAgreement pair : scan.agreement()) {
        rows.addRow()
            .putCell("case", scan.subject().id())
            .putCell("tooth", pair.fdi())
            .putCell("a", pair.a())
            .putCell("b", pair.b())
            .putCell("dice", pair.dice())
            .putCell("review", pair.dice() < study.protocol().reviewBelow() ? "yes" : "no")
            .putCell("only_by", pair.soleAnnotator())
            .putCell("caveat", caveat);
      }
    }
    return rows.toTable();
  }

  static String formatOutcome(ToothMatching.MatchOutcome outcome) {
    return outcome.name().toLowerCase(Locale.ROOT);
  }

  private static List<String> toComparisonRow(
      SegmentationStudy study, StatisticalContrast contrast) {
    StatisticalContrast.ContrastGroup a = contrast.a();
    StatisticalContrast.ContrastGroup b = contrast.b();
    boolean isBetweenAlgorithms = contrast.isBetweenAlgorithms();
    TwoSampleComparison.PerformedTest test =
        contrast.comparison() instanceof TwoSampleComparison.PerformedTest t ? t : null;
    return Table.formatRow(
        contrast.metric().getColumnName(),
        isBetweenAlgorithms ? a.subgroup().id() : "algorithm=" + a.algorithm(),
        isBetweenAlgorithms ? a.algorithm() : a.subgroup().id(),
        isBetweenAlgorithms ? b.algorithm() : b.subgroup().id(),
        contrast.getSampleCount(),
        test == null ? null : test.normalityP(),
        test == null ? null : test.method().getId(),
        test == null ? null : test.result().statistic(),
        contrast.comparison().getPValue(),
        contrast.holmP(),
        test == null ? null : test.method().getEffectSizeId(),
        test == null ? null : test.result().effectSize(),
        contrast.difference().estimate(),
        contrast.difference().low(),
        contrast.difference().high(),
        contrast.countA(),
        contrast.countB(),
        contrast.getNote(),
        study.createCaveat(List.of(a.algorithm(), b.algorithm())),
        study.protocol().unit().getLabel());
  }

  private static void putChallengeScores(
      RowTableBuilder rows, String prefix, TeethSegChallengeMetrics.ChallengeScores scores) {
    rows.putCell(prefix + "exp_tla", scores.computeExpTla())
        .putCell(prefix + "tsa", scores.tsa())
        .putCell(prefix + "tir", scores.tir());
  }

  private static Map<String, String> getCaveatsByAlgorithm(SegmentationStudy study) {
    return study.getAlgorithmNames().stream()
        .collect(Collectors.toMap(Function.identity(), name -> study.createCaveat(List.of(name))));
  }
}
