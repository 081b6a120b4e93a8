package cuspid.cli;

import cuspid.engine.catalogue.ShortcutSpec;
import cuspid.engine.catalogue.ShortcutSpec.ShortcutParameter;
import cuspid.engine.plan.ExecutionPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** A command generated from a shortcut declaration. */
final class ShortcutCommand implements Callable<Integer> {
  private final CommandContext context;
  private final ShortcutSpec shortcut;
  private final Map<ShortcutParameter, ArgSpec> arguments = new HashMap<>();
  private final SettingOverrides overrides = new SettingOverrides();
  private final LocalRunner runner = new LocalRunner();
  private final CommandSpec spec = CommandSpec.wrapWithoutInspection(this);

  ShortcutCommand(CommandContext context, ShortcutSpec shortcut) {
    this.context = context;
    this.shortcut = shortcut;
  }

  CommandSpec createSpec() {
    for (ShortcutParameter slot : shortcut.parameters()) {
      String help = shortcut.getHelp(context.catalogue(), slot).replace("%", "%%");
      ArgSpec argument =
          slot.option().isEmpty() ? createPositionalSpec(slot, help) : createOptionSpec(slot, help);
      arguments.put(slot, argument);
      spec.add(argument);
    }
    if (shortcut.printedFile().isEmpty()) {
      String defaultHint =
          shortcut.defaultOutputDirectory().isEmpty()
              ? ""
              : " (default: " + shortcut.defaultOutputDirectory() + ")";
      spec.addOption(
          OptionSpec.builder("--out")
              .type(Path.class)
              .paramLabel("DIR")
              .required(defaultHint.isEmpty())
              .description("Output directory" + defaultHint)
              .build());
    }
    spec.addMixin("overrides", CommandSpec.forAnnotatedObject(overrides));
    return spec.addMixin("runner", CommandSpec.forAnnotatedObject(runner));
  }

  @Override
  public Integer call() throws IOException {
    Map<ShortcutParameter, List<String>> argumentValues = new HashMap<>();
    arguments.forEach((slot, argument) -> argumentValues.put(slot, argument.stringValues()));
    ExecutionPlan plan =
        overrides.createPlan(
            shortcut.instantiateTemplate(context.catalogue(), argumentValues), context.catalogue());
    if (!shortcut.printedFile().isEmpty()) {
      return runner.runAndPrintFile(context, spec, plan, shortcut.printedFile());
    }
    Path outputDirectory =
        spec.commandLine()
            .getParseResult()
            .matchedOptionValue("--out", Path.of(shortcut.defaultOutputDirectory()));
    return runner.runPlan(context, spec, plan, outputDirectory);
  }

  private ArgSpec createPositionalSpec(ShortcutParameter slot, String help) {
    int index = spec.positionalParameters().size();
    return PositionalParamSpec.builder()
        .index(index + (slot.repeatable() ? "..*" : ""))
        .arity((slot.required() ? "1" : "0") + (slot.repeatable() ? "..*" : "..1"))
        .required(slot.required())
        .type(slot.repeatable() ? String[].class : String.class)
        .paramLabel(slot.label())
        .description(help)
        .build();
  }

  private static ArgSpec createOptionSpec(ShortcutParameter slot, String help) {
    var option = OptionSpec.builder(slot.option()).required(slot.required()).description(help);
    if (slot.label().isEmpty()) {
      return option.type(boolean.class).build();
    }
    return option
        .type(slot.repeatable() || slot.getArity() > 1 ? String[].class : String.class)
        .arity(slot.repeatable() ? "1..*" : String.valueOf(slot.getArity()))
        .hideParamSyntax(slot.getArity() > 1)
        .paramLabel(slot.label())
        .build();
  }
}
