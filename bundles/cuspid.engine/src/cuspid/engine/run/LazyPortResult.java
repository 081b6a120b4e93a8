package cuspid.engine.run;

import cuspid.api.NodeSpec;
import cuspid.api.Result;
import cuspid.api.StopRun;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.store.CacheEntry;
import cuspid.engine.store.PathRedactor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The result on one wire, for one case or for all. The value is loaded on demand. */
record LazyPortResult<T>(
    RunState run, PortValueLoader loader, UpstreamOutput feed, Class<T> type, String caseId)
    implements Result<T> {
  @Override
  public String name() {
    return feed.task().name();
  }

  @Override
  public NodeSpec<?> spec() {
    return feed.task().type().spec();
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> texts = new LinkedHashMap<>(feed.task().settingTexts());
    texts.replaceAll((name, text) ->
        CacheKeys.streamElements(feed.task().settings().getOrDefault(name, text))
            .findFirst()
            .map(value ->
                switch (value) {
                  case Path _ -> PathRedactor.PLACEHOLDER;
                  case Model model -> model.name();
                  default -> text;
                })
            .orElse(text));
    return Collections.unmodifiableMap(texts);
  }

  @Override
  public Optional<String> failure() {
    InvocationOutcome outcome = findOutcome().orElse(null);
    if (outcome == null) {
      return Optional.of(
          name() + (caseId.isEmpty() ? " has a value for each case" : " has no case " + caseId));
    }
    if (outcome.isFailed()) {
      return Optional.of(outcome.describeCause());
    }
    String port = feed.output().name();
    CacheEntry entry = outcome.entry();
    return entry.outputs().containsKey(port)
        ? Optional.empty()
        : Optional.of(
            name()
                + ": "
                + InvocationOutcome.describeMissingOutput(
                    entry.metadata().withheldReasons(), port));
  }

  @Override
  public boolean absent() {
    return findOutcome().isEmpty();
  }

  /** Returns whether a node failed, as opposed to succeeding without a value at this port. */
  boolean hasNodeFailed() {
    return findOutcome().filter(InvocationOutcome::isFailed).isPresent();
  }

  @Override
  public T value() {
    Optional<String> failure = failure();
    if (failure.isPresent()) {
      throw new CuspidException(failure.get());
    }
    try {
      return type.cast(loader.loadValue(findOutcome().orElseThrow(), feed));
    } catch (IOException | RuntimeException e) {
      // Aborts the run, or a scoring node could count this as a failure of the upstream algorithm.
      String owner = caseId.isEmpty() ? name() : name() + " for case " + caseId;
      var error =
          e instanceof StopRun stopRun
              ? stopRun
              : new CuspidException(
                  "The result of %s could not be read back (%s): run the experiment again"
                      .formatted(owner, ErrorMessages.formatError(e)),
                  e);
      run.getWorkerPool().abortRun(error);
      throw error;
    }
  }

  @Override
  public double seconds() {
    return getEntry().seconds();
  }

  @Override
  public List<String> notes() {
    return getEntry().metadata().notes();
  }

  @Override
  public List<Model> models() {
    return run.getTaskState(feed.task()).getModels().stream().map(run::redactModel).toList();
  }

  @Override
  public List<Result<?>> stages() {
    List<Result<?>> stages = new ArrayList<>();
    collectStages(feed, new HashSet<>(), stages);
    return stages;
  }

  private void collectStages(
      UpstreamOutput current, Set<PlannedTask> visitedTasks, List<Result<?>> stages) {
    if (visitedTasks.add(current.task())) {
      // A model's training cohort is not a stage of a case that the model is applied to.
      if (caseId.isEmpty() || !current.task().isGatherNode()) {
        current
            .task()
            .getUpstreamOutputs()
            .forEach(upstream -> collectStages(upstream, visitedTasks, stages));
      }
      stages.add(
          current.equals(feed)
              ? this
              : new LazyPortResult<>(run, loader, current, Object.class, caseId));
    }
  }

  private Optional<InvocationOutcome> findOutcome() {
    return run.getTaskState(feed.task()).findOutcome(caseId);
  }

  private CacheEntry getEntry() {
    return findOutcome().map(InvocationOutcome::entry).orElse(CacheEntry.EMPTY);
  }
}
