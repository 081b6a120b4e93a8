package cuspid.engine.cluster;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.DistributedRun;
import cuspid.engine.run.ExecutionStage;
import cuspid.engine.run.ExperimentRun;
import cuspid.engine.run.RunEvent;
import cuspid.engine.store.DirectoryOperations;
import cuspid.engine.store.OutputDirectory;
import cuspid.engine.store.OutputDirectoryLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One shard of a run, as Slurm starts it on a compute node. */
public final class ClusterJob {
  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(2);

  private final JobSubmission submission;
  private final int stageIndex;
  private final int shardIndex;
  private volatile @Nullable ExperimentRun run;
  private volatile boolean cancelled;
  private Instant lastReportTime = Instant.EPOCH;
  private int completedGatherCount;

  /** Takes the job's arguments: output directory, submission name, stage index and shard index. */
  public ClusterJob(List<String> arguments) {
    submission = new JobSubmission(Path.of(arguments.get(0)), arguments.get(1));
    stageIndex = Integer.parseInt(arguments.get(2));
    shardIndex = Integer.parseInt(arguments.get(3));
  }

  /**
   * Returns false if the job was cancelled. An error that aborts the run is thrown, and written to
   * a file for the {@link SubmissionMonitor}.
   */
  public boolean execute(ExtensionCatalogue catalogue, Consumer<RunEvent> listener)
      throws IOException {
    try (var outputDirectory =
        OutputDirectory.openForJob(
            submission.outputPath(),
            submission.name(),
            JobSubmission.formatShardId(stageIndex, shardIndex))) {
      try {
        return executeShard(outputDirectory, catalogue, listener);
      } catch (IOException | CuspidException e) {
        JobSubmission.writeText(submission.getAbortFile(), ErrorMessages.formatError(e));
        throw e;
      }
    }
  }

  /** Thread-safe. */
  public void cancel() {
    cancelled = true;
    ExperimentRun activeRun = run;
    if (activeRun != null) {
      activeRun.cancel();
    }
  }

  private boolean executeShard(
      OutputDirectory outputDirectory, ExtensionCatalogue catalogue, Consumer<RunEvent> listener)
      throws IOException {
    JobSubmission.JobSpecification specification = submission.readSpecification();
    ExecutionPlan plan =
        specification.recipe().createPlan(specification.recipe().openExperiment(), catalogue);
    ExecutionStage currentStage = specification.stages().get(stageIndex);
    List<Path> upstreamJournals = new ArrayList<>(List.of(submission.getInitialJournal()));
    for (int upstreamIndex : currentStage.after()) {
      upstreamJournals.addAll(
          submission.getJournals(
              upstreamIndex, specification.stages().get(upstreamIndex).shares().size()));
    }
    if (!Set.copyOf(DirectoryOperations.listEntries(submission.resolveFile("done")))
        .containsAll(upstreamJournals)) {
      throw new CuspidException(
          "An upstream job did not complete. Run the same command to submit the remaining work");
    }
    var activeRun =
        new ExperimentRun(
            plan,
            submission.outputPath(),
            getThreadCount(),
            listener.andThen(e -> reportProgress(currentStage, e)));
    run = activeRun;
    boolean lastStage = stageIndex == specification.stages().size() - 1;
    boolean completed =
        !cancelled
            && new DistributedRun(
                    activeRun, outputDirectory, Instant.parse(specification.started()))
                .executeShard(
                    currentStage,
                    shardIndex,
                    upstreamJournals,
                    submission.getJournal(stageIndex, shardIndex),
                    lastStage);
    if (completed && lastStage) {
      OutputDirectoryLock.releaseLease(submission.outputPath());
    }
    return completed;
  }

  /** Without control groups, the JVM would count all cores of the compute node. */
  private static int getThreadCount() {
    String allocatedCpus = System.getenv("SLURM_CPUS_ON_NODE");
    return allocatedCpus == null ? 1 : Integer.parseInt(allocatedCpus);
  }

  private synchronized void reportProgress(ExecutionStage currentStage, RunEvent event) {
    double itemCount = currentStage.shares().get(shardIndex).size();
    switch (event) {
      case RunEvent.CasesCompleted(var _, var done, var _) -> reportProgress(done / itemCount, "");
      case RunEvent.ProgressReported(var node, var _, var done, var total, var activity)
          when currentStage.gathers() ->
          reportProgress(
              (completedGatherCount + done / Math.max(1.0, total)) / itemCount,
              node + ": " + activity);
      case RunEvent.InvocationFinished(var status, var _) when status.caseId().isEmpty() ->
          completedGatherCount++;
      default -> {}
    }
  }

  private void reportProgress(double done, String activity) {
    if (Instant.now().isAfter(lastReportTime.plus(REPORT_INTERVAL))) {
      lastReportTime = Instant.now();
      try {
        Files.writeString(
            submission.getProgressFile(stageIndex, shardIndex),
            (int) (1000 * done) + " " + activity);
      } catch (IOException _) {
        // A failed progress report must not fail the job.
      }
    }
  }
}
