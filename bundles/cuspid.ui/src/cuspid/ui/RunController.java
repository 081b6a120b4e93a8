package cuspid.ui;

import cuspid.api.Home;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.edit.SubgraphExpansion;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.run.ExperimentRun;
import cuspid.engine.run.RunResults;
import cuspid.engine.run.RunSummary;
import cuspid.model.ExperimentFile;
import cuspid.model.InvalidExperimentException;
import cuspid.model.ValidationError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.core.runtime.IStatus;
import org.eclipse.core.runtime.Status;
import org.eclipse.core.runtime.jobs.IJobChangeListener;
import org.eclipse.core.runtime.jobs.Job;
import org.eclipse.swt.widgets.Shell;
import org.jspecify.annotations.Nullable;

/**
 * Runs the session's experiment as an Eclipse job, and holds the results that the workbench
 * displays.
 */
public final class RunController {
  private static final int POLL_INTERVAL_MILLIS = 200;

  private final Session session;
  private final Shell shell;
  private final CoalescingExecutor resultLoader;
  private @Nullable RunResults results;
  private @Nullable Path outputDirectory;

  private @Nullable ExperimentJob activeJob;
  private RunProgressTracker progressTracker = new RunProgressTracker();
  private Set<String> upToDateSteps = Set.of();
  private List<PlannedTask> tasks = List.of();
  private boolean usesPortableYaml;
  private boolean refreshing;
  private int loadedInvocationCount;

  RunController(Session session, Shell shell) {
    this.session = session;
    this.shell = shell;
    resultLoader = new CoalescingExecutor(shell);
  }

  public boolean isRunning() {
    return activeJob != null;
  }

  public RunProgressTracker getProgressTracker() {
    return progressTracker;
  }

  /** Returns the task names of the variants of {@code step} in the active run's plan. */
  public List<String> getPlannedTaskNames(String step) {
    return tasks.stream()
        .filter(task -> task.path().getFirst().equals(step))
        .map(PlannedTask::name)
        .toList();
  }

  public Optional<RunResults> getResults() {
    return Optional.ofNullable(results);
  }

  /** Returns the steps whose results match the current experiment. */
  public Set<String> getUpToDateSteps() {
    return upToDateSteps;
  }

  /** Empty if {@code step} or an upstream step has changed since the run. */
  public List<RunResults.TaskRecord> getNodeResults(String step) {
    RunResults jobResults = results;
    return jobResults == null
        ? List.of()
        : session.getExpansion().getLeafNames(step).stream()
            .filter(upToDateSteps::contains)
            .flatMap(leaf -> jobResults.getTasksOfStep(leaf).stream())
            .toList();
  }

  public boolean isOutdated(String step) {
    return results != null
        && !upToDateSteps.contains(step)
        && !results.getTasksOfStep(step).isEmpty();
  }

  /**
   * Displays a previous run. Its directory also receives the runs of an experiment that has no
   * file.
   */
  public void showPreviousRun(RunResults previousResults) {
    outputDirectory = previousResults.directory();
    usesPortableYaml = session.document().getFile().isEmpty();
    setResults(previousResults);
  }

  /** Loads the last run from {@code directory}, and returns whether it has a run record. */
  public boolean loadLastRun(Path directory) {
    boolean hasRunRecord = Files.exists(directory.resolve(RunResults.RECORD_FILE));
    if (hasRunRecord) {
      resultLoader.submitTask(
          () -> RunResults.read(directory, session.catalogue()), this::setResults, session::say);
    }
    return hasRunRecord;
  }

  /** Runs {@code steps} and their dependencies; an empty list runs all steps. */
  public void startRun(List<String> steps) {
    WorkbenchDialogs.runOrShowError(
        shell,
        () -> {
          if (activeJob == null) {
            activeJob =
                new ExperimentJob(
                    session.document().createSnapshot(), steps, resolveOutputDirectory());
            progressTracker = activeJob.jobProgress;
            loadedInvocationCount = 0;
            activeJob.schedule();
            pollProgress();
          }
        });
  }

  public void cancelRun() {
    if (activeJob != null) {
      activeJob.cancel();
    }
  }

  /** Cancels any run, and deletes the temporary results of an unsaved experiment. */
  public void resetRunState() {
    ExperimentJob job = activeJob;
    cancelRun();
    WorkbenchDialogs.runOrShowError(
        shell,
        () -> {
          if (job != null) {
            job.awaitCompletion();
          }
          if (Files.exists(getScratchDirectory())) {
            ExperimentRun.deleteTemporaryDirectory(getScratchDirectory());
          }
        });
    resultLoader.cancelPending(false);
    activeJob = null;
    results = null;
    outputDirectory = null;

    usesPortableYaml = false;
    refreshing = false;
    tasks = List.of();
    progressTracker = new RunProgressTracker();
  }

  void updateUpToDateSteps() {
    upToDateSteps =
        results == null
            ? Set.of()
            : session
                .getExpansion()
                .findUnchangedNames(
                    session.graph(),
                    new SubgraphExpansion(
                        ExperimentFile.parseYaml(
                                results.getName(),
                                usesPortableYaml ? results.toPortableYaml() : results.getYaml(),
                                results.directory())
                            .getExperiment(),
                        session.catalogue()));
  }

  /** A fixed path, so that the next start deletes any patient data left there by a crash. */
  private static Path getScratchDirectory() {
    return Home.getDirectory().resolve("workbench/scratch");
  }

  private Path resolveOutputDirectory() throws IOException {
    Path directory =
        session.document().getFile().map(RunResults::getDefaultDirectory).orElse(outputDirectory);
    if (directory == null) {
      directory =
          Files.createTempDirectory(Files.createDirectories(getScratchDirectory()), "results");
      outputDirectory = directory;
    }
    return directory;
  }

  private void setResults(RunResults loadedResults) {
    results = loadedResults;
    updateUpToDateSteps();
    List<String> cases = loadedResults.getCaseIds();
    if (!cases.isEmpty()
        && !cases.contains(session.caseId())
        && (activeJob == null || session.caseId().isEmpty())) {
      session.selectCase(cases.getFirst());
    }
    session.changed();
  }

  private void pollProgress() {
    ExperimentJob job = activeJob;
    if (job == null || shell.isDisposed()) {
      return;
    }
    ExperimentRun run = job.run;
    tasks = job.plannedTasks;
    if (job.completionLatch.getCount() == 0) {
      finishRun(job);
      return;
    }
    if (run != null
        && !refreshing
        && progressTracker.countCompletedInvocations() > loadedInvocationCount) {
      loadedInvocationCount = progressTracker.countCompletedInvocations();
      refreshing = true;
      resultLoader.submitTask(
          run::getResults,
          loadedResults -> {
            refreshing = false;
            usesPortableYaml = false;
            setResults(loadedResults);
          },
          _ -> refreshing = false);
    }
    session.changed();
    shell.getDisplay().timerExec(POLL_INTERVAL_MILLIS, this::pollProgress);
  }

  private void finishRun(ExperimentJob job) {
    resultLoader.cancelPending(false);
    activeJob = null;
    refreshing = false;
    tasks = List.of();
    RunResults jobResults = job.recordedResults;
    if (jobResults != null) {
      usesPortableYaml = false;
      setResults(jobResults);
    }
    session.say(job.statusMessage);
  }

  /** Validates and runs the experiment off the UI thread. */
  private final class ExperimentJob extends Job {
    final RunProgressTracker jobProgress = new RunProgressTracker();
    final CountDownLatch completionLatch = new CountDownLatch(1);
    volatile @Nullable ExperimentRun run;
    volatile @Nullable RunResults recordedResults;
    volatile List<PlannedTask> plannedTasks = List.of();
    volatile String statusMessage = "Cancelled. Run again to resume.";

    private final ExperimentFile file;
    private final List<String> steps;
    private final Path jobOutputDirectory;

    ExperimentJob(ExperimentFile file, List<String> steps, Path directory) {
      super("Running " + file.getName());
      this.file = file;
      this.steps = steps;
      this.jobOutputDirectory = directory;
      addJobChangeListener(IJobChangeListener.onDone(_ -> completionLatch.countDown()));
    }

    @Override
    protected IStatus run(IProgressMonitor monitor) {
      try {
        ExecutionPlan fullPlan = ExecutionPlan.of(file, session.catalogue());
        ExecutionPlan plan = steps.isEmpty() ? fullPlan : fullPlan.restrictTo(steps);
        plannedTasks = plan.tasks();
        var engineRun =
            new ExperimentRun(
                plan, jobOutputDirectory, Runtime.getRuntime().availableProcessors(), jobProgress);
        run = engineRun;
        if (!monitor.isCanceled()) {
          RunSummary summary = engineRun.execute();
          recordedResults = RunResults.read(jobOutputDirectory, session.catalogue());
          if (summary.status() != RunSummary.RunStatus.CANCELLED) {
            statusMessage =
                summary.formatSummary()
                    + (jobOutputDirectory.startsWith(getScratchDirectory())
                        ? ". To keep the results, save the experiment and run it."
                        : ". Results are in " + jobOutputDirectory);
          }
        }
      } catch (InvalidExperimentException e) {
        ValidationError firstError = e.getErrors().getFirst();
        statusMessage =
            "The experiment is invalid. "
                + (firstError.step().isEmpty() ? "" : firstError.step() + ": ")
                + firstError.summary();
      } catch (IOException | RuntimeException | LinkageError | VirtualMachineError e) {
        statusMessage = "Stopped: " + ErrorMessages.formatError(e);
      }
      return Status.OK_STATUS;
    }

    @Override
    protected void canceling() {
      ExperimentRun engineRun = run;
      if (engineRun != null) {
        engineRun.cancel();
      }
    }

    void awaitCompletion() {
      try {
        completionLatch.await();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
