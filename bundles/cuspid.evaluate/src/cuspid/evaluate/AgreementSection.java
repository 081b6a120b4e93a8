package cuspid.evaluate;

import cuspid.data.Block;
import cuspid.data.Findings.Section;
import cuspid.evaluate.ScanAnnotations.ToothAgreement;
import cuspid.findings.ReportFormat;
import cuspid.stats.SampleSummary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Report section on inter-annotator agreement and the teeth that need review. */
final class AgreementSection {
  private AgreementSection() {}

  static Section of(SegmentationStudy study) {
    double threshold = study.protocol().reviewBelow();
    String thresholdText = ReportFormat.formatNumber(threshold, 2);
    RowTableBuilder reviewRows = new RowTableBuilder();
    for (ScoredCase scan : study.cases()) {
      for (ToothAgreement pair : scan.agreement()) {
        if (pair.dice() < threshold) {
          reviewRows
              .addRow()
              .putCell("Case", scan.subject().id())
              .putCell("Tooth", pair.fdi())
              .putCell("Annotators", formatAnnotatorNames(pair))
              .putCell("Dice", ReportFormat.formatNumber(pair.dice()))
              .putCell(
                  "Remark",
                  pair.soleAnnotator().isEmpty() ? "" : "only " + pair.soleAnnotator() + " has it");
        }
      }
    }
    RowTableBuilder overallRows = summariseByPair(study, threshold);
    List<Block> blocks = new ArrayList<>();
    if (overallRows.isEmpty()) {
      blocks.add(new Block.Text("No scan was labelled by more than one annotator."));
    } else {
      blocks.add(
          new Block.Grid(
              "annotators",
              "Per-tooth Dice between annotators.",
              overallRows.toTable(),
              "A tooth labelled by only one of the two annotators scores 0. All teeth are listed in agreement.csv."));
      blocks.add(
          reviewRows.isEmpty()
              ? new Block.Text("No tooth fell below " + thresholdText + ", so none needs review.")
              : new Block.Grid(
                  "review",
                  "Teeth below " + thresholdText + ", for joint review.",
                  reviewRows.toTable(),
                  ""));
    }
    return new Section("Inter-annotator agreement", blocks);
  }

  private static RowTableBuilder summariseByPair(SegmentationStudy study, double threshold) {
    Map<String, List<ToothAgreement>> byPair =
        study.cases().stream()
            .flatMap(scan -> scan.agreement().stream())
            .collect(
                Collectors.groupingBy(
                    AgreementSection::formatAnnotatorNames,
                    LinkedHashMap::new,
                    Collectors.toList()));
    RowTableBuilder rows = new RowTableBuilder();
    byPair.forEach((annotatorNames, teeth) -> {
      double[] dice = teeth.stream().mapToDouble(ToothAgreement::dice).sorted().toArray();
      SampleSummary summary = SampleSummary.of(dice);
      rows.addRow()
          .putCell("Annotators", annotatorNames)
          .putCell("Teeth", dice.length)
          .putCell(
              "Mean ± SD",
              ReportFormat.formatNumber(summary.mean())
                  + " ± "
                  + ReportFormat.formatNumber(summary.sd()))
          .putCell("Median (IQR)", ReportFormat.formatMedianAndQuartiles(summary))
          .putCell(
              "Range",
              ReportFormat.formatNumber(dice[0])
                  + "–"
                  + ReportFormat.formatNumber(dice[dice.length - 1]))
          .putCell("For review", Arrays.stream(dice).filter(value -> value < threshold).count());
    });
    return rows;
  }

  private static String formatAnnotatorNames(ToothAgreement pair) {
    return pair.a() + " and " + pair.b();
  }
}
