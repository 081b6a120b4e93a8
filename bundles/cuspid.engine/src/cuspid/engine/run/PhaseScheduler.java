package cuspid.engine.run;

import cuspid.api.SourceNode;
import cuspid.api.StopRun;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.policy.LeakagePreflight;
import cuspid.io.InputFiles;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Orders a run's invocations. In each phase the cases pass through the per-case nodes concurrently,
 * and then the gathering nodes run sequentially.
 */
record PhaseScheduler(RunState run, int threadCount, InvocationHandler handler) {
  /** Executes, loads or skips one invocation. */
  interface InvocationHandler {
    void handleInvocation(CaseExecutor executor, TaskState state, String caseId) throws IOException;
  }

  static List<String> collectCaseIds(List<TaskState> states) {
    return states.stream().flatMap(state -> state.getCases().keySet().stream()).distinct().toList();
  }

  void discoverCases() {
    run.getWorkerPool().forEach(run.getTaskStates(), 1, this::discoverCases);
  }

  /** Stops the run if it would score a training case, and otherwise archives stale results. */
  private void prepareRun() {
    var cohort = new ListedRunCohort(run);
    WorkerPool pool = run.getWorkerPool();
    pool.forEach(
        run.getPlan().tasks(),
        1,
        task -> {
          try {
            LeakagePreflight.requireNoLeakage(cohort, task);
          } catch (StopRun e) {
            throw new StopRun(task.name() + ": " + e.getMessage());
          }
        });
    pool.forEach(List.of(run), 1, RunState::archiveStaleFiles);
  }

  /** Runs a whole plan, after {@link #prepareRun}. */
  void runAllPhases() {
    prepareRun();
    for (int phase = 0; phase < run.getPhaseCount(); phase++) {
      List<TaskState> caseTasks = run.getTaskStates(phase, false);
      runCaseTasks(caseTasks, collectCaseIds(caseTasks));
      runGatherTasks(run.getTaskStates(phase, true));
    }
  }

  void runGatherTasks(List<TaskState> states) {
    run.getWorkerPool()
        .forEach(
            states,
            1,
            state ->
                handler.handleInvocation(
                    new CaseExecutor(run, threadCount), state, TaskState.ALL_CASES));
  }

  void runCaseTasks(List<TaskState> states, List<String> caseIds) {
    WorkerPool pool = run.getWorkerPool();
    if (caseIds.isEmpty() || pool.isCancelled()) {
      return;
    }
    List<String> names = states.stream().map(state -> state.getTask().name()).toList();
    int threadsPerCase = Math.max(1, threadCount / caseIds.size());
    var completedCount = new AtomicInteger();
    run.publishEvent(new RunEvent.CasesCompleted(names, 0, caseIds.size()));
    pool.forEach(
        caseIds,
        threadCount,
        caseId -> {
          var executor = new CaseExecutor(run, threadsPerCase);
          for (TaskState state : states) {
            if (state.getCases().containsKey(caseId)) {
              handler.handleInvocation(executor, state, caseId);
            }
          }
          synchronized (completedCount) {
            run.publishEvent(
                new RunEvent.CasesCompleted(
                    names, completedCount.incrementAndGet(), caseIds.size()));
          }
        });
  }

  private void discoverCases(TaskState state) {
    PlannedTask task = state.getTask();
    if (!(task.type().node() instanceof SourceNode<Record> source)) {
      state.inheritCases(run);
      return;
    }
    var context = new CaseExecutor(run, threadCount).createInvocation(state, TaskState.ALL_CASES);
    try {
      List<SourceNode.Item> items =
          InputFiles.callExcluding(
              run::isOwnOutput,
              () -> source.list(task.type().buildSettings(task.settings()), context));
      state.setSourceItems(items, context.getNotes());
    } catch (IOException | RuntimeException e) {
      throw new CuspidException(task.name() + ": " + ErrorMessages.formatError(e), e);
    }
  }
}
