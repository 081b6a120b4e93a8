package cuspid.cli;

import cuspid.data.CuspidException;
import cuspid.engine.cluster.ClusterJob;
import cuspid.engine.cluster.ClusterRun;
import cuspid.engine.cluster.SbatchOptions;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.RunEvent;
import cuspid.engine.run.RunSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Defines and implements the Slurm options of {@code cuspid run}. */
final class SlurmRunner {
  static final List<String> OPTION_NAMES =
      List.of("--jobs", "--sbatch", "--sbatch-for", "--detach");

  @Option(
      names = "--jobs",
      paramLabel = "N",
      description = "Distribute the cases, or a node's variants, over at most N jobs (default: 20)")
  private int maxJobs = 20;

  @Option(
      names = "--sbatch",
      paramLabel = "OPTION",
      description = "Pass an option to sbatch, as in --sbatch=--time=2:00:00")
  private List<String> sbatchOptions = new ArrayList<>();

  @Option(
      names = "--sbatch-for",
      paramLabel = "NODE=OPTION",
      description = "Pass an sbatch option to the jobs that run NODE, as in train=--gres=gpu:1")
  private List<String> nodeSbatchOptions = new ArrayList<>();

  @Option(names = "--detach", description = "Submit the jobs without waiting for them")
  private boolean detach;

  int runPlan(
      CommandContext context,
      CommandSpec command,
      ExecutionPlan plan,
      Path outputDirectory,
      int threadCount)
      throws IOException {
    if (maxJobs < 1) {
      throw new CuspidException("--jobs must be at least 1");
    }
    List<String> commonOptions = new ArrayList<>(sbatchOptions);
    if (command.commandLine().getParseResult().hasMatchedOption("--threads")) {
      commonOptions.addFirst("--cpus-per-task=" + threadCount);
    }
    var options = new SbatchOptions(commonOptions, nodeSbatchOptions, plan);
    try (var interruptHandler = new InterruptHandler()) {
      Optional<RunSummary> summary;
      try (var progress = LocalRunner.createProgressPrinter(context, command)) {
        var run = new ClusterRun(plan, outputDirectory, progress);
        // Detach on SIGHUP or SIGTERM: a dropped connection must not cancel jobs that run for days.
        interruptHandler.setCancelAction(() -> {
          if (InterruptHandler.isCtrlC()) {
            run.cancel();
          } else {
            run.detach();
          }
        });
        Optional<String> submissionMessage = run.submitPendingWork(maxJobs, options);
        submissionMessage.ifPresent(progress::printLine);
        summary =
            detach && submissionMessage.isPresent() ? Optional.empty() : run.awaitCompletion();
        summary.ifPresent(s ->
            s.statuses()
                .forEach(status -> progress.accept(new RunEvent.InvocationFinished(status, null))));
      }
      if (summary.isEmpty()) {
        context.out().println("The jobs keep running. Results will be in " + outputDirectory);
        context.out().println("To cancel them: cuspid run --cancel --out " + outputDirectory);
        return detach ? CommandContext.EXIT_SUCCESS : CommandContext.EXIT_CANCELLED;
      }
      return LocalRunner.printSummary(context, summary.get(), outputDirectory);
    }
  }

  static int cancelJobs(CommandContext context, Path outputDirectory) throws IOException {
    context
        .out()
        .println(
            ClusterRun.cancelJobs(outputDirectory)
                ? "Cancelled the jobs of " + outputDirectory
                : "No jobs are using " + outputDirectory);
    return CommandContext.EXIT_SUCCESS;
  }

  /** Runs one Slurm job. It exits with 0 even if cases failed, so that dependent jobs can start. */
  static int runJob(CommandContext context, CommandSpec command, List<String> arguments)
      throws IOException {
    var job = new ClusterJob(arguments);
    try (var interruptHandler = new InterruptHandler();
        var progress = LocalRunner.createProgressPrinter(context, command)) {
      interruptHandler.setCancelAction(job::cancel);
      return job.execute(context.catalogue(), progress)
          ? CommandContext.EXIT_SUCCESS
          : CommandContext.EXIT_CANCELLED;
    }
  }
}
