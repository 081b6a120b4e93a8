package cuspid.evaluate;

import cuspid.api.GatherContext;
import cuspid.api.Result;
import cuspid.api.TrainingCases;
import cuspid.data.Bite;
import cuspid.data.BiteClasses;
import cuspid.data.BiteDiagnosis;
import cuspid.data.BiteTrait;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.Findings;
import cuspid.data.Table;
import cuspid.findings.ClassificationReport;
import cuspid.findings.DistinctCases;
import cuspid.findings.ReportFormat;
import cuspid.stats.ClassificationResult;
import cuspid.stats.ClassificationResult.ClassPrediction;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Accumulates each classifier's predictions, case by case. */
final class BiteClassificationStudy {
  private static final BiteDiagnosis FAILED_DIAGNOSIS =
      new BiteDiagnosis(
          BiteTrait.toBiteClasses(_ -> BiteTrait.UNKNOWN), null, Map.of(), Set.of(), List.of());

  private final BiteEvaluationNode.Settings settings;
  private final GatherContext context;
  private final List<ScoredBite> scoredBites = new ArrayList<>();
  private final Map<String, PipelineProvenance> pipelines = new LinkedHashMap<>();
  private final Set<String> candidatesWithLeakage = new LinkedHashSet<>();
  private final List<Case> scoredCases = new ArrayList<>();
  private final RowTableBuilder predictions = new RowTableBuilder();
  private final RowTableBuilder failures = new RowTableBuilder();
  private int excludedCaseCount;
  private String referenceDescription = "";
  private final DistinctCases distinctCases = new DistinctCases();

  private record ScoredBite(
      Case subject, BiteClasses groundTruth, String model, BiteDiagnosis diagnosis) {}

  BiteClassificationStudy(BiteEvaluationNode.Settings settings, GatherContext context) {
    this.settings = settings;
    this.context = context;
  }

  void addCase(Case subject) {
    context.progress().checkCancelled();
    List<Result<BiteDiagnosis>> candidates =
        context.results(BiteEvaluationNode.CANDIDATES, subject);
    candidates.forEach(item ->
        pipelines.merge(
            item.name(), PipelineProvenance.of(item), PipelineProvenance::selectMoreComplete));
    Result<Bite> bite = context.results(BiteEvaluationNode.BITE, subject).getFirst();
    String contentHash = bite.failure().isEmpty() ? bite.value().contentHash() : "";
    if (settings.heldOut()
        && getModelCards().anyMatch(model -> model.card().includesCase(subject, contentHash))) {
      excludedCaseCount++;
      return;
    }
    Result<BiteClasses> reference =
        context.results(BiteEvaluationNode.REFERENCE, subject).getFirst();
    if (reference.failure().isPresent()) {
      recordFailure(subject, reference, "not scored");
      return;
    }
    BiteClasses groundTruth = reference.value();
    referenceDescription =
        reference.name()
            + TrainingCases.models(reference).stream()
                .map(model -> ", predicted with the model " + model.name())
                .distinct()
                .collect(Collectors.joining());
    if (distinctCases.addCase(subject, contentHash)) {
      scoredCases.add(subject);
    }
    for (Result<BiteDiagnosis> candidate : candidates) {
      if (TrainingCases.check(candidate, subject, contentHash, settings.allowTrainingCases())) {
        candidatesWithLeakage.add(candidate.name());
      }
      if (candidate.failure().isPresent()) {
        recordFailure(subject, candidate, "counted as wrong");
      }
      recordPredictions(
          subject,
          groundTruth,
          candidate.name(),
          candidate.failure().isPresent() ? FAILED_DIAGNOSIS : candidate.value());
    }
  }

  private void recordPredictions(
      Case subject, BiteClasses groundTruth, String name, BiteDiagnosis diagnosis) {
    String originalId = distinctCases.getOriginalId(subject);
    if (originalId.isEmpty()) {
      scoredBites.add(new ScoredBite(subject, groundTruth, name, diagnosis));
    }
    for (BiteTrait trait : BiteTrait.values()) {
      // The table lists only reported classes; a withheld prediction contributes to the metrics
      // only.
      predictions
          .addRow()
          .putCell("case", subject.id())
          .putCell("model", name)
          .putCell("task", trait.getKey())
          .putCell("reference", trait.getClassName(groundTruth))
          .putCell("answer", trait.getClassName(diagnosis.classes()))
          .putCell("borderline", diagnosis.borderline().contains(trait) ? "yes" : "no")
          .putCell("patient", subject.patient())
          .putCell("duplicate_of", originalId);
    }
  }

  private void recordFailure(Case subject, Result<?> result, String consequence) {
    String reason = result.failure().orElseThrow();
    context.fail(subject, reason);
    failures
        .addRow()
        .putCell("Case", subject.id())
        .putCell("Node", result.name())
        .putCell("Cause", reason)
        .putCell("Consequence", consequence);
  }

  private Stream<Block.Card> getModelCards() {
    return pipelines.values().stream().flatMap(item -> item.models().stream()).distinct();
  }

  List<ClassificationReport.ClassificationTask> getTasks() {
    Map<BiteTrait, Map<String, ClassificationResult>> tasks = new EnumMap<>(BiteTrait.class);
    for (ScoredBite bite : scoredBites) {
      for (BiteTrait trait : BiteTrait.values()) {
        if (trait.getClassIndex(bite.groundTruth) != BiteTrait.UNKNOWN) {
          tasks
              .computeIfAbsent(trait, _ -> new LinkedHashMap<>())
              .computeIfAbsent(
                  bite.model,
                  _ -> new ClassificationResult(trait.getClassNames(), new ArrayList<>()))
              .predictions()
              .add(
                  new ClassPrediction(
                      distinctCases.getPatientKey(bite.subject),
                      trait.getClassIndex(bite.groundTruth),
                      bite.diagnosis.getPredictedClass(trait),
                      bite.diagnosis.getProbabilities(trait)));
        }
      }
    }
    return tasks.entrySet().stream()
        .map(task ->
            new ClassificationReport.ClassificationTask(task.getKey().getTitle(), task.getValue()))
        .toList();
  }

  Table getPredictions() {
    return predictions.toTable();
  }

  String getCaveat() {
    List<String> sentences = new ArrayList<>();
    if (scoredCases.stream().anyMatch(Case::isMarkedSimulated)) {
      sentences.add(
          (scoredCases.stream().allMatch(Case::isMarkedSimulated) ? "The" : "Some of the")
              + " bites are simulated, not real.");
    }
    List<String> simulationTrainedNames =
        pipelines.values().stream()
            .filter(PipelineProvenance::hasSimulationTrainedModel)
            .map(PipelineProvenance::name)
            .toList();
    if (!simulationTrainedNames.isEmpty()) {
      sentences.add(
          ReportFormat.formatList(simulationTrainedNames) + " learnt only from simulated data.");
    }
    if (!candidatesWithLeakage.isEmpty()) {
      sentences.add(
          ReportFormat.formatList(List.copyOf(candidatesWithLeakage))
              + " learnt from some of these bites or patients.");
    }
    return String.join(" ", sentences);
  }

  /** Creates the section with the scored cases, the failures and the model cards. */
  Findings.Section createCasesSection() {
    String text =
        "The metrics cover "
            + ReportFormat.formatCount(scoredCases.size(), "bite", "bites")
            + ". The reference is the classes of the node "
            + referenceDescription
            + ". A bite is included for each trait whose ground-truth class is known."
            + (settings.heldOut()
                ? " Another "
                    + excludedCaseCount
                    + " were excluded because a model was trained or validated on them."
                : "")
            + (scoredCases.stream().anyMatch(item -> item.patient() == null)
                ? " A bite without a patient id was treated as a separate patient."
                : "");
    List<Block> blocks = new ArrayList<>(List.of(new Block.Text(text)));
    distinctCases.describeCopies().map(Block.Notice::new).ifPresent(blocks::add);
    if (!failures.isEmpty()) {
      blocks.add(new Block.Grid("failures", "Failed cases.", failures.toTable(), ""));
    }
    getModelCards().forEach(blocks::add);
    return new Findings.Section("Cases and models", blocks);
  }
}
