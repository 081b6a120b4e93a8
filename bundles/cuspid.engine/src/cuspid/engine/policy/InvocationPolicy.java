package cuspid.engine.policy;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.api.SourceNode;
import cuspid.api.internal.AbstractNodeContext;
import cuspid.data.BiteDiagnosis;
import cuspid.data.Case;
import cuspid.data.Findings;
import cuspid.data.Model;
import cuspid.data.Resorption;
import cuspid.data.Segmentation;
import cuspid.data.ToothLabels;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Applies the rules for simulated models and leakage to one invocation of a node. Outputs are
 * filtered before they are stored, so the cache holds only what the policy permits.
 */
public final class InvocationPolicy {
  /** Part of every cache key. Increment it with a rule, so that older entries are not reused. */
  public static final String VERSION = "policy-2";

  /** A node with this setting keeps its classes and grades, but only scoring nodes receive them. */
  private static final String SCORE_ONLY = "score_only";

  private static final String UNVERIFIED_NOTE =
      "marked as simulated, but neither SIMULATED.txt nor the simulation's run.json lists its SHA-256:"
          + " it is graded as a real case";

  private final RunView run;
  private final PlannedTask task;
  private final String caseId;
  private final LeakagePolicy leakage;
  private final GroundTruthPolicy groundTruth;
  private final CorrectionPolicy corrections;
  private final ProvenanceStamper stamper = new ProvenanceStamper();

  /** {@code caseId} is empty for a gathering node. */
  public InvocationPolicy(RunView run, PlannedTask task, String caseId) {
    this.run = run;
    this.task = task;
    this.caseId = caseId;
    leakage = new LeakagePolicy(run, task);
    groundTruth = new GroundTruthPolicy(run, task);
    corrections = new CorrectionPolicy(run, task);
  }

  /** Hashes the saved corrections that the node may read, for its cache key; empty without any. */
  public String hashCorrections() throws IOException {
    return corrections.hashCorrections(caseId);
  }

  /** The notes that the result must carry: one for each contributing model without real data. */
  public List<String> getDisclosures() {
    Case subject = run.getCases(task).get(caseId);
    if (task.type().node() instanceof SourceNode
        && subject != null
        && subject.isSimulationUnverified()) {
      return List.of(UNVERIFIED_NOTE);
    }
    return Stream.concat(run.getModels(task).stream(), getLineage().getAppliedModels().stream())
        .flatMap(model -> SimulatedModelPolicy.getDisclosure(model).stream())
        .distinct()
        .toList();
  }

  /** Wraps what {@code feed} delivers to {@code port} for the case {@code inputCaseId}. */
  public <T> Result<T> guardInput(
      Result<T> result, Input<T> port, UpstreamOutput feed, String inputCaseId) {
    return new GuardedResult<>(result, this, port, feed, inputCaseId);
  }

  /** Throws {@code StopRun} if the node tried to score a training case, even if it caught that. */
  public void requireNoLeakage() {
    leakage.rethrowViolation();
  }

  /** Replaces or withholds the outputs that the node has put. */
  public void filterOutputs(AbstractNodeContext context) {
    corrections.getNotes().forEach(context::note);
    groundTruth.getNotes().forEach(context::note);
    Map<String, Object> outputs = context.getOutputs();
    TaskLineage lineage = getLineage();
    for (Output<?> port : task.type().spec().outputs()) {
      Object value = outputs.get(port.name());
      if (value != null) {
        filterOutput(context, port, value, lineage);
      }
    }
  }

  /** Why {@code port} does not receive the value that {@code feed} has for a case. */
  Optional<String> findInputRefusal(Input<?> port, UpstreamOutput feed, String inputCaseId) {
    return findScoreOnlyRefusal(feed, inputCaseId)
        .or(() -> groundTruth.findRefusal(port, feed, inputCaseId));
  }

  /** Why this node does not receive a value that an upstream node computed for scoring only. */
  private Optional<String> findScoreOnlyRefusal(UpstreamOutput feed, String inputCaseId) {
    if (!isScoreOnly(feed.task()) || leakage.isScoring(inputCaseId)) {
      return Optional.empty();
    }
    return SimulatedModelPolicy.findRestrictedModel(TaskLineage.of(run, feed.task(), inputCaseId))
        .filter(_ ->
            ClinicalOutputFilter.containsClinicalValue(run.getResult(feed, inputCaseId).value()))
        .map(ClinicalOutputFilter::formatWithheldReason);
  }

  <T> T readInput(Result<T> result, Input<T> port, UpstreamOutput feed, String inputCaseId) {
    leakage.checkRead(port, feed, inputCaseId);
    T value = result.value();
    if (value instanceof ToothLabels labels) {
      value = port.type().cast(corrections.applyCorrection(labels, feed, inputCaseId));
    }
    value = port.type().cast(groundTruth.selectGroundTruth(value, port, feed, inputCaseId));
    if (value instanceof Segmentation labels && !task.isGatherNode()) {
      stamper.recordInput(labels);
    }
    return value;
  }

  Set<String> getContentHashes(UpstreamOutput feed, String inputCaseId) {
    return leakage.getContentHashes(TaskLineage.of(run, feed.task(), inputCaseId));
  }

  private <T> void filterOutput(
      CaseContext context, Output<T> port, Object value, TaskLineage lineage) {
    Model restricted =
        isScoreOnly(task) ? null : SimulatedModelPolicy.findRestrictedModel(lineage).orElse(null);
    Object filtered =
        switch (value) {
          case Findings findings ->
              corrections.addDisclosure(
                  SimulatedModelPolicy.addDisclosures(
                      groundTruth.addDisclosures(findings), lineage),
                  lineage);
          case Segmentation labels when task.type().node() instanceof CaseNode ->
              stamper.stampLabels(labels, task, lineage);
          case Resorption resorption when restricted != null ->
              ClinicalOutputFilter.removeGrades(resorption);
          case BiteDiagnosis diagnosis when restricted != null -> {
            BiteDiagnosis unclassified = ClinicalOutputFilter.removeClasses(diagnosis, restricted);
            unclassified.notes().forEach(context::note);
            yield unclassified;
          }
          default -> value;
        };
    if (filtered != value) {
      context.put(port, port.type().cast(filtered));
    } else if (restricted != null && ClinicalOutputFilter.containsClinicalValue(value)) {
      context.withhold(port, ClinicalOutputFilter.formatWithheldReason(restricted));
    }
  }

  /** The cases of the task and its upstream tasks, except those that only trained a model. */
  public List<Case> getUpstreamCases() {
    return getLineage().getSubjects();
  }

  private TaskLineage getLineage() {
    return TaskLineage.of(run, task, caseId);
  }

  private static boolean isScoreOnly(PlannedTask task) {
    return Boolean.TRUE.equals(task.settings().get(SCORE_ONLY));
  }
}
