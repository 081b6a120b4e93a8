package cuspid.cli;

import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.RunRepetition;
import cuspid.engine.run.RunResults;
import cuspid.model.ExperimentFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code cuspid run}. */
final class RunCommand implements Callable<Integer> {
  private static final int MAX_LISTED_DIFFERENCES = 10;

  private final CommandContext context;

  @Spec private CommandSpec spec = CommandSpec.create();

  @Parameters(
      paramLabel = "EXPERIMENT",
      arity = "0..1",
      description = "Experiment file or template name")
  private String experiment = "";

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Output directory (default: NAME-results, next to the experiment)")
  private @Nullable Path outputDirectory;

  @Option(names = "--to", paramLabel = "NODE", description = "Run only NODE and its dependencies")
  private List<String> targetNodes = new ArrayList<>();

  @Mixin private SettingOverrides overrides = new SettingOverrides();
  @Mixin private LocalRunner runner = new LocalRunner();

  @Option(
      names = "--repeat",
      paramLabel = "RUN",
      description =
          "Repeat the run in this output directory into RUN-repeat, and report whether its inputs,"
              + " models and results are the same")
  private @Nullable Path repeatedRunDirectory;

  @Option(names = "--on", paramLabel = "WHERE", description = "local (the default), or slurm")
  private String executor = "local";

  @Mixin private SlurmRunner slurm = new SlurmRunner();

  @Option(names = "--cancel", description = "Cancel the Slurm jobs that use the output directory")
  private boolean cancel;

  @Option(names = "--job", arity = "4", hidden = true)
  private List<String> jobArguments = new ArrayList<>();

  RunCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() throws IOException {
    if (!jobArguments.isEmpty()) {
      return SlurmRunner.runJob(context, spec, jobArguments);
    }
    validateOptions();
    if (repeatedRunDirectory != null) {
      return repeatRun(RunRepetition.of(repeatedRunDirectory, context.catalogue()));
    }
    Path directory =
        outputDirectory != null
            ? outputDirectory
            : RunResults.getDefaultDirectory(Path.of(experiment));
    if (cancel) {
      return SlurmRunner.cancelJobs(context, directory);
    }
    ExperimentFile file = SettingOverrides.openExperiment(experiment, context.catalogue());
    ExecutionPlan plan = overrides.createPlan(file, context.catalogue());
    return runPlan(targetNodes.isEmpty() ? plan : plan.restrictTo(targetNodes), directory);
  }

  private void validateOptions() {
    requireUsage(
        List.of("local", "slurm").contains(executor), "--on takes local or slurm, not " + executor);
    for (String option : SlurmRunner.OPTION_NAMES) {
      requireUsage(
          !isOptionPresent(option) || executor.equals("slurm"), option + " needs --on slurm");
    }
    if (repeatedRunDirectory == null) {
      requireUsage(
          !experiment.isEmpty() || cancel && outputDirectory != null,
          "specify EXPERIMENT or --repeat RUN");
    } else {
      requireUsage(
          experiment.isEmpty(),
          "--repeat reads the experiment from the run record and cannot be combined with EXPERIMENT");
      requireUsage(
          !isOptionPresent("--to") && !isOptionPresent("--detach"),
          "--repeat compares complete runs and cannot be combined with --to or --detach");
    }
  }

  private boolean isOptionPresent(String option) {
    return spec.commandLine().getParseResult().hasMatchedOption(option);
  }

  private void requireUsage(boolean condition, String errorMessage) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), errorMessage);
    }
  }

  private int runPlan(ExecutionPlan plan, Path directory) throws IOException {
    return executor.equals("slurm")
        ? slurm.runPlan(context, spec, plan, directory, runner.getThreadCount())
        : runner.runPlan(context, spec, plan, directory);
  }

  private int repeatRun(RunRepetition repeat) throws IOException {
    Path directory = outputDirectory != null ? outputDirectory : repeat.getDefaultDirectory();
    if (cancel) {
      return SlurmRunner.cancelJobs(context, directory);
    }
    ExperimentFile file = repeat.createRecipe().openExperiment();
    overrides.applyTo(file, context.catalogue());
    ExecutionPlan plan = repeat.createRecipe().createPlan(file, context.catalogue());
    repeat.prepareDirectory(directory);
    if (runPlan(plan, directory) == CommandContext.EXIT_CANCELLED) {
      return CommandContext.EXIT_CANCELLED;
    }
    RunRepetition.RunDifferences differences =
        repeat.compareWith(RunResults.read(directory, context.catalogue()));
    context.out().println("Against " + repeatedRunDirectory + ", whose timings it took over:");
    printDifferences("Inputs", differences.inputs());
    printDifferences("Models", differences.models());
    printDifferences("Code and settings", differences.codeAndSettings());
    printDifferences("Results", differences.results());
    if (!differences.notCompared().isEmpty()) {
      context.out().println("Not compared: " + differences.notCompared().size());
      printLines(differences.notCompared());
    }
    return differences.isReproduced()
        ? CommandContext.EXIT_SUCCESS
        : CommandContext.EXIT_PARTIAL_FAILURE;
  }

  private void printDifferences(String category, List<String> differences) {
    int count = differences.size();
    context
        .out()
        .println(
            category
                + ": "
                + (count == 0 ? "the same" : CommandContext.formatCount(count, "difference")));
    printLines(differences);
  }

  private void printLines(List<String> lines) {
    int count = lines.size();
    lines.stream()
        .limit(MAX_LISTED_DIFFERENCES)
        .forEach(
            line -> context.out().println("  " + ProgressPrinter.replaceControlCharacters(line)));
    if (count > MAX_LISTED_DIFFERENCES) {
      context.out().println("  and " + (count - MAX_LISTED_DIFFERENCES) + " more");
    }
  }
}
