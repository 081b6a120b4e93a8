package cuspid.cli;

import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.catalogue.InstalledExtensions;
import cuspid.engine.catalogue.InstalledExtensions.CommandExtension;
import cuspid.engine.catalogue.NameSuggestions;
import cuspid.engine.catalogue.ShortcutSpec;
import cuspid.model.InvalidExperimentException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/**
 * Dispatches to the requested command. Only that command is instantiated, to minimise startup time.
 */
final class CommandDispatcher {
  static final String DEBUG_OPTION = "--debug";

  private final CommandContext context;
  private final List<CommandExtension> commands = new ArrayList<>();

  CommandDispatcher(
      CommandContext context,
      List<CommandExtension> contributedCommands,
      List<ShortcutSpec> shortcuts) {
    this.context = context;
    for (ShortcutSpec shortcut : shortcuts) {
      commands.add(
          new CommandExtension(
              shortcut.name(),
              shortcut.summary(),
              () -> new ShortcutCommand(context, shortcut).createSpec()));
    }
    commands.addAll(
        List.of(
            new CommandExtension(
                "run", "Runs an experiment file, or a template", () -> new RunCommand(context)),
            new CommandExtension(
                "check", "Validates an experiment", () -> new CheckCommand(context)),
            new CommandExtension(
                "new", "Creates an experiment from a template", () -> new NewCommand(context)),
            new CommandExtension(
                "inspect",
                "Prints the properties of data files",
                () -> new InspectCommand(context)),
            new CommandExtension(
                "nodes",
                "Lists the nodes, or describes the given ones",
                () -> new NodesCommand(context)),
            new CommandExtension(
                "models", "Lists, shows and adds models", () -> new ModelsCommand(context))));
    commands.add(
        new CommandExtension(
            "plugin",
            "Creates, installs, lists and removes plug-ins",
            () -> new PluginCommand(context)));
    commands.add(
        new CommandExtension(
            "doctor", "Checks that this machine can run Cuspid", () -> new DoctorCommand(context)));
    commands.addAll(contributedCommands);
  }

  /** Returns the exit code. */
  int dispatchCommand(String... arguments) {
    List<String> tokens = new ArrayList<>(Arrays.asList(arguments));
    boolean debug = tokens.contains(DEBUG_OPTION);
    if (tokens.size() > 1 && List.of(DEBUG_OPTION, "help").contains(tokens.getFirst())) {
      tokens.set(
          0, tokens.set(1, tokens.getFirst().equals(DEBUG_OPTION) ? DEBUG_OPTION : "--help"));
    }
    String name = tokens.isEmpty() ? "help" : tokens.removeFirst();
    try {
      switch (name) {
        case "help", "--help", "-h" -> printUsage();
        case "--version", "-V" ->
            context.out().println("cuspid " + InstalledExtensions.getVersion());
        default -> {
          return runCommand(name, tokens, debug);
        }
      }
      return CommandContext.EXIT_SUCCESS;
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      return reportError(e, debug);
    } finally {
      context.out().flush();
    }
  }

  private int runCommand(String name, List<String> arguments, boolean debug) {
    CommandExtension command =
        commands.stream()
            .filter(candidate -> candidate.name().equals(name))
            .findFirst()
            .orElse(null);
    if (command == null) {
      String hint =
          name.matches("(?i).*\\.ya?ml")
              ? "To run it: cuspid run " + name
              : NameSuggestions.suggestOrList(
                  name, commands.stream().map(CommandExtension::name).toList());
      context.err().println("cuspid: unknown command " + name + ". " + hint);
      return CommandContext.EXIT_USAGE_ERROR;
    }
    var commandLine = new CommandLine(command.factory().get()).setCommandName("cuspid " + name);
    var usage = commandLine.getCommandSpec().usageMessage().sortOptions(false).width(100);
    if (usage.description().length == 0) {
      usage.description(command.summary());
    }
    addCommonOption(commandLine, OptionSpec.builder(DEBUG_OPTION).description("Show stack traces"));
    addCommonOption(
        commandLine,
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help"));
    return commandLine
        .setExpandAtFiles(false)
        .setOut(context.out())
        .setErr(context.err())
        .setParameterExceptionHandler((error, _) -> reportUsageError(error))
        .setExecutionExceptionHandler((error, _, _) -> reportError(error, debug))
        .execute(arguments.toArray(String[]::new));
  }

  private static void addCommonOption(CommandLine commandLine, OptionSpec.Builder option) {
    if (commandLine.getCommandSpec().findOption(option.names()[option.names().length - 1])
        == null) {
      commandLine.getCommandSpec().addOption(option.scopeType(ScopeType.INHERIT).build());
    }
  }

  private void printUsage() {
    context.out().println("Usage: cuspid COMMAND [ARGUMENT]...");
    context.out().println("       cuspid [EXPERIMENT | SCAN]   opens the workbench");
    context.out().println();
    context.printColumns(
        "  ",
        commands.stream()
            .map(candidate -> List.of(candidate.name(), candidate.summary()))
            .toList());
    context.out().println();
    context.out().println("Run `cuspid COMMAND --help` for details of a command.");
  }

  private int reportUsageError(ParameterException error) {
    context.err().println("cuspid: " + error.getMessage());
    context.err().print("Usage: " + error.getCommandLine().getHelp().synopsis("Usage: ".length()));
    context.err().flush();
    return CommandContext.EXIT_USAGE_ERROR;
  }

  private int reportError(Throwable error, boolean debug) {
    context
        .err()
        .println(
            (error instanceof InvalidExperimentException ? "" : "cuspid: ")
                + ErrorMessages.formatError(error));
    if (debug) {
      error.printStackTrace(context.err());
    }
    return CommandContext.EXIT_USAGE_ERROR;
  }
}
