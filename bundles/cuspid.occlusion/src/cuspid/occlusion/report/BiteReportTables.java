package cuspid.occlusion.report;

import cuspid.data.BiteMeasures;
import cuspid.data.BiteTrait;
import cuspid.data.Block;
import cuspid.data.ContactMap;
import cuspid.data.Landmarks;
import cuspid.data.Table;
import cuspid.dental.bite.LinearMeasurement;
import cuspid.dental.bite.OcclusionClassifier;
import cuspid.dental.bite.StudyModelAnalysis;
import cuspid.dental.bite.StudyModelAnalysis.BiteDistance;
import cuspid.dental.bite.StudyModelAnalysis.BoltonRatio;
import cuspid.findings.ReportFormat;
import cuspid.occlusion.BiteAnalysis;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats a bite's classes and measurements as tables. */
record BiteReportTables(BiteAnalysis analysis) {
  private static final List<BiteDistance> PRIMARY_DISTANCES =
      List.of(
          BiteDistance.OVERJET,
          BiteDistance.OVERBITE,
          BiteDistance.MIDLINE,
          BiteDistance.MOLAR_RIGHT,
          BiteDistance.MOLAR_LEFT);

  Block.Grid createClassTable() {
    List<List<String>> rows = new ArrayList<>();
    for (BiteTrait trait : BiteTrait.values()) {
      String label = trait.getClassName(getMeasures().classes());
      Double margin = analysis.borderline().get(trait);
      rows.add(
          List.of(
              trait.getTitle(),
              label.isEmpty() ? ReportFormat.MISSING_VALUE : label,
              label.isEmpty() ? "see the notes" : formatBasis(trait),
              margin == null
                  ? ""
                  : ReportFormat.formatNumber(margin, 2) + " mm from another class"));
    }
    return new Block.Grid(
        "classes",
        "The five classes",
        new Table(List.of("Trait", "Class", "Basis", "Borderline"), rows),
        "A molar offset beyond "
            + formatNumber(analysis.thresholds().molar())
            + " mm is class II or III, and a midline is deviated from "
            + formatNumber(analysis.thresholds().midline())
            + " mm. A bite is deep where more than a third of the lower crowns is covered.");
  }

  Block.Grid createMeasurementTable() {
    StudyModelAnalysis studyModel = analysis.studyModel();
    List<List<String>> rows = new ArrayList<>();
    for (BiteDistance distance : BiteDistance.values()) {
      rows.add(
          List.of(distance.getTitle(), formatDistance(distance), "mm", describeDistance(distance)));
    }
    rows.add(
        List.of(
            "Little's index",
            formatNumber(getMeasures().littleIndex()),
            "mm",
            "the sum of the five contact point displacements from 33 to 43"));
    rows.add(
        List.of(
            "Maximum displacement",
            formatNumber(getMeasures().worstDisplacement()),
            "mm",
            "the largest contact point displacement across either arch"));
    for (BoltonRatio ratio : BoltonRatio.values()) {
      rows.add(
          List.of(
              ratio.getTitle(),
              formatNumber(studyModel.computeBoltonRatio(ratio).orElse(null)),
              "%",
              "lower over upper widths; norm " + ratio.formatNorm()));
    }
    return new Block.Grid(
        "measures",
        "Measures",
        new Table(List.of("Measure", "Value", "Unit", "Definition"), rows),
        "");
  }

  Block.Grid createToothTable(Optional<ContactMap> contacts) {
    StudyModelAnalysis studyModel = analysis.studyModel();
    List<List<String>> rows = new ArrayList<>();
    for (Landmarks.Crown tooth : analysis.landmarks().teeth()) {
      int fdi = tooth.fdi();
      rows.add(
          Table.formatRow(
              fdi,
              formatLength(studyModel.widths().get(fdi)),
              formatLength(studyModel.buccalCusps().get(fdi)),
              formatNumber(contacts.map(map -> map.areas().get(fdi)).orElse(null)),
              getMeasures().crossbite().contains(fdi)
                  ? "crossbite"
                  : getMeasures().scissorBite().contains(fdi) ? "scissor bite" : ""));
    }
    return new Block.Grid(
        "teeth",
        "Each tooth",
        new Table(
            List.of("Tooth", "Width (mm)", "Buccal overjet (mm)", "Contact (mm²)", "Finding"),
            rows),
        contacts
            .map(map -> "A gap of up to " + map.touching() + " mm counts as contact.")
            .orElse(""));
  }

  /** A row of the table of all cases. */
  static List<String> createSummaryRow(BiteCaseResult caseResult) {
    Optional<BiteReportTables> tables = caseResult.analysis().map(BiteReportTables::new);
    List<String> row = new ArrayList<>(List.of(caseResult.subject().id()));
    for (BiteTrait trait : BiteTrait.values()) {
      row.add(tables.map(caseTables -> caseTables.formatClassLabel(trait)).orElse(""));
    }
    PRIMARY_DISTANCES.forEach(distance ->
        row.add(
            tables
                .map(caseTables -> caseTables.formatDistance(distance))
                .orElse(ReportFormat.MISSING_VALUE)));
    row.add(
        caseResult.analysis().stream()
            .flatMap(analysis -> analysis.borderline().keySet().stream())
            .sorted()
            .map(BiteTrait::getKey)
            .collect(Collectors.joining(" ")));
    row.add(String.join("; ", caseResult.notes()));
    return row;
  }

  static Block.Grid createCohortTable(List<List<String>> summaries) {
    List<String> columns = new ArrayList<>(List.of("Case"));
    Stream.of(BiteTrait.values()).map(BiteTrait::getTitle).forEach(columns::add);
    PRIMARY_DISTANCES.forEach(distance -> columns.add(distance.getTitle() + " (mm)"));
    columns.addAll(List.of("Borderline", "Notes"));
    return new Block.Grid(
        "bites",
        "All bites",
        new Table(columns, summaries),
        "Borderline classes are near a threshold.");
  }

  private String formatClassLabel(BiteTrait trait) {
    return trait.getClassName(getMeasures().classes());
  }

  private String formatBasis(BiteTrait trait) {
    return switch (trait) {
      case RIGHT -> "molar offset " + formatDistance(BiteDistance.MOLAR_RIGHT) + " mm";
      case LEFT -> "molar offset " + formatDistance(BiteDistance.MOLAR_LEFT) + " mm";
      case ANTERIOR ->
          "overjet %s mm; overbite %s mm on lower crowns of %s mm"
              .formatted(
                  formatDistance(BiteDistance.OVERJET),
                  formatDistance(BiteDistance.OVERBITE),
                  formatNumber(analysis.studyModel().lowerCrownHeight()));
      case TRANSVERSE ->
          "crossbite: %s; scissor bite: %s"
              .formatted(
                  formatTeeth(getMeasures().crossbite()), formatTeeth(getMeasures().scissorBite()));
      case MIDLINE -> "offset " + formatDistance(BiteDistance.MIDLINE) + " mm";
    };
  }

  private String describeDistance(BiteDistance distance) {
    return switch (distance) {
      case OVERJET -> "negative when reversed";
      case OVERBITE -> "negative when open";
      case MIDLINE -> "positive when the lower lies to the patient's right";
      case MOLAR_RIGHT, MOLAR_LEFT ->
          formatAngleClass(distance)
              + "positive when the upper cusp is in front of the lower groove";
      case CANINE_RIGHT, CANINE_LEFT ->
          formatAngleClass(distance)
              + "positive when the upper tip is in front of the lower distal contact";
      case UPPER_INTERCANINE, LOWER_INTERCANINE -> "between the tips";
      case UPPER_INTERMOLAR, LOWER_INTERMOLAR -> "between the first molars' mesiobuccal cusps";
    };
  }

  private String formatAngleClass(BiteDistance offset) {
    return analysis
        .studyModel()
        .getMillimetres(offset)
        .map(mm -> "class " + OcclusionClassifier.classifyAngle(mm, analysis.thresholds()) + "; ")
        .orElse("");
  }

  private BiteMeasures getMeasures() {
    return analysis.studyModel().measures();
  }

  private String formatDistance(BiteDistance distance) {
    return formatLength(analysis.studyModel().distances().get(distance));
  }

  private static String formatTeeth(List<Integer> teeth) {
    return teeth.isEmpty()
        ? "none"
        : ReportFormat.formatList(teeth.stream().map(String::valueOf).toList());
  }

  private static String formatLength(@Nullable LinearMeasurement measurement) {
    return measurement == null
        ? ReportFormat.MISSING_VALUE
        : formatNumber(measurement.getMillimetres());
  }

  private static String formatNumber(@Nullable Double value) {
    return value == null ? ReportFormat.MISSING_VALUE : ReportFormat.formatNumber(value, 1);
  }
}
