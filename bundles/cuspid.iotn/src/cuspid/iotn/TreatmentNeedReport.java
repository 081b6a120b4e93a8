package cuspid.iotn;

import cuspid.data.Block;
import cuspid.data.Findings;
import cuspid.data.Findings.Section;
import cuspid.data.Table;
import cuspid.data.TrainingDataKind;
import cuspid.findings.ReportFormat;
import cuspid.iotn.health.ClinicalExamination;
import cuspid.iotn.health.ClinicalSign;
import cuspid.iotn.health.DentalHealthGrade;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds the report of each case's IOTN and its derivation. */
final class TreatmentNeedReport {
  private static final List<ClinicalSign> MEASURED_SIGNS =
      List.of(ClinicalSign.OVERJET, ClinicalSign.OVERBITE, ClinicalSign.DISPLACEMENT);

  private TreatmentNeedReport() {}

  static Findings of(
      List<IotnAssessment> cases,
      List<Block> galleries,
      List<Block.Card> cards,
      boolean simulated) {
    List<Section> sections = new ArrayList<>();
    sections.add(
        new Section(
            "Treatment need", List.of(createEligibilitySummary(cases), createCaseTable(cases))));
    if (cases.stream().anyMatch(assessment -> assessment.examination() != null)) {
      sections.add(
          new Section("Traits", List.of(createTraitTable(cases), createAssumptionTable(cases))));
    }
    if (!galleries.isEmpty()) {
      sections.add(new Section("Photographs", galleries));
    }
    if (!cards.isEmpty()) {
      sections.add(new Section("Models", List.<Block>copyOf(cards)));
    }
    boolean hasSimulatedModel =
        cards.stream().anyMatch(card -> TrainingDataKind.isSimulatedOnly(card.card()));
    String caveat =
        (simulated ? "These patients are simulated. " : "")
            + (hasSimulatedModel
                ? "A model trained only on simulated data gives no clinical grade."
                : "");
    return new Findings("Index of Orthodontic Treatment Need", caveat.strip(), sections);
  }

  private static Block createEligibilitySummary(List<IotnAssessment> cases) {
    Map<String, Long> counts =
        cases.stream()
            .collect(
                Collectors.groupingBy(IotnAssessment::formatEligibility, Collectors.counting()));
    return new Block.Text(
        "%s: %s eligible by the NHS rule, %s not, and %s undetermined. The NHS treats dental health grades 4 and 5, and grade 3 with an aesthetic grade of 6 or more."
            .formatted(
                ReportFormat.formatCount(cases.size(), "case", "cases"),
                counts.getOrDefault("yes", 0L),
                counts.getOrDefault("no", 0L),
                counts.getOrDefault("undetermined", 0L)));
  }

  private static Block createCaseTable(List<IotnAssessment> cases) {
    List<List<String>> rows = new ArrayList<>();
    for (IotnAssessment assessment : cases) {
      DentalHealthGrade need = assessment.computeNeed();
      rows.add(
          Table.formatRow(
              assessment.id(),
              assessment.examination() == null
                  ? ReportFormat.MISSING_VALUE
                  : formatRange(need.low(), need.high()),
              assessment.formatDecidingTrait(),
              assessment.formatAestheticGrade(),
              assessment.formatEligibility(),
              assessment.formatMissingInputs(),
              String.join("; ", assessment.notes())));
    }
    var columns =
        List.of(
            "Case",
            "Dental health",
            "Deciding trait",
            "Aesthetic",
            "Eligible",
            "Missing data",
            "Notes");
    return new Block.Grid(
        "need",
        "IOTN per case.",
        new Table(columns, rows),
        "A range contains every grade that is consistent with the missing data. The deciding"
            + " trait sets its lower bound. The grades follow secondary sources for the table of"
            + " Brook and Shaw (1989).");
  }

  private static Block createTraitTable(List<IotnAssessment> cases) {
    List<List<String>> rows = new ArrayList<>();
    for (IotnAssessment assessment : cases) {
      ClinicalExamination examination = assessment.examination();
      if (examination != null) {
        List<String> row = new ArrayList<>(List.of(assessment.id()));
        for (ClinicalSign sign : MEASURED_SIGNS) {
          row.add(ReportFormat.formatNumber(examination.signs().getOrDefault(sign, Double.NaN), 2));
        }
        row.add(
            assessment.computeNeed().findings().stream()
                .filter(finding -> finding.low() > 1)
                .map(f ->
                    IotnAssessment.formatTrait(f.trait()) + ": " + formatRange(f.low(), f.high()))
                .collect(Collectors.joining("; ")));
        rows.add(row);
      }
    }
    var columns = List.of("Case", "Overjet", "Overbite", "Displacement", "Traits and their grades");
    return new Block.Grid(
        "traits",
        "The measurements in millimetres, and every trait that is present.",
        new Table(columns, rows),
        "Overjet is negative when reversed, and overbite when open.");
  }

  /** Most cases of a table have the same assumptions, so each set is listed once. */
  private static Block createAssumptionTable(List<IotnAssessment> cases) {
    List<IotnAssessment> casesWithAssumptions =
        cases.stream().filter(assessment -> !assessment.formatAssumedAbsent().isEmpty()).toList();
    Map<String, List<String>> caseIdsByAssumption =
        casesWithAssumptions.stream()
            .collect(
                Collectors.groupingBy(
                    IotnAssessment::formatAssumedAbsent,
                    Collectors.mapping(IotnAssessment::id, Collectors.toList())));
    Stream<List<String>> rows =
        casesWithAssumptions.stream()
            .map(IotnAssessment::formatAssumedAbsent)
            .distinct()
            .map(traits ->
                List.of(
                    String.join(", ", caseIdsByAssumption.getOrDefault(traits, List.of())),
                    traits));
    return casesWithAssumptions.isEmpty()
        ? new Block.Text("No unreported trait was assumed absent.")
        : new Block.Grid(
            "assumed",
            "Unreported conditions that were assumed absent.",
            new Table(List.of("Cases", "Assumed absent"), rows.toList()),
            "Any of them could raise the grade if it were present.");
  }

  private static String formatRange(int low, int high) {
    return low == high ? String.valueOf(low) : low + " to " + high;
  }
}
