package cuspid.evaluate;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.api.TrainingCases;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Findings;
import cuspid.data.Jaw;
import cuspid.data.LabelMap;
import cuspid.data.Sha256;
import cuspid.data.Table;
import cuspid.data.TrainingDataKind;
import cuspid.data.Volume;
import cuspid.dataset.VolumeCohort;
import cuspid.findings.DistinctCases;
import cuspid.findings.ReportFormat;
import cuspid.io.TableFiles;
import cuspid.stats.ClusterBootstrap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** Evaluates volume segmenters against ground-truth label maps by DSC, IoU and ASSD. */
public final class VolumeEvaluationNode implements GatherNode<VolumeEvaluationNode.Settings> {
  static final Input<LabelMap> REFERENCE = Input.of("reference", LabelMap.class);
  static final Input<Volume> VOLUME = Input.of("volume", Volume.class);
  static final Input<LabelMap> CANDIDATES = Input.many("candidates", LabelMap.class);
  static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);

  record Settings(
      @Setting(
              value = "[11, 12, 21, 22, 31, 32, 41, 42]",
              help = "FDI numbers of the teeth to evaluate")
          List<Integer> teeth,
      @Setting(value = "0", help = "Random seed for the bootstrap confidence intervals") long seed,
      @Setting(value = "false", help = "Also evaluate models on their training cases")
          boolean allowTrainingCases) {}

  private record ToothScoreRow(Case subject, String algorithm, int fdi, VolumeScore score) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "evaluate.volumes", Settings.class, "Evaluates CBCT segmentations by DSC, IoU and ASSD")
        .in(REFERENCE, VOLUME, CANDIDATES)
        .out(FINDINGS);
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    List<ToothScoreRow> rows = new ArrayList<>();
    List<Block> blocks = new ArrayList<>();
    Set<Block.Card> cards = new LinkedHashSet<>();
    DistinctCases distinctCases = new DistinctCases();
    ReferenceOrigins origins = new ReferenceOrigins();
    for (Case subject : context.cases()) {
      context.progress().checkCancelled();
      Result<LabelMap> reference = context.results(REFERENCE, subject).getFirst();
      if (reference.failure().isPresent()) {
        context.fail(subject, reference.failure().get());
        blocks.add(new Block.Notice(subject.id() + " is not scored: " + reference.failure().get()));
        continue;
      }
      LabelMap groundTruth = reference.value();
      Result<Volume> volume = context.results(VOLUME, subject).getFirst();
      String contentHash =
          volume.failure().isPresent() ? "" : VolumeCohort.computeContentHash(volume.value());
      if (distinctCases.addCase(
          subject, contentHash.isEmpty() ? Sha256.of(groundTruth.labels()) : contentHash)) {
        origins.addCase(subject, ReferenceOrigins.Origin.of(groundTruth));
      }
      for (Result<LabelMap> candidate : context.results(CANDIDATES, subject)) {
        cards.addAll(PipelineProvenance.of(candidate).models());
        if (TrainingCases.check(candidate, subject, contentHash, settings.allowTrainingCases)) {
          blocks.add(
              new Block.Notice(
                  candidate.name()
                      + " was trained on "
                      + subject.id()
                      + ", so its scores are optimistically biased."));
        }
        candidate
            .failure()
            .ifPresent(cause ->
                blocks.add(
                    new Block.Notice(
                        candidate.name() + " scores 0 on " + subject.id() + ": " + cause)));
        LabelMap prediction =
            candidate.failure().isPresent()
                ? new LabelMap(groundTruth.grid(), new byte[groundTruth.labels().length])
                : candidate.value();
        VolumeScore.of(groundTruth, prediction, settings.teeth)
            .forEach(
                (fdi, score) -> rows.add(new ToothScoreRow(subject, candidate.name(), fdi, score)));
      }
    }
    if (origins.describeAll("volume").isEmpty()) {
      throw new CuspidException(
          "no case has reference labels"
              + context.cases().stream()
                  .findFirst()
                  .flatMap(first -> context.results(REFERENCE, first).getFirst().failure())
                  .map(reason -> " (" + reason + ")")
                  .orElse(""));
    }
    Table teeth =
        new Table(
            List.of(
                "case", "algorithm", "tooth", "dice", "iou", "assd_mm", "patient", "duplicate_of"),
            rows.stream()
                .map(row ->
                    Table.formatRow(
                        row.subject.id(),
                        row.algorithm,
                        row.fdi,
                        row.score.dice(),
                        row.score.iou(),
                        row.score.assd(),
                        row.subject.patient(),
                        distinctCases.getOriginalId(row.subject)))
                .toList());
    String caveat =
        ((context.cases().stream().anyMatch(Case::isMarkedSimulated)
                    ? "The volumes are simulated. "
                    : "")
                + (cards.stream().anyMatch(card -> TrainingDataKind.isSimulatedOnly(card.card()))
                    ? "A model was trained only on simulated data. "
                    : "")
                + origins.createCaveat("volume"))
            .strip();
    context.write("teeth.csv", out -> TableFiles.writeCsv(teeth.withCaveat(caveat), out));
    blocks.addFirst(new Block.Text(origins.describeAll("volume")));
    distinctCases.describeCopies().map(Block.Notice::new).ifPresent(blocks::add);
    rows.removeIf(row -> !distinctCases.getOriginalId(row.subject).isEmpty());
    blocks.add(createSummaryTable(rows, distinctCases, new ClusterBootstrap(settings.seed)));
    blocks.addAll(cards);
    context.put(
        FINDINGS,
        new Findings(
            "Segmentation of CBCT",
            caveat,
            List.of(new Findings.Section("Segmentation accuracy", blocks))));
  }

  private static Block createSummaryTable(
      List<ToothScoreRow> rows, DistinctCases distinctCases, ClusterBootstrap bootstrap) {
    List<List<String>> tableRows = new ArrayList<>();
    for (String algorithm : rows.stream().map(ToothScoreRow::algorithm).distinct().toList()) {
      for (String jaw : List.of("both", Jaw.UPPER.label(), Jaw.LOWER.label())) {
        List<ToothScoreRow> jawRows =
            rows.stream()
                .filter(row ->
                    row.algorithm.equals(algorithm)
                        && ("both".equals(jaw) || Fdi.jaw(row.fdi).label().equals(jaw)))
                .toList();
        tableRows.add(
            Table.formatRow(
                algorithm,
                jaw,
                jawRows.size(),
                jawRows.stream().filter(row -> Double.isNaN(row.score.assd())).count(),
                formatMeanWithInterval(jawRows, VolumeScore::dice, distinctCases, bootstrap),
                formatMeanWithInterval(jawRows, VolumeScore::iou, distinctCases, bootstrap),
                formatMeanWithInterval(jawRows, VolumeScore::assd, distinctCases, bootstrap)));
      }
    }
    return new Block.Grid(
        "volume-scores",
        "Mean per-tooth scores",
        new Table(
            List.of("Algorithm", "Jaw", "Teeth", "Not found", "DSC", "IoU", "ASSD (mm)"),
            tableRows),
        "With 95% confidence intervals over patients, given at least five patients. An undetected tooth scores 0 and has no ASSD.");
  }

  private static String formatMeanWithInterval(
      List<ToothScoreRow> rows,
      ToDoubleFunction<VolumeScore> metric,
      DistinctCases distinctCases,
      ClusterBootstrap bootstrap) {
    return ReportFormat.formatInterval(
        bootstrap.estimateMean(
            rows.stream()
                .map(row ->
                    new ClusterBootstrap.PatientValue(
                        distinctCases.getPatientKey(row.subject), metric.applyAsDouble(row.score)))
                .filter(value -> !Double.isNaN(value.value()))
                .toList()));
  }
}
