package cuspid.engine.policy;

import cuspid.api.Input;
import cuspid.api.StopRun;
import cuspid.api.TrainingCases;
import cuspid.data.Case;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stops the run when a scoring node reads a prediction for a case that one of its models was
 * trained on. The check happens on reading, so a node may skip such cases, as {@code held_out}
 * does.
 */
final class LeakagePolicy {
  private final RunView run;
  private final PlannedTask task;
  private final ContentHashCollector hashCollector = new ContentHashCollector();
  private volatile @Nullable StopRun violation;

  LeakagePolicy(RunView run, PlannedTask task) {
    this.run = run;
    this.task = task;
  }

  /** Whether the task has a reference to score against for this case. */
  boolean isScoring(String caseId) {
    if (!ScoringNodes.canScore(task.type().spec())) {
      return false;
    }
    boolean hasReferencePort = getPorts().stream().anyMatch(ScoringNodes::isReference);
    return getPorts().stream()
        .filter(port ->
            hasReferencePort
                ? ScoringNodes.isReference(port)
                : ScoringNodes.isAnnotation(port.type()))
        .flatMap(port -> task.getUpstreamOutputs(port.name()).stream())
        .filter(feed -> run.getResult(feed, caseId).failure().isEmpty())
        .anyMatch(feed ->
            hasReferencePort
                || TaskLineage.of(run, feed.task(), caseId).getAppliedModels().isEmpty());
  }

  /** Called before the node reads the value that {@code feed} delivers to {@code port}. */
  void checkRead(Input<?> port, UpstreamOutput feed, String caseId) {
    if (Boolean.TRUE.equals(task.settings().get(ScoringNodes.ALLOW_TRAINING_CASES))
        || caseId.isEmpty()
        || ScoringNodes.isReference(port)
        || !isScoring(caseId)) {
      return;
    }
    if (!run.getModels(task).isEmpty()) {
      // The node applies its own model to what it reads, and scores the prediction itself.
      checkLineage(TaskLineage.of(run, task, caseId), task.name());
    } else if (isPrediction(feed)) {
      checkLineage(TaskLineage.of(run, feed.task(), caseId), feed.task().name());
    }
  }

  /** Throws the violation again, in case the node caught it. */
  void rethrowViolation() {
    StopRun recorded = violation;
    if (recorded != null) {
      throw recorded;
    }
  }

  /** Empty where no card lists a case, which saves reading the inputs again. */
  Set<String> getContentHashes(TaskLineage lineage) {
    boolean listsCases =
        lineage.getAppliedModels().stream()
            .anyMatch(model -> !model.card().training().cases().isEmpty());
    return listsCases ? hashCollector.collectHashes(lineage) : Set.of();
  }

  private void checkLineage(TaskLineage lineage, String predictionName) {
    Set<String> hashes = getContentHashes(lineage);
    try {
      for (Case subject : lineage.getSubjects()) {
        TrainingCases.requireUnseen(predictionName, lineage.getAppliedModels(), subject, hashes);
      }
    } catch (StopRun e) {
      violation = e;
      throw e;
    }
  }

  /** False for a case's anatomy, which a scoring node may read to decide whether to skip it. */
  private boolean isPrediction(UpstreamOutput feed) {
    return !ContentHashCollector.isAnatomy(feed.output().type());
  }

  private List<Input<?>> getPorts() {
    return task.type().spec().inputs();
  }
}
