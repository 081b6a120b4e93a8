package cuspid.engine.cluster;

import cuspid.api.Home;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.DistributedRun;
import cuspid.engine.run.ExecutionStage;
import cuspid.engine.run.ExperimentRun;
import cuspid.engine.run.RunEvent;
import cuspid.engine.run.RunResults;
import cuspid.engine.run.RunSummary;
import cuspid.engine.store.DirectoryOperations;
import cuspid.engine.store.OutputDirectory;
import cuspid.engine.store.OutputDirectoryLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A run as Slurm job arrays. Each array depends on its upstream arrays, so the jobs complete the
 * run without a monitoring process.
 */
public final class ClusterRun {
  /** A login node is shared, and only hashes files here. */
  private static final int THREAD_COUNT = 2;

  /** All values are passed as arguments, so that none needs quoting. */
  private static final String JOB_SCRIPT =
      """
      #!/bin/sh
      cd "$1" || exit
      export JAVA_HOME="$2" CUSPID_HOME="$3"
      exec "$4" run --job "$5" "$6" "$7" "$SLURM_ARRAY_TASK_ID"
      """;

  private final ExecutionPlan plan;
  private final Path outputPath;
  private final ExperimentRun partitioningRun;
  private final SubmissionMonitor monitor;
  private JobSubmission submission;

  public ClusterRun(ExecutionPlan plan, Path outputPath, Consumer<RunEvent> listener) {
    this.plan = plan;
    this.outputPath = outputPath;
    partitioningRun = new ExperimentRun(plan, outputPath, THREAD_COUNT, listener);
    monitor = new SubmissionMonitor(listener);
    submission =
        new JobSubmission(outputPath, "cuspid-" + UUID.randomUUID().toString().substring(0, 8));
  }

  /** Cancels the jobs that use an output directory, and returns whether it was leased to any. */
  public static boolean cancelJobs(Path outputPath) throws IOException {
    Optional<String> name = OutputDirectoryLock.findLeaseHolder(outputPath);
    if (name.isPresent()) {
      try {
        SubmissionMonitor.terminateJobs(
            new JobSubmission(outputPath, name.get()), RunSummary.RunStatus.CANCELLED, "");
      } catch (CuspidException e) {
        throw new CuspidException(
            ErrorMessages.formatError(e)
                + ". If the jobs have ended, you may delete "
                + OutputDirectoryLock.getLeaseFile(outputPath),
            e);
      }
    }
    return name.isPresent();
  }

  /**
   * Submits the invocations that are not cached, unless the same run is already queued.
   *
   * @param maxArraySize the maximum number of jobs in one array
   * @return a message for the user; empty if no job was needed
   */
  public Optional<String> submitPendingWork(int maxArraySize, SbatchOptions options)
      throws IOException {
    Optional<String> activeName =
        OutputDirectoryLock.findLeaseHolder(outputPath)
            .filter(name -> !SlurmClient.haveAllJobsEnded(name));
    if (activeName.isPresent()) {
      var activeSubmission = new JobSubmission(outputPath, activeName.get());
      if (activeSubmission.readSpecification().recipe().isEquivalentTo(plan.spec())) {
        submission = activeSubmission;
        return Optional.of("The jobs " + activeSubmission.name() + " are in the queue already.");
      }
    }
    try (OutputDirectory outputDirectory =
        OutputDirectory.open(outputPath, SlurmClient::haveAllJobsEnded)) {
      deletePreviousSubmissions();
      Instant startTime = Instant.now();
      List<ExecutionStage> stages =
          new DistributedRun(partitioningRun, outputDirectory, startTime)
              .partitionPendingWork(maxArraySize, submission.getInitialJournal());
      submission.writeSpecification(
          new JobSubmission.JobSpecification(plan.spec(), startTime.toString(), stages));
      if (stages.isEmpty()) {
        return Optional.empty();
      }
      OutputDirectoryLock.grantLease(outputPath, submission.name());
      List<String> jobIds = new ArrayList<>();
      try {
        return Optional.of(submitStages(stages, options, jobIds));
      } catch (IOException | CuspidException e) {
        if (jobIds.isEmpty()) {
          OutputDirectoryLock.releaseLease(outputPath);
        } else {
          SlurmClient.cancelJobs(submission.name());
        }
        DistributedRun.markUnfinished(
            outputDirectory, RunSummary.RunStatus.STOPPED, ErrorMessages.formatError(e));
        throw e;
      }
    }
  }

  /**
   * Monitors the jobs. Returns empty after {@link #detach}. Throws if the run was aborted or a job
   * did not complete.
   */
  public Optional<RunSummary> awaitCompletion() throws IOException {
    if (!monitor.awaitCompletion(submission)) {
      return Optional.empty();
    }
    // Another process may have cancelled the jobs, and not yet updated the run record.
    RunResults results = RunResults.read(outputPath, plan.catalogue());
    return Optional.of(
        results.isFinished()
            ? results.toSummary()
            : new RunSummary(
                RunSummary.RunStatus.CANCELLED, List.of(), List.of(), results.seconds()));
  }

  /** Cancels the jobs. Thread-safe. */
  public void cancel() {
    partitioningRun.cancel();
    monitor.stopMonitoring(true);
  }

  /** Makes {@link #awaitCompletion} return while the jobs continue. Thread-safe. */
  public void detach() {
    partitioningRun.cancel();
    monitor.stopMonitoring(false);
  }

  private String submitStages(
      List<ExecutionStage> stages, SbatchOptions options, List<String> jobIds) throws IOException {
    String launcher = System.getProperty("cuspid.launcher");
    if (launcher == null) {
      throw new CuspidException(
          "Cannot submit jobs: the property cuspid.launcher is not set. Start Cuspid with its launcher script");
    }
    JobSubmission.writeText(submission.resolveFile("job.sh"), JOB_SCRIPT);
    Files.createDirectories(submission.resolveFile("progress"));
    String logDirectory =
        Files.createDirectories(submission.getLogDirectory()).toString().replace("%", "%%");
    var message = new StringBuilder("Submitted as " + submission.name() + ":");
    for (ExecutionStage stage : stages) {
      List<String> arguments = new ArrayList<>(options.getArguments(stage.steps()));
      int shardCount = stage.shares().size();
      arguments.add("--job-name=" + submission.name());
      arguments.add("--array=0-" + (shardCount - 1));
      arguments.add("--output=" + logDirectory + "/%A_%a.log");
      if (!stage.after().isEmpty()) {
        // A job with failed cases still exits with 0. Only an aborted job cancels its dependants.
        String dependencyIds =
            stage.after().stream().map(jobIds::get).collect(Collectors.joining(":"));
        arguments.addAll(
            List.of("--dependency=afterok:" + dependencyIds, "--kill-on-invalid-dep=yes"));
      }
      arguments.addAll(
          List.of(
              submission.resolveFile("job.sh").toString(),
              Path.of("").toAbsolutePath().toString(),
              System.getProperty("java.home"),
              Home.getDirectory().toString(),
              launcher,
              outputPath.toAbsolutePath().toString(),
              submission.name(),
              Integer.toString(jobIds.size())));
      jobIds.add(SlurmClient.submitJob(arguments));
      message.append(
          "\n  " + jobIds.getLast() + "  " + shardCount + (shardCount == 1 ? " job" : " jobs"));
      message.append(" for " + stage.getLabel());
    }
    return message.toString();
  }

  private void deletePreviousSubmissions() {
    try {
      DirectoryOperations.deleteRecursively(JobSubmission.getSubmissionsDirectory(outputPath));
    } catch (IOException _) {
      // On NFS, a log cannot be deleted while its job is closing it. The next submission retries.
    }
  }
}
