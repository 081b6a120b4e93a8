package cuspid.toothlm;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.api.TrainingCases;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Findings;
import cuspid.data.Resorption;
import cuspid.findings.DistinctCases;
import cuspid.io.NamedColumnTable;
import cuspid.io.TableFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Compares automatic lengths, losses and grades with manual measurements. */
public final class ManualAgreementNode implements GatherNode<ManualAgreementNode.Settings> {
  static final Input<Resorption> MEASURED = Input.of("resorption", Resorption.class);
  static final Input<Resorption> REFERENCE = Input.optional("reference", Resorption.class);
  static final Input<Resorption> TRUTH = Input.optional("truth", Resorption.class);
  static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);

  record Settings(
      @Setting(
              help =
                  "Table with columns patient, tooth, length_t0_mm, length_t1_mm and, for several operators, operator")
          Optional<Path> manual,
      @Setting(
              help =
                  "Table with columns patient, tooth, grade (<2 or >=2) and, for several clinicians, clinician")
          Optional<Path> clinicians,
      @Setting(value = "false", help = "Also evaluate models on their training patients")
          boolean allowTrainingCases,
      @Setting(
              value = "patient",
              help =
                  "The unit of tests and confidence intervals: patient, or tooth as in the paper")
          AnalysisUnit unit) {}

  /** What the statistics take as independent. */
  enum AnalysisUnit {
    PATIENT,
    TOOTH
  }

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "toothlm.agreement",
            Settings.class,
            "Compares root lengths, losses and grades with manual measurements")
        .citing(ToothLm.CITATION)
        .in(MEASURED, REFERENCE, TRUTH)
        .out(FINDINGS);
  }

  @Override
  public List<Problem> check(Settings settings) {
    try {
      ManualMeasurement.readTables(settings.manual, settings.clinicians);
      return List.of();
    } catch (CuspidException e) {
      return List.of(new Problem("manual", String.valueOf(e.getMessage()), "Correct the table."));
    }
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    Map<String, Map<Integer, ManualMeasurement>> manualByPatient =
        ManualMeasurement.readTables(settings.manual, settings.clinicians);
    ResorptionProvenance provenance = new ResorptionProvenance();
    List<AgreementTables.ToothMeasurements> teeth = new ArrayList<>();
    DistinctCases distinctCases = new DistinctCases();
    for (Case subject : context.cases()) {
      Map<Integer, ManualMeasurement> manualByTooth =
          Objects.requireNonNullElseGet(
              manualByPatient.remove(NamedColumnTable.normalizeKey(subject.id())), TreeMap::new);
      Result<Resorption> result = context.results(MEASURED, subject).getFirst();
      Optional<Resorption> truths = findFirstValue(context.results(TRUTH, subject));
      if (manualByTooth.isEmpty() && truths.isEmpty()) {
        continue;
      }
      Optional<Resorption> measured = findFirstValue(List.of(result));
      truths.stream()
          .flatMap(truth -> truth.teeth().stream())
          .filter(tooth ->
              measured
                  .map(resorption -> resorption.findTooth(tooth.fdi()).isPresent())
                  .orElse(true))
          .forEach(tooth -> ManualMeasurement.addGroundTruth(manualByTooth, tooth));
      if (manualByTooth.isEmpty()) {
        continue;
      }
      provenance.addResult(subject, result);
      TrainingCases.check(result, subject, settings.allowTrainingCases);
      if (!distinctCases.addCase(
          subject, measured.map(ManualAgreementNode::createContentKey).orElse(""))) {
        continue;
      }
      Optional<Resorption> reference = findFirstValue(context.results(REFERENCE, subject));
      manualByTooth.forEach((fdi, tooth) ->
          teeth.add(
              new AgreementTables.ToothMeasurements(
                  subject,
                  tooth,
                  ResorptionQuantity.extractAll(
                      measured.flatMap(resorption -> resorption.findTooth(fdi))),
                  ResorptionQuantity.extractAll(
                      reference.flatMap(resorption -> resorption.findTooth(fdi))))));
    }
    if (teeth.isEmpty()) {
      throw new CuspidException(
          settings
              .manual
              .map(file -> file + ": none of its patients is among the cases")
              .orElse("no reference measurements: set 'manual' or connect input port 'truth'"));
    }
    AgreementTables tables = new AgreementTables(teeth, settings.unit, distinctCases);
    context.write(
        "agreement.csv",
        out ->
            TableFiles.writeCsv(
                tables
                    .createFullPrecisionTable(AgreementTables.ToothMeasurements::automatic)
                    .withCaveat(provenance.getCaveat()),
                out));
    List<Block> blocks = new ArrayList<>();
    distinctCases.describeCopies().map(Block.Notice::new).ifPresent(blocks::add);
    if (!context.results(TRUTH, context.cases().getFirst()).isEmpty()) {
      blocks.add(
          new Block.Notice(
              "The ground-truth lengths are included as a manual operator named truth."));
    }
    if (!manualByPatient.isEmpty()) {
      blocks.add(
          new Block.Notice(
              "Patients with manual measurements but no case: "
                  + String.join(", ", manualByPatient.keySet())
                  + "."));
    }
    blocks.add(
        tables.createLengthTable(
            "against-manual",
            "Automatic minus the mean of the manual measurements",
            AgreementTables.ToothMeasurements::automatic));
    tables.createBlandAltmanPlots().ifPresent(blocks::add);
    tables.createInterOperatorTable().ifPresent(blocks::add);
    if (teeth.stream().anyMatch(tooth -> !Double.isNaN(tooth.onReference()[0]))) {
      blocks.add(
          tables.createLengthTable(
              "outlines-against-manual",
              "The same comparison on the reference segmentations",
              AgreementTables.ToothMeasurements::onReference));
      blocks.add(tables.createErrorSourceTable());
    }
    blocks.add(tables.createGradingTable());
    String title = "Agreement with manual measurements";
    context.put(
        FINDINGS,
        new Findings(title, provenance.getCaveat(), List.of(new Findings.Section(title, blocks))));
  }

  /**
   * Only identical inputs give the same lengths at full precision. Empty if nothing was measured.
   */
  private static String createContentKey(Resorption resorption) {
    return resorption.teeth().stream()
        .filter(tooth -> tooth.lengthT0() != null && tooth.lengthT1() != null)
        .map(tooth -> tooth.fdi() + " " + tooth.lengthT0() + " " + tooth.lengthT1())
        .collect(Collectors.joining(";"));
  }

  private static Optional<Resorption> findFirstValue(List<Result<Resorption>> results) {
    return results.stream()
        .filter(result -> result.failure().isEmpty())
        .findFirst()
        .map(Result::value);
  }
}
