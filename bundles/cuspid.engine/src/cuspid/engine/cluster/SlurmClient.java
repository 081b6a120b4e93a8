package cuspid.engine.cluster;

import cuspid.data.CuspidException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Calls Slurm's commands. A run's jobs are found by name, which works without accounting. */
final class SlurmClient {
  private static final Set<String> TERMINAL_STATES =
      Set.of(
          "BOOT_FAIL",
          "CANCELLED",
          "COMPLETED",
          "DEADLINE",
          "FAILED",
          "NODE_FAIL",
          "OUT_OF_MEMORY",
          "PREEMPTED",
          "TIMEOUT");

  private SlurmClient() {}

  /**
   * One element of a job array.
   *
   * @param id such as 1234_5
   * @param reason why it is pending, or how it ended
   */
  record SlurmJob(String id, String state, String reason) {
    boolean hasEnded() {
      return TERMINAL_STATES.contains(state);
    }
  }

  /** Returns the job id. */
  static String submitJob(List<String> arguments) {
    requireOneCluster(System.getenv());
    List<String> command = new ArrayList<>(List.of("sbatch", "--parsable"));
    command.addAll(arguments);
    String output = runCommand(command).strip();
    // A site may print messages first. A cluster name may follow the id.
    String id = output.substring(output.lastIndexOf('\n') + 1).replaceFirst(";.*", "");
    if (!id.matches("[0-9]+")) {
      throw new CuspidException("sbatch printed no job id, but: " + output);
    }
    return id;
  }

  /**
   * Only sbatch reads {@code SBATCH_CLUSTERS}, so squeue and scancel would miss the jobs. All three
   * read {@code SLURM_CLUSTERS}, but jobs on different clusters cannot depend on each other.
   */
  static void requireOneCluster(Map<String, String> environment) {
    String sharedCluster = environment.getOrDefault("SLURM_CLUSTERS", "");
    String cluster = environment.getOrDefault("SBATCH_CLUSTERS", "");
    boolean diverges = !cluster.isEmpty() && !cluster.equals(sharedCluster);
    if (diverges || sharedCluster.contains(",") || "all".equals(sharedCluster)) {
      throw new CuspidException(
          "%s is %s, where Cuspid could neither watch nor cancel its jobs: unset it, and submit from the login node of the cluster that should run them"
              .formatted(
                  diverges ? "SBATCH_CLUSTERS" : "SLURM_CLUSTERS",
                  diverges ? cluster : sharedCluster));
    }
  }

  /** Slurm lists a job for only a few minutes after it has ended. */
  static List<SlurmJob> listJobs(String name) {
    String format = "--format=%i %T %r";
    return runCommand(
            List.of(
                "squeue",
                "--noheader",
                "--all",
                "--array",
                "--states=all",
                "--name=" + name,
                format))
        .lines()
        .map(line -> line.strip().split(" ", 3))
        .filter(fields -> fields.length == 3)
        .map(fields -> new SlurmJob(fields[0], fields[1], fields[2]))
        .toList();
  }

  static boolean haveAllJobsEnded(String name) {
    return listJobs(name).stream().allMatch(SlurmJob::hasEnded);
  }

  static void cancelJobs(String name) {
    runCommand(List.of("scancel", "--name=" + name));
  }

  private static String runCommand(List<String> command) {
    var builder = new ProcessBuilder(command);
    // User defaults such as SQUEUE_PARTITION could hide running jobs. The others would set
    // options that SbatchOptions refuses.
    builder
        .environment()
        .keySet()
        .removeIf(variable -> variable.matches("(SQUEUE|SCANCEL)_.*|SBATCH_(ARRAY_INX|WAIT)"));
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      var errorOutput =
          CompletableFuture.supplyAsync(
              () -> process.errorReader().lines().collect(Collectors.joining("\n")));
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new CuspidException(command.getFirst() + " failed: " + errorOutput.join().strip());
      }
      return output;
    } catch (IOException e) {
      throw new CuspidException(
          command.getFirst()
              + " cannot be started: run this command on a Slurm cluster's login node",
          e);
    }
  }
}
