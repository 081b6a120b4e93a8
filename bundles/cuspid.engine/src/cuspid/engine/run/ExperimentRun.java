package cuspid.engine.run;

import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.run.RunSummary.RunStatus;
import cuspid.engine.store.DirectoryOperations;
import cuspid.engine.store.OutputDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One execution of a plan into an output directory. */
public final class ExperimentRun {
  private final ExecutionPlan plan;
  private final Path outputPath;
  private final int threadCount;
  private final Consumer<RunEvent> listener;
  private final WorkerPool workerPool = new WorkerPool();
  private volatile @Nullable RunState state;
  private boolean redactOutputs = true;

  /** Takes the number of threads to use, and a listener that must be thread-safe. */
  public ExperimentRun(
      ExecutionPlan plan, Path outputPath, int threadCount, Consumer<RunEvent> listener) {
    this.plan = plan;
    this.outputPath = outputPath;
    this.threadCount = threadCount;
    this.listener = listener;
  }

  /** Keeps input paths in the files of a run whose output is printed and then deleted. */
  public void keepInputPaths() {
    redactOutputs = false;
  }

  /** Runs {@code job} in a temporary directory, which is deleted afterwards. */
  public static <T> T runInTemporaryDirectory(TemporaryDirectoryJob<T> job) throws IOException {
    Path directory = Files.createTempDirectory("cuspid");
    try {
      return job.run(directory);
    } finally {
      DirectoryOperations.deleteRecursively(directory);
    }
  }

  /** Deletes a temporary directory that outlived its job, such as that of a window. */
  public static void deleteTemporaryDirectory(Path directory) throws IOException {
    DirectoryOperations.deleteRecursively(directory);
  }

  /** A job that uses a temporary directory. */
  public interface TemporaryDirectoryJob<T> {
    T run(Path directory) throws IOException;
  }

  /**
   * Runs until complete or cancelled. An error that aborts the run is recorded, and then thrown.
   */
  public RunSummary execute() throws IOException {
    try (OutputDirectory directory = OutputDirectory.open(outputPath)) {
      initializeState(directory, Instant.now());
      writeRecord(RunStatus.RUNNING, "");
      runScheduler(CaseExecutor::executeOrLoadCached, PhaseScheduler::runAllPhases);
      return finishRun();
    }
  }

  /** Makes {@link #execute} return promptly. Finished results stay in the cache. Thread-safe. */
  public void cancel() {
    workerPool.cancel();
  }

  /**
   * Returns a task's result, from the end of its invocation onwards.
   *
   * @param caseId empty for a gathering node
   */
  public <T> Result<T> getResult(PlannedTask task, Output<T> port, String caseId) {
    return new CaseExecutor(getState(), 1)
        .getResult(new PlannedTask.UpstreamOutput(task, port), port.type(), caseId);
  }

  /**
   * Returns the results so far. Thread-safe once the listener has received a finished invocation.
   */
  public RunResults getResults() throws IOException {
    String record =
        new RunRecordWriter(getState(), threadCount, false)
            .toJson(createSummary(RunStatus.RUNNING));
    return RunRecordReader.parseRecord(record, outputPath, plan.catalogue());
  }

  RunState initializeState(OutputDirectory directory, Instant startTime) throws IOException {
    state = new RunState(plan, directory, listener, workerPool, startTime);
    getState().registerInputs(redactOutputs);
    return getState();
  }

  void runScheduler(PhaseScheduler.InvocationHandler handler, Consumer<PhaseScheduler> schedule) {
    try (var _ = new HeapMonitor()) {
      var scheduler = new PhaseScheduler(getState(), threadCount, handler);
      scheduler.discoverCases();
      getState().registerInputs(redactOutputs);
      schedule.accept(scheduler);
    } finally {
      getState().getTaskStates().forEach(TaskState::closeSharedResources);
    }
  }

  /** Writes the final record, and throws the error that aborted the run, if any. */
  RunSummary finishRun() throws IOException {
    try {
      workerPool.throwIfAborted();
    } catch (CuspidException fatalError) {
      try {
        writeRecord(RunStatus.STOPPED, ErrorMessages.formatError(fatalError));
      } catch (IOException writeError) {
        fatalError.addSuppressed(writeError);
      }
      throw fatalError;
    }
    boolean hasFailures = !createSummary(RunStatus.RUNNING).getFailures().isEmpty();
    return writeRecord(
        workerPool.isCancelled()
            ? RunStatus.CANCELLED
            : hasFailures ? RunStatus.PARTLY_DONE : RunStatus.DONE,
        "");
  }

  /** {@code reason} is the error that aborted the run, or empty. */
  RunSummary writeRecord(RunStatus status, String reason) throws IOException {
    RunSummary summary = createSummary(status);
    RunRecordWriter.writeRecords(getState(), threadCount, summary, reason);
    return summary;
  }

  private RunState getState() {
    return Objects.requireNonNull(state, "The run has not started");
  }

  private RunSummary createSummary(RunStatus status) {
    List<InvocationStatus> statuses = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (TaskState taskState : getState().getTaskStates()) {
      taskState.getOutcomes().forEach(outcome -> statuses.addAll(outcome.toStatuses()));
      taskState.getNotes().forEach(note -> notes.add(taskState.getTask().name() + ": " + note));
    }
    double seconds = Duration.between(getState().getStartTime(), Instant.now()).toMillis() / 1000.0;
    return new RunSummary(status, statuses, notes, seconds);
  }
}
