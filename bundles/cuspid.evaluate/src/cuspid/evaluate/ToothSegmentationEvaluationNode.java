package cuspid.evaluate;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Findings;
import cuspid.data.Findings.Section;
import cuspid.data.Table;
import cuspid.data.ToothLabels;
import cuspid.findings.ReportFormat;
import cuspid.io.TableFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Evaluates tooth segmentations against annotators' labels and compares the algorithms. */
public final class ToothSegmentationEvaluationNode implements GatherNode<EvaluationProtocol> {
  static final Input<ToothLabels> REFERENCE = Input.many("reference", ToothLabels.class);
  static final Input<ToothLabels> CANDIDATES = Input.many("candidates", ToothLabels.class);
  static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);
  static final Output<Table> TEETH = Output.of("teeth", Table.class);
  static final Output<Table> SCANS = Output.of("scans", Table.class);
  static final Output<Table> COMPARISONS = Output.of("comparisons", Table.class);

  @Override
  public NodeSpec<EvaluationProtocol> spec() {
    return NodeSpec.of(
            "evaluate.teeth",
            EvaluationProtocol.class,
            "Evaluates tooth segmentations against one or more annotators and compares the algorithms")
        .citing("Adabdokht et al., Front Oral Health 7:1923460 (2026)")
        .in(REFERENCE, CANDIDATES)
        .out(FINDINGS, TEETH, SCANS, COMPARISONS);
  }

  @Override
  public void run(EvaluationProtocol protocol, GatherContext context) throws IOException {
    List<String> caseIds = context.cases().stream().map(Case::id).toList();
    for (String id : protocol.show()) {
      if (!caseIds.contains(id)) {
        throw new CuspidException(
            "setting 'show' lists the case "
                + id
                + ", which does not exist; cases have ids such as "
                + ReportFormat.formatList(caseIds.subList(0, Math.min(2, caseIds.size()))));
      }
    }
    SegmentationStudy study = new CohortScorer(protocol, context).scoreCohort();
    List<CohortSubgroup.CohortPartition> partitions = CohortSubgroup.createPartitions(study);
    List<ComparisonTables> tables =
        SegmentationMetric.TESTED.stream()
            .map(metric -> ComparisonTables.of(study, partitions, metric))
            .toList();
    List<StatisticalContrast> contrasts =
        tables.stream().flatMap(metricTables -> metricTables.contrasts().stream()).toList();
    writeTable(context, TEETH, ScoreTables.createToothTable(study));
    writeTable(context, SCANS, ScoreTables.createScanTable(study));
    writeTable(context, COMPARISONS, ScoreTables.createComparisonTable(study, contrasts));
    Table agreement = ScoreTables.createAgreementTable(study);
    if (!agreement.rows().isEmpty()) {
      context.write(
          "agreement.csv",
          out -> TableFiles.writeCsv(agreement.withPatients(context.cases()), out));
    }

    List<Section> sections = new ArrayList<>();
    sections.add(SummarySection.of(study, tables.getFirst().contrasts()));
    sections.add(SegmentationSection.of(study, tables));
    sections.add(NumberingSection.of(study));
    if (study.annotators().size() > 1) {
      sections.add(AgreementSection.of(study));
    }
    new WorstCasesSection(study, context).createSection().ifPresent(sections::add);
    sections.add(createFailuresSection(study));
    sections.add(SegmentationSection.createTestsSection(tables));
    sections.add(MethodsSection.of(study, contrasts));
    String caveat = study.createCaveat(study.getAlgorithmNames());
    if (!caveat.isEmpty()) {
      context.note(caveat);
    }
    context.put(FINDINGS, new Findings("Validation of tooth segmentation", caveat, sections));
  }

  private static void writeTable(GatherContext context, Output<Table> port, Table table)
      throws IOException {
    context.write(
        port.name() + ".csv", out -> TableFiles.writeCsv(table.withPatients(context.cases()), out));
    context.put(port, table);
  }

  private static Section createFailuresSection(SegmentationStudy study) {
    RowTableBuilder failures = new RowTableBuilder();
    for (LabelFailure failure : study.failures()) {
      failures
          .addRow()
          .putCell("Case", failure.caseId())
          .putCell("Labels of", failure.source())
          .putCell("Cause", failure.reason())
          .putCell("Consequence", failure.consequence().getDescription());
    }
    List<Block> blocks = new ArrayList<>();
    blocks.add(
        failures.isEmpty()
            ? new Block.Text("Every algorithm produced a result for every scan.")
            : new Block.Grid("failures", "Failed cases.", failures.toTable(), ""));
    RowTableBuilder notes = new RowTableBuilder();
    for (SegmentationStudy.CaseNote note : study.notes()) {
      notes
          .addRow()
          .putCell("Case", note.caseId())
          .putCell("Node", note.node())
          .putCell("Remark", note.text());
    }
    if (!notes.isEmpty()) {
      blocks.add(new Block.Grid("remarks", "Node notes on individual cases.", notes.toTable(), ""));
    }
    return new Section("Failures", blocks);
  }
}
