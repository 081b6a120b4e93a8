package cuspid.cli;

import cuspid.engine.catalogue.PluginDescriptor;
import cuspid.engine.catalogue.PluginManager;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code cuspid plugin}. */
@Command
final class PluginCommand implements Callable<Integer> {
  private final CommandContext context;

  PluginCommand(CommandContext context) {
    this.context = context;
  }

  static String formatSkipMessage(PluginDescriptor plugin) {
    return "skipped the plug-in " + plugin.file() + ": " + plugin.error().orElseThrow();
  }

  @Override
  public Integer call() {
    return listPlugins();
  }

  @Command(
      name = "new",
      description = "Generates a working segmenter plug-in, with its test and build files")
  int createPlugin(
      @Parameters(paramLabel = "ID", description = "Id of the plug-in and its node") String id,
      @Parameters(paramLabel = "DIR", description = "New or empty directory") Path directory)
      throws IOException {
    PluginManager.createPlugin(id, directory);
    context.out().println("Wrote " + id + " into " + directory + ". Its node is under src. Next:");
    context.out().println("  cuspid plugin install " + quoteForShell(directory));
    context.out().println("  cuspid run " + quoteForShell(directory.resolve("example.yaml")));
    return CommandContext.EXIT_SUCCESS;
  }

  private static String quoteForShell(Path path) {
    return path.toString().contains(" ") ? "\"" + path + "\"" : path.toString();
  }

  @Command(
      name = "install",
      description = "Installs a jar, or compiles and installs a source directory")
  int installPlugin(
      @Parameters(
              paramLabel = "JAR_OR_DIR",
              description = "Replaces an installed plug-in with the same id")
          Path source)
      throws IOException {
    PluginDescriptor plugin = PluginManager.installPlugin(source);
    String nodes = plugin.nodeIds().isEmpty() ? "none" : String.join(", ", plugin.nodeIds());
    context
        .out()
        .println("Installed " + plugin.id() + " as " + plugin.file() + ". Nodes: " + nodes);
    warnAboutSkippedPlugins();
    return CommandContext.EXIT_SUCCESS;
  }

  @Command(
      name = "list",
      description = "Lists the user's plug-ins, with the reason for any that is skipped")
  int listPlugins() {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("ID", "VERSION", "NODES"));
    for (PluginDescriptor plugin : PluginManager.listPlugins()) {
      String nodes = String.join(", ", plugin.nodeIds());
      rows.add(
          List.of(
              plugin.id(),
              plugin.version(),
              plugin.error().map(reason -> "SKIPPED: " + reason).orElse(nodes)));
    }
    if (rows.size() == 1) {
      context.out().println("There are no plug-ins in " + PluginManager.getDirectory());
    } else {
      context.printColumns("", rows);
    }
    return CommandContext.EXIT_SUCCESS;
  }

  @Command(name = "remove", description = "Removes a plug-in")
  int removePlugin(
      @Parameters(paramLabel = "ID", description = "Plug-in id, as printed by `list`") String id)
      throws IOException {
    PluginManager.removePlugin(id);
    context.out().println("Removed " + id);
    warnAboutSkippedPlugins();
    return CommandContext.EXIT_SUCCESS;
  }

  /** Other plug-ins may depend on the one that was installed or removed. */
  private void warnAboutSkippedPlugins() {
    PluginManager.listSkippedPlugins()
        .forEach(plugin -> context.err().println("cuspid: " + formatSkipMessage(plugin)));
  }
}
