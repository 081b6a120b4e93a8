package cuspid.engine.run;

import cuspid.engine.store.OutputDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** One process's part of a run that several processes share. They communicate through journals. */
public record DistributedRun(
    ExperimentRun run, OutputDirectory outputDirectory, Instant startTime) {
  /**
   * Partitions the invocations that are not cached, and computes nothing. If all are cached, it
   * finishes the run.
   *
   * @param journal receives the cached outcomes
   */
  public List<ExecutionStage> partitionPendingWork(int maxShardCount, Path journal)
      throws IOException {
    RunState state = run.initializeState(outputDirectory, startTime);
    run.writeRecord(RunSummary.RunStatus.RUNNING, "");
    run.runScheduler(
        outputDirectory.hasCache() ? CaseExecutor::loadIfCached : (_, _, _) -> {},
        PhaseScheduler::runAllPhases);
    List<ExecutionStage> stages =
        state.getWorkerPool().isCancelled()
            ? List.of()
            : ExecutionStage.partitionPendingWork(state, maxShardCount);
    if (stages.isEmpty()) {
      run.finishRun();
    } else {
      run.writeRecord(RunSummary.RunStatus.RUNNING, "");
      OutcomeJournal.writeOutcomes(state, state.getOutcomes(), journal);
    }
    return stages;
  }

  /**
   * Executes a shard, and writes its journal, including failed cases, unless it was cancelled.
   *
   * @param upstreamJournals the initial journal and those of the stages that this one depends on
   * @param writeRecord whether to write the final run record too
   * @return false if it was cancelled
   */
  public boolean executeShard(
      ExecutionStage stage,
      int shardIndex,
      List<Path> upstreamJournals,
      Path journal,
      boolean writeRecord)
      throws IOException {
    RunState state = run.initializeState(outputDirectory, startTime);
    List<String> shardItems = stage.shares().get(shardIndex);
    Set<String> taskNames = Set.copyOf(stage.gathers() ? shardItems : stage.tasks());
    List<TaskState> taskStates =
        state.getTaskStates().stream()
            .filter(taskState -> taskNames.contains(taskState.getTask().name()))
            .toList();
    Set<InvocationOutcome> restoredOutcomes = Collections.newSetFromMap(new IdentityHashMap<>());
    run.runScheduler(
        (executor, taskState, caseId) -> {
          if (taskState.findOutcome(caseId).isEmpty()) {
            executor.executeOrLoadCached(taskState, caseId);
          }
        },
        scheduler -> {
          state
              .getWorkerPool()
              .forEach(
                  List.of(upstreamJournals),
                  1,
                  files -> OutcomeJournal.restoreOutcomes(state, files));
          restoredOutcomes.addAll(state.getOutcomes());
          if (stage.gathers()) {
            scheduler.runGatherTasks(taskStates);
          } else {
            scheduler.runCaseTasks(taskStates, shardItems);
          }
        });
    state.getWorkerPool().throwIfAborted();
    if (state.getWorkerPool().isCancelled()) {
      return false;
    }
    OutcomeJournal.requireConsistentBindings(state);
    if (writeRecord) {
      run.finishRun();
    }
    OutcomeJournal.writeOutcomes(
        state,
        state.getOutcomes().stream()
            .filter(outcome -> !restoredOutcomes.contains(outcome))
            .toList(),
        journal);
    return true;
  }

  /** Records why the jobs left the run unfinished. */
  public static void markUnfinished(
      OutputDirectory outputDirectory, RunSummary.RunStatus status, String reason)
      throws IOException {
    RunRecordWriter.updateStatus(outputDirectory, status, reason);
  }
}
