package cuspid.cli;

import cuspid.data.CuspidException;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.ExperimentRun;
import cuspid.engine.run.InvocationStatus;
import cuspid.engine.run.RunSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/**
 * Runs a plan locally and prints its progress and summary. The run methods return the exit code.
 */
final class LocalRunner {
  private static final int MAX_LISTED_FILES = 3;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Number of threads (default: all cores)")
  private int threadCount = Runtime.getRuntime().availableProcessors();

  int runPlan(CommandContext context, CommandSpec command, ExecutionPlan plan, Path outputDirectory)
      throws IOException {
    try (var interruptHandler = new InterruptHandler()) {
      return printSummary(
          context,
          executePlan(context, command, plan, outputDirectory, interruptHandler, false),
          outputDirectory);
    }
  }

  /** Runs the plan in a temporary directory and prints the output file {@code file}. */
  int runAndPrintFile(CommandContext context, CommandSpec command, ExecutionPlan plan, String file)
      throws IOException {
    try (var interruptHandler = new InterruptHandler()) {
      return ExperimentRun.runInTemporaryDirectory(outputDirectory -> {
        RunSummary summary =
            executePlan(context, command, plan, outputDirectory, interruptHandler, true);
        if (Files.exists(outputDirectory.resolve(file))) {
          context.out().println(Files.readString(outputDirectory.resolve(file)).stripTrailing());
        }
        return toExitCode(summary);
      });
    }
  }

  private RunSummary executePlan(
      CommandContext context,
      CommandSpec command,
      ExecutionPlan plan,
      Path outputDirectory,
      InterruptHandler interruptHandler,
      boolean keepInputPaths)
      throws IOException {
    try (var progress = createProgressPrinter(context, command)) {
      var run = new ExperimentRun(plan, outputDirectory, getThreadCount(), progress);
      if (keepInputPaths) {
        run.keepInputPaths();
      }
      interruptHandler.setCancelAction(run::cancel);
      return run.execute();
    }
  }

  int getThreadCount() {
    if (threadCount < 1) {
      throw new CuspidException("--threads must be at least 1");
    }
    return threadCount;
  }

  static ProgressPrinter createProgressPrinter(CommandContext context, CommandSpec command) {
    boolean debug =
        command.commandLine().getParseResult().hasMatchedOption(CommandDispatcher.DEBUG_OPTION);
    return new ProgressPrinter(context, debug, System::nanoTime);
  }

  private static int toExitCode(RunSummary summary) {
    return switch (summary.status()) {
      case DONE -> CommandContext.EXIT_SUCCESS;
      case CANCELLED -> CommandContext.EXIT_CANCELLED;
      default -> CommandContext.EXIT_PARTIAL_FAILURE;
    };
  }

  static int printSummary(CommandContext context, RunSummary summary, Path outputDirectory) {
    summary.notes().forEach(context.err()::println);
    if (summary.status() == RunSummary.RunStatus.CANCELLED) {
      context.err().println("Cancelled. Run the same command to resume.");
      return CommandContext.EXIT_CANCELLED;
    }
    context.out().println(summary.formatSummary() + ". Results are in " + outputDirectory);
    for (InvocationStatus status : summary.statuses()) {
      List<String> files = status.files().stream().sorted().toList();
      if (status.caseId().isEmpty()) {
        files.stream()
            .filter(file -> files.size() <= MAX_LISTED_FILES || file.endsWith(".html"))
            .forEach(file -> context.out().println("  " + outputDirectory.resolve(file)));
      }
    }
    return toExitCode(summary);
  }
}
