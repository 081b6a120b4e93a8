package cuspid.toothlm;

import static cuspid.data.MissingValues.nullToNan;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.Findings;
import cuspid.data.MissingValues;
import cuspid.data.Resorption;
import cuspid.data.Table;
import cuspid.findings.ReportFormat;
import cuspid.io.TableFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes {@code resorption.csv}, and reports each patient's grades and deviation maps. */
public final class ResorptionReportNode implements GatherNode<NoSettings> {
  static final Input<Resorption> RESORPTION = Input.of("resorption", Resorption.class);
  static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);

  private static final List<String> COLUMNS =
      List.of(
          "tooth",
          "length_t0_mm",
          "length_t1_mm",
          "loss_mm",
          "grade",
          "borderline",
          "toothlm_loss_mm",
          "volume_lost_mm3",
          "crown_misfit_mm",
          "edge_shift_mm",
          "reason",
          "case",
          "note",
          "loss_min_mm",
          "loss_max_mm");

  private static final List<String> HEADINGS =
      List.of(
          "Tooth",
          "T0 (mm)",
          "T1 (mm)",
          "Loss (mm)",
          "Grade",
          "T0 − T1 (mm)",
          "Root lost (mm³)",
          "Registration error (RMS, mm)",
          "No grade, because");

  private static final String METHODS_TEXT =
      "Each tooth's surface is extracted from its label map with sub-voxel precision. Its length is defined by ToothLM: its maximum"
          + " extent in any direction. T1 is rigidly registered to T0 on the crown, the 45% of the length next to the incisal edge."
          + " The loss is the extent at T0 minus that at T1 along the T0 axis, as in manual measurement, and is graded at 2 mm."
          + " The difference of the two lengths underestimates a blunt or oblique loss, and is given for comparison only.";

  private static final String GREY_VALUE_METHODS_TEXT =
      "Teeth are detected in both volumes. Each tooth's grey values at T1 are rigidly registered to T0 on the crown and the coronal"
          + " root, and the tooth is segmented at both times. Its length is defined by ToothLM: its maximum extent in any direction."
          + " The loss is the displacement of the apex along the T0 axis, and is graded at 2 mm. Where an interval is given, both"
          + " times were segmented on one grid with one prompt; the loss is the median, and the interval the range, over predictions"
          + " on mirrored, rotated and rescaled inputs. That range shows the model's stability and is not a confidence interval.";

  private static final String BORDERLINE_FOOTNOTE =
      "A borderline loss lies from 1.6 to 2.4 mm in the upper jaw, or from 1.2 to 2.8 mm in the lower:"
          + " in these ranges, the authors of OERR-Net found the grades of incisors least reliable.";

  @Override
  public NodeSpec<NoSettings> spec() {
    return NodeSpec.of(
            "toothlm.report",
            NoSettings.class,
            "Tabulates root resorption, with a deviation map of each tooth")
        .in(RESORPTION)
        .out(FINDINGS);
  }

  @Override
  public void run(NoSettings settings, GatherContext context) throws IOException {
    ResorptionProvenance provenance = new ResorptionProvenance();
    List<List<String>> rows = new ArrayList<>();
    List<List<String>> gradeCountRows = new ArrayList<>();
    List<Block> patientBlocks = new ArrayList<>();
    boolean usesGreyValues = false;
    boolean hasMultipleCases = context.cases().size() > 1;
    for (Case subject : context.cases()) {
      context.progress().checkCancelled();
      Result<Resorption> result = context.results(RESORPTION, subject).getFirst();
      provenance.addResult(subject, result);
      if (result.failure().isPresent()) {
        String failure = result.failure().get();
        rows.add(
            Table.formatRow(
                "", "", "", "", "", "", "", "", "", "", failure, subject.id(), "", "", ""));
        patientBlocks.add(new Block.Notice(subject.id() + " could not be measured: " + failure));
        continue;
      }
      Resorption resorption = result.value();
      usesGreyValues |= resorption.teeth().stream().anyMatch(tooth -> tooth.apexPng() != null);
      ResorptionProvenance caseProvenance = new ResorptionProvenance();
      caseProvenance.addResult(subject, result);
      String note =
          (caseProvenance.getCaveat() + " " + String.join(" ", resorption.notes())).strip();
      resorption.teeth().forEach(tooth -> rows.add(createCsvRow(subject, tooth, note)));
      gradeCountRows.add(createGradeCountRow(subject, resorption.teeth()));
      resorption
          .notes()
          .forEach(text ->
              patientBlocks.add(
                  new Block.Notice((hasMultipleCases ? subject.id() + ": " : "") + text)));
      List<Block> blocks = createPatientBlocks(subject, resorption);
      patientBlocks.addAll(
          hasMultipleCases ? List.of(new Block.Folded(subject.id(), blocks)) : blocks);
    }
    context.write(
        "resorption.csv",
        out -> TableFiles.writeCsv(new Table(COLUMNS, rows).withPatients(context.cases()), out));
    if (hasMultipleCases) {
      Table table =
          new Table(
              List.of("Patient", "Teeth", "Under 2 mm", "2 mm or more", "Borderline", "No grade"),
              gradeCountRows);
      patientBlocks.addFirst(
          new Block.Grid("grades", "Teeth by grade", table, BORDERLINE_FOOTNOTE));
    }
    List<Block> methods =
        new ArrayList<>(
            List.of(
                new Block.Text(usesGreyValues ? GREY_VALUE_METHODS_TEXT : METHODS_TEXT),
                new Block.Text("After " + ToothLm.CITATION + ".")));
    methods.addAll(provenance.getModelCards());
    context.put(
        FINDINGS,
        new Findings(
            "Root resorption",
            provenance.getCaveat(),
            List.of(
                new Findings.Section("Loss of root length", patientBlocks),
                new Findings.Section("Method", methods))));
  }

  private static List<String> createGradeCountRow(Case subject, List<Resorption.Change> teeth) {
    long gradedCount = teeth.stream().filter(Resorption.Change::isGraded).count();
    long severeCount =
        teeth.stream()
            .filter(tooth -> tooth.isGraded() && nullToNan(tooth.loss()) >= Resorption.THRESHOLD)
            .count();
    long borderlineCount = teeth.stream().filter(Resorption.Change::isBorderline).count();
    return Table.formatRow(
        subject.id(),
        teeth.size(),
        gradedCount - severeCount,
        severeCount,
        borderlineCount,
        teeth.size() - gradedCount);
  }

  private static List<String> createCsvRow(Case subject, Resorption.Change tooth, String note) {
    Resorption.LossInterval interval = tooth.interval();
    return Table.formatRow(
        tooth.fdi(),
        formatCell(nullToNan(tooth.lengthT0())),
        formatCell(nullToNan(tooth.lengthT1())),
        formatCell(nullToNan(tooth.loss())),
        tooth.getGrade(),
        tooth.isGraded() ? tooth.isBorderline() ? "yes" : "no" : "",
        formatCell(
            tooth.loss() == null
                ? Double.NaN
                : nullToNan(tooth.lengthT0()) - nullToNan(tooth.lengthT1())),
        formatCell(nullToNan(tooth.volumeLost())),
        formatCell(nullToNan(tooth.crownMisfit())),
        formatCell(nullToNan(tooth.edgeShift())),
        tooth.reason(),
        subject.id(),
        note,
        formatCell(interval == null ? Double.NaN : interval.minimum()),
        formatCell(interval == null ? Double.NaN : interval.maximum()));
  }

  private static String formatCell(double value) {
    return Double.isNaN(value)
        ? ""
        : String.format(Locale.ROOT, "%.3f", Math.rint(value * 1000) / 1000 + 0.0);
  }

  private static String formatLoss(Resorption.Change tooth) {
    String loss = ReportFormat.formatNumber(nullToNan(tooth.loss()), 2);
    Resorption.LossInterval interval = tooth.interval();
    return interval == null
        ? loss
        : "%s (%s to %s)"
            .formatted(
                loss,
                ReportFormat.formatNumber(interval.minimum(), 2),
                ReportFormat.formatNumber(interval.maximum(), 2));
  }

  private static List<Block> createPatientBlocks(Case subject, Resorption resorption) {
    List<List<String>> rows = new ArrayList<>();
    List<Block.Image> deviationMaps = new ArrayList<>();
    List<Block.Image> apexImages = new ArrayList<>();
    for (Resorption.Change tooth : resorption.teeth()) {
      boolean isMeasured = tooth.loss() != null;
      String grade =
          MissingValues.nullToEmpty(tooth.getGrade()).replace(">=", "≥")
              + (tooth.isBorderline() ? ", borderline" : "");
      rows.add(
          Table.formatRow(
              tooth.fdi(),
              ReportFormat.formatNumber(nullToNan(tooth.lengthT0()), 2),
              ReportFormat.formatNumber(nullToNan(tooth.lengthT1()), 2),
              formatLoss(tooth),
              tooth.isGraded() ? grade : ReportFormat.MISSING_VALUE,
              ReportFormat.formatNumber(
                  isMeasured
                      ? nullToNan(tooth.lengthT0()) - nullToNan(tooth.lengthT1())
                      : Double.NaN,
                  2),
              ReportFormat.formatNumber(nullToNan(tooth.volumeLost()), 1),
              ReportFormat.formatNumber(nullToNan(tooth.crownMisfit()), 2),
              tooth.reason()));
      if (tooth.apexPng() != null) {
        apexImages.add(
            new Block.Image(tooth.fdi() + ": " + formatLoss(tooth) + " mm", tooth.apexPng()));
      }
      if (isMeasured) {
        deviationMaps.add(
            new Block.Image(
                tooth.fdi() + ": " + ReportFormat.formatNumber(nullToNan(tooth.loss()), 2) + " mm",
                DeviationMap.renderPng(tooth)));
      }
    }
    Block table =
        new Block.Grid(
            "teeth-" + subject.id(),
            "Lengths and loss of " + subject.id(),
            new Table(HEADINGS, rows),
            BORDERLINE_FOOTNOTE);
    List<Block> blocks = new ArrayList<>(List.of(table));
    if (!apexImages.isEmpty()) {
      blocks.add(
          new Block.Gallery(
              "Each apex at T0 and T1, resliced along its axis in two planes",
              apexImages,
              ApexImage.createLegend()));
    }
    if (!deviationMaps.isEmpty()) {
      blocks.add(
          new Block.Gallery(
              "Front and back views of the teeth at T0, coloured by surface deviation",
              deviationMaps,
              DeviationMap.createLegend()));
    }
    return blocks;
  }
}
