package cuspid.cli;

import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.plan.PlannedTask;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code cuspid check}. */
final class CheckCommand implements Callable<Integer> {
  private final CommandContext context;

  @Parameters(paramLabel = "EXPERIMENT", description = "Experiment file or template name")
  private String experiment = "";

  @Mixin private SettingOverrides overrides = new SettingOverrides();

  CheckCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() throws IOException {
    ExecutionPlan plan =
        overrides.createPlan(
            SettingOverrides.openExperiment(experiment, context.catalogue()), context.catalogue());
    context.out().println(plan.getName() + " has no problems. It runs:");
    context.printColumns("  ", plan.tasks().stream().map(CheckCommand::toRow).toList());
    return CommandContext.EXIT_SUCCESS;
  }

  private static List<String> toRow(PlannedTask task) {
    return List.of(task.name(), task.type().getId());
  }
}
