package cuspid.engine.run;

import cuspid.api.SourceNode;
import cuspid.data.Case;
import cuspid.data.Model;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.policy.LeakagePreflight;
import cuspid.engine.store.ContentHashes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A run's listed cases, as the leakage check sees them. Not thread-safe. */
final class ListedRunCohort implements LeakagePreflight.ListedCohort {
  private final RunState run;
  private final Map<Path, Optional<String>> contentKeys = new HashMap<>();
  private final Map<Long, Long> fileCountsBySize = new HashMap<>();

  ListedRunCohort(RunState run) {
    this.run = run;
  }

  @Override
  public Map<String, Case> getCases(PlannedTask task) {
    return run.getTaskState(task).getCases();
  }

  @Override
  public List<Model> getSettingModels(PlannedTask task) {
    return TaskBinding.findModels(task.settings());
  }

  /**
   * Uses the case's first file, unless other cases of the source share it, as a table's rows do.
   */
  @Override
  public Optional<String> computeContentKey(PlannedTask source, String caseId) {
    TaskState state = run.getTaskState(source);
    return state.getSourceItem(caseId).files().stream()
        .findFirst()
        .filter(state::isExclusiveFile)
        .flatMap(file -> contentKeys.computeIfAbsent(file, this::hashFile));
  }

  @Override
  public boolean hasValue(UpstreamOutput feed, String caseId) {
    TaskState state = run.getTaskState(feed.task());
    if (!state.getCases().containsKey(caseId)) {
      return false;
    }
    SourceNode.Item item = state.getSourceItem(caseId);
    NodeInvocation invocation = new CaseExecutor(run, 1).createInvocation(state, caseId);
    try {
      item.reader().read(invocation);
    } catch (IOException | RuntimeException _) {
      // The run reports this as the case's failure.
      run.checkCancelled();
      return false;
    }
    return invocation.getOutputs().containsKey(feed.output().name());
  }

  /** A file with a unique size has no copy, so it is not read. */
  private Optional<String> hashFile(Path file) {
    if (fileCountsBySize.isEmpty()) {
      fileCountsBySize.putAll(
          RunInputs.of(run).caseIdsByFile().keySet().stream()
              .collect(
                  Collectors.groupingBy(path -> path.toFile().length(), Collectors.counting())));
    }
    run.checkCancelled();
    try {
      return Optional.of(
          fileCountsBySize.getOrDefault(file.toFile().length(), 0L) > 1
              ? ContentHashes.ofPath(file)
              : file.toString());
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
