package cuspid.engine.policy;

import cuspid.api.Input;
import cuspid.api.SourceNode;
import cuspid.api.StopRun;
import cuspid.api.TrainingCases;
import cuspid.data.Case;
import cuspid.data.Model;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Detects data leakage from the listed cases, before any node runs. What only a trained model's
 * card or a decoded input shows is left to {@link LeakagePolicy}.
 */
public final class LeakagePreflight {
  /** A scoring node with this setting skips the cases that its models were trained on. */
  private static final String HELD_OUT = "held_out";

  private static final int MAX_EXAMPLE_COUNT = 3;

  /** What is known of a run once its sources have listed their cases. */
  public interface ListedCohort {
    Map<String, Case> getCases(PlannedTask task);

    /** Returns the models in the task's settings, without those that are wired in. */
    List<Model> getSettingModels(PlannedTask task);

    /** Returns a key that is equal for cases of two sources whose files have the same content. */
    Optional<String> computeContentKey(PlannedTask source, String caseId);

    /** Reads the case, and returns whether the source has a value at {@code feed}. */
    boolean hasValue(UpstreamOutput feed, String caseId);
  }

  private final ListedCohort cohort;
  private final PlannedTask scorer;
  private final List<UpstreamOutput> references;

  private LeakagePreflight(ListedCohort cohort, PlannedTask scorer) {
    this.cohort = cohort;
    this.scorer = scorer;
    references = getFeeds(scorer, true);
  }

  /** Throws {@link StopRun} if {@code task} would score a case of a model's training set. */
  public static void requireNoLeakage(ListedCohort cohort, PlannedTask task) {
    if (ScoringNodes.canScore(task.type().spec())
        && Stream.of(HELD_OUT, ScoringNodes.ALLOW_TRAINING_CASES)
            .noneMatch(setting -> Boolean.TRUE.equals(task.settings().get(setting)))) {
      var preflight = new LeakagePreflight(cohort, task);
      for (UpstreamOutput feed : getFeeds(task, false)) {
        if (!preflight.references.isEmpty()
            && !ContentHashCollector.isAnatomy(feed.output().type())) {
          preflight.checkPrediction(feed);
        }
      }
    }
  }

  private void checkPrediction(UpstreamOutput prediction) {
    Set<PlannedTask> lineage = new LinkedHashSet<>();
    collectLineage(prediction.task(), lineage);
    List<Model> models =
        lineage.stream().flatMap(task -> cohort.getSettingModels(task).stream()).toList();
    for (PlannedTask source : lineage.stream().filter(LeakagePreflight::isSource).toList()) {
      List<Case> subjects =
          cohort.getCases(source).values().stream()
              .filter(subject -> cohort.getCases(scorer).containsKey(subject.id()))
              .toList();
      for (Case subject : subjects) {
        if (models.stream().anyMatch(model -> model.card().isTrainedOn(subject, ""))
            && isScored(prediction, subject)) {
          TrainingCases.requireUnseen(prediction.task().name(), models, subject, Set.of());
        }
      }
      lineage.stream()
          .filter(LeakagePreflight::isTraining)
          .forEach(training -> checkTraining(prediction, source, subjects, training));
    }
  }

  private void checkTraining(
      UpstreamOutput prediction, PlannedTask source, List<Case> subjects, PlannedTask training) {
    Map<Object, List<String>> trainingIds = new HashMap<>();
    List<UpstreamOutput> trainingFeeds = getRequiredSourceFeeds(training).toList();
    for (PlannedTask trainingSource :
        trainingFeeds.stream().map(UpstreamOutput::task).distinct().toList()) {
      for (Case subject : cohort.getCases(trainingSource).values()) {
        if (cohort.getCases(training).containsKey(subject.id())) {
          for (Object key : getIdentityKeys(trainingSource, subject)) {
            trainingIds.computeIfAbsent(key, _ -> new ArrayList<>()).add(subject.id());
          }
        }
      }
    }
    List<String> sharedIds = new ArrayList<>();
    boolean confirmed = false;
    for (Case subject : subjects) {
      List<String> matchingIds =
          getIdentityKeys(source, subject).stream()
              .flatMap(key -> trainingIds.getOrDefault(key, List.of()).stream())
              .distinct()
              .toList();
      if (!matchingIds.isEmpty()) {
        sharedIds.add(subject.id());
        // A case without labels is neither trained on nor scored.
        confirmed =
            confirmed
                || isScored(prediction, subject)
                    && matchingIds.stream().anyMatch(id -> haveValues(trainingFeeds, id));
      }
    }
    if (confirmed) {
      throw new StopRun(
          ("%s cannot be scored: %d of its %d cases share a patient or a file with the training"
                  + " set of %s, such as %s. Split the cases by patient, or set %s%s: true.")
              .formatted(
                  prediction.task().name(),
                  sharedIds.size(),
                  subjects.size(),
                  training.name(),
                  String.join(", ", sharedIds.stream().limit(MAX_EXAMPLE_COUNT).toList()),
                  scorer.settings().containsKey(HELD_OUT) ? HELD_OUT + ": true or " : "",
                  ScoringNodes.ALLOW_TRAINING_CASES));
    }
  }

  /** Two cases with a common key are the same case, the same patient's, or copies. */
  private List<Object> getIdentityKeys(PlannedTask source, Case subject) {
    List<Object> keys = new ArrayList<>(List.of(Map.entry(source, subject.id())));
    if (subject.patient() != null && !subject.dataSet().isEmpty()) {
      keys.add(List.of(subject.dataSet(), subject.patient()));
    }
    cohort.computeContentKey(source, subject.id()).ifPresent(keys::add);
    return keys;
  }

  private boolean isScored(UpstreamOutput prediction, Case subject) {
    return references.stream()
            .anyMatch(feed -> haveValues(getRequiredSourceFeeds(feed).toList(), subject.id()))
        && cohort.getCases(prediction.task()).containsKey(subject.id());
  }

  private boolean haveValues(List<UpstreamOutput> sourceFeeds, String caseId) {
    return sourceFeeds.stream().distinct().allMatch(feed -> cohort.hasValue(feed, caseId));
  }

  /** Stops at a training, whose inputs are not those of the prediction. */
  private static void collectLineage(PlannedTask task, Set<PlannedTask> lineage) {
    if (lineage.add(task)) {
      task.getUpstreamOutputs().stream()
          .filter(feed -> !isTraining(task) || feed.output().type() == Model.class)
          .forEach(feed -> collectLineage(feed.task(), lineage));
    }
  }

  private static Stream<UpstreamOutput> getRequiredSourceFeeds(UpstreamOutput feed) {
    return isSource(feed.task()) ? Stream.of(feed) : getRequiredSourceFeeds(feed.task());
  }

  private static Stream<UpstreamOutput> getRequiredSourceFeeds(PlannedTask task) {
    return task.type().spec().inputs().stream()
        .filter(port -> port.arity() == Input.Arity.ONE || port.arity() == Input.Arity.MANY)
        .flatMap(port -> task.getUpstreamOutputs(port.name()).stream())
        .filter(feed -> !feed.task().isGatherNode())
        .flatMap(LeakagePreflight::getRequiredSourceFeeds)
        .distinct();
  }

  private static List<UpstreamOutput> getFeeds(PlannedTask task, boolean reference) {
    return task.type().spec().inputs().stream()
        .filter(port -> ScoringNodes.isReference(port) == reference)
        .flatMap(port -> task.getUpstreamOutputs(port.name()).stream())
        .toList();
  }

  private static boolean isTraining(PlannedTask task) {
    return task.isGatherNode() && TaskLineage.outputsModel(task.type().spec());
  }

  private static boolean isSource(PlannedTask task) {
    return task.type().node() instanceof SourceNode;
  }
}
