package cuspid.engine.cluster;

import cuspid.data.CuspidException;
import cuspid.engine.run.DistributedRun;
import cuspid.engine.run.ExecutionStage;
import cuspid.engine.run.RunEvent;
import cuspid.engine.run.RunSummary.RunStatus;
import cuspid.engine.store.DirectoryOperations;
import cuspid.engine.store.OutputDirectory;
import cuspid.engine.store.OutputDirectoryLock;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Monitors a submission through its files, and by querying Slurm at increasing intervals. */
final class SubmissionMonitor {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
  private static final long MAX_QUERY_INTERVAL_MILLIS = 30_000;

  /** How long a busy or restarting controller may fail to respond. */
  private static final Duration CONTROLLER_TIMEOUT = Duration.ofMinutes(10);

  private static final int MAX_LISTED_JOBS = 3;

  private final Consumer<RunEvent> listener;

  /** The last state of each job, because Slurm soon stops listing ended jobs. */
  private final Map<String, SlurmClient.SlurmJob> lastSeenJobs = new LinkedHashMap<>();

  private final Instant startTime = Instant.now();
  private Instant lastQueryTime = Instant.EPOCH;
  private Instant lastResponseTime = startTime;
  private List<SlurmClient.SlurmJob> activeJobs = List.of();
  private volatile boolean cancelled;
  private volatile boolean detached;

  SubmissionMonitor(Consumer<RunEvent> listener) {
    this.listener = listener;
  }

  void stopMonitoring(boolean cancel) {
    cancelled = cancel;
    detached = !cancel;
  }

  /** Returns true once the run record is final, and false after detaching. */
  boolean awaitCompletion(JobSubmission submission) throws IOException {
    List<ExecutionStage> stages = submission.readSpecification().stages();
    while (isLeased(submission)) {
      if (detached) {
        return false;
      }
      boolean allJobsEnded = !cancelled && pollAllJobsEnded(submission);
      // Listing a directory refreshes an NFS client's attribute cache.
      if (DirectoryOperations.listEntries(submission.resolveFile(""))
          .contains(submission.getAbortFile())) {
        String reason = Files.readString(submission.getAbortFile());
        terminateJobs(submission, RunStatus.STOPPED, reason);
        throw new CuspidException(reason);
      }
      if (cancelled || allJobsEnded && isComplete(submission, stages)) {
        terminateJobs(submission, RunStatus.CANCELLED, "");
      } else if (allJobsEnded) {
        String reason = describeIncompleteJobs(submission, stages);
        terminateJobs(submission, RunStatus.STOPPED, reason);
        throw new CuspidException(reason);
      } else {
        publishProgress(submission, stages);
        LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      }
    }
    return true;
  }

  /** Cancels the remaining jobs, waits for them, and revokes the output directory's lease. */
  static void terminateJobs(JobSubmission submission, RunStatus status, String reason)
      throws IOException {
    if (!SlurmClient.haveAllJobsEnded(submission.name())) {
      SlurmClient.cancelJobs(submission.name());
      do {
        LockSupport.parkNanos(2 * POLL_INTERVAL.toNanos());
      } while (!SlurmClient.haveAllJobsEnded(submission.name()));
    }
    // The last job or another process may have released the lease already.
    if (isLeased(submission)) {
      try (var outputDirectory =
          OutputDirectory.open(submission.outputPath(), submission.name()::equals)) {
        if (!isComplete(submission, submission.readSpecification().stages())) {
          DistributedRun.markUnfinished(outputDirectory, status, reason);
        }
      }
    }
  }

  private static boolean isLeased(JobSubmission submission) throws IOException {
    return OutputDirectoryLock.findLeaseHolder(submission.outputPath())
        .equals(Optional.of(submission.name()));
  }

  private static boolean isComplete(JobSubmission submission, List<ExecutionStage> stages)
      throws IOException {
    return listJournals(submission).contains(submission.getJournal(stages.size() - 1, 0));
  }

  private static Set<Path> listJournals(JobSubmission submission) throws IOException {
    return Set.copyOf(DirectoryOperations.listEntries(submission.resolveFile("done")));
  }

  private boolean pollAllJobsEnded(JobSubmission submission) {
    Instant now = Instant.now();
    long queryIntervalMillis =
        Math.clamp(
            Duration.between(startTime, now).toMillis() / 10, 1000, MAX_QUERY_INTERVAL_MILLIS);
    if (now.isBefore(lastQueryTime.plusMillis(queryIntervalMillis))) {
      return false;
    }
    lastQueryTime = now;
    try {
      List<SlurmClient.SlurmJob> listedJobs = SlurmClient.listJobs(submission.name());
      listedJobs.forEach(job -> lastSeenJobs.put(job.id(), job));
      activeJobs = listedJobs.stream().filter(job -> !job.hasEnded()).toList();
      lastResponseTime = now;
      return activeJobs.isEmpty();
    } catch (CuspidException e) {
      if (now.isAfter(lastResponseTime.plus(CONTROLLER_TIMEOUT))) {
        throw new CuspidException(
            e.getMessage()
                + ". The jobs may still be running: run the same command to monitor them again",
            e);
      }
      return false;
    }
  }

  /** Publishes the progress of the first incomplete stage. */
  private void publishProgress(JobSubmission submission, List<ExecutionStage> stages)
      throws IOException {
    Set<Path> journals = listJournals(submission);
    Set<Path> progressFiles =
        Set.copyOf(DirectoryOperations.listEntries(submission.resolveFile("progress")));
    for (int stageIndex = 0; stageIndex < stages.size(); stageIndex++) {
      int shardCount = stages.get(stageIndex).shares().size();
      int completedCount = 0;
      long thousandths = 0;
      String activity = "";
      for (int shardIndex = 0; shardIndex < shardCount; shardIndex++) {
        if (journals.contains(submission.getJournal(stageIndex, shardIndex))) {
          completedCount++;
          thousandths += 1000;
        } else if (progressFiles.contains(submission.getProgressFile(stageIndex, shardIndex))) {
          // The file may be partially written.
          byte[] line = Files.readAllBytes(submission.getProgressFile(stageIndex, shardIndex));
          String[] fields = new String(line, StandardCharsets.UTF_8).split(" ", 2);
          if (fields.length == 2 && fields[0].matches("[0-9]{1,4}")) {
            thousandths += Integer.parseInt(fields[0]);
            activity = activity.isEmpty() && !fields[1].isEmpty() ? "; " + fields[1] : activity;
          }
        }
      }
      if (completedCount < shardCount) {
        String text = completedCount + " of " + shardCount + " done, " + describeQueue() + activity;
        listener.accept(
            new RunEvent.ProgressReported(
                "jobs for " + stages.get(stageIndex).getLabel(),
                "",
                thousandths,
                1000L * shardCount,
                text));
        return;
      }
    }
  }

  private String describeQueue() {
    long runningCount = activeJobs.stream().filter(job -> !job.state().equals("PENDING")).count();
    return runningCount > 0
        ? runningCount + " running"
        : activeJobs.stream()
            .map(SlurmClient.SlurmJob::reason)
            .filter(reason -> !List.of("None", "Dependency").contains(reason))
            .findFirst()
            .map(reason -> "waiting (" + reason + ")")
            .orElse("waiting");
  }

  private String describeIncompleteJobs(JobSubmission submission, List<ExecutionStage> stages)
      throws IOException {
    // Slurm does not list a job that was cancelled while pending.
    Set<Path> journals = listJournals(submission);
    String stageDescription = "";
    for (int stageIndex = 0;
        stageIndex < stages.size() && stageDescription.isEmpty();
        stageIndex++) {
      int shardCount = stages.get(stageIndex).shares().size();
      long missingCount =
          submission.getJournals(stageIndex, shardCount).stream()
              .filter(journal -> !journals.contains(journal))
              .count();
      stageDescription =
          missingCount == 0
              ? ""
              : ": "
                  + missingCount
                  + " of "
                  + shardCount
                  + " for "
                  + stages.get(stageIndex).getLabel();
    }
    List<String> failedJobs =
        lastSeenJobs.values().stream()
            .filter(job -> job.hasEnded() && !job.state().equals("COMPLETED"))
            .filter(job -> !job.reason().startsWith("Dependency"))
            .map(job -> job.id() + ": " + job.state().toLowerCase(Locale.ROOT).replace('_', ' '))
            .toList();
    String listedJobs =
        failedJobs.stream().limit(MAX_LISTED_JOBS).collect(Collectors.joining(", "));
    String suffix =
        failedJobs.size() > MAX_LISTED_JOBS
            ? ", and " + (failedJobs.size() - MAX_LISTED_JOBS) + " more"
            : "";
    return "jobs did not complete"
        + stageDescription
        + (failedJobs.isEmpty() ? "" : " (" + listedJobs + suffix + ")")
        + (DirectoryOperations.listEntries(submission.getLogDirectory()).isEmpty()
            ? ", and none wrote a log. Can the compute nodes write to "
                + submission.outputPath()
                + "?"
            : ". Their logs are in " + submission.getLogDirectory() + ".")
        + " Run the same command to submit the remaining work";
  }
}
