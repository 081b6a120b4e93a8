package cuspid.cli;

import cuspid.engine.catalogue.InstalledExtensions;
import cuspid.engine.catalogue.PluginDescriptor;
import cuspid.engine.catalogue.PluginManager;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import org.eclipse.equinox.app.IApplication;
import org.eclipse.equinox.app.IApplicationContext;

/** The headless Equinox application. */
public final class CliApplication implements IApplication {
  /**
   * Prefix that the launcher adds to each argument so that Equinox does not consume options such as
   * -data.
   */
  private static final String ARGUMENT_PREFIX = "=";

  @Override
  public Object start(IApplicationContext context) {
    String[] arguments =
        Arrays.stream((String[]) context.getArguments().get(IApplicationContext.APPLICATION_ARGS))
            .map(
                argument -> argument.startsWith(ARGUMENT_PREFIX) ? argument.substring(1) : argument)
            .toArray(String[]::new);
    var commandContext =
        new CommandContext(
            InstalledExtensions.createCatalogue(),
            new PrintWriter(System.out, true, System.out.charset()),
            new PrintWriter(System.err, true, System.err.charset()),
            Integer.getInteger("cuspid.columns", 0));
    // The plugin and doctor commands report skipped plug-ins themselves.
    if (arguments.length == 0 || !List.of("plugin", "doctor").contains(arguments[0])) {
      for (PluginDescriptor plugin : PluginManager.listSkippedPlugins()) {
        commandContext.err().println("cuspid: " + PluginCommand.formatSkipMessage(plugin));
      }
    }
    return new CommandDispatcher(
            commandContext, InstalledExtensions.getCommands(), InstalledExtensions.getShortcuts())
        .dispatchCommand(arguments);
  }

  @Override
  public void stop() {}
}
