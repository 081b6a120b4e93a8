package cuspid.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.equinox.launcher.Main;

/**
 * Starts the workbench or a command. Holds the startup logic common to the scripts of all
 * platforms.
 */
public final class Launcher {
  private static final int EXIT_USAGE_ERROR = 2;

  /** Equinox's exit code after a failure, for which it prints the path of its log file. */
  private static final int EXIT_FRAMEWORK_ERROR = 13;

  private Launcher() {}

  public static void main(String[] arguments) {
    Path productDirectory =
        Path.of(System.getProperty("java.class.path")).toAbsolutePath().getParent();
    // Equinox builds URLs from its installation path without percent-encoding it.
    if (String.valueOf(productDirectory).matches(".*[%#?].*")) {
      exitWithError(
          "cannot start from a path that contains %, # or ?. Move or rename " + productDirectory);
    }
    String osName = System.getProperty("os.name");
    String script = osName.startsWith("Windows") ? "cuspid.cmd" : "cuspid";
    System.setProperty("cuspid.product", String.valueOf(productDirectory));
    // Equinox would derive this from its code source, which is stale in the JVM's AOT cache after
    // the product is moved.
    System.setProperty("osgi.install.area", String.valueOf(productDirectory));
    System.setProperty("cuspid.launcher", resolveInProduct(script));
    System.setProperty("org.eclipse.swt.internal.gtk.cssFile", resolveInProduct("gtk.css"));

    boolean isWorkbench = shouldOpenWorkbench(arguments);
    if (isWorkbench && osName.equals("Linux") && isUnset("DISPLAY") && isUnset("WAYLAND_DISPLAY")) {
      String experimentName = arguments.length == 0 ? "EXPERIMENT" : arguments[0];
      exitWithError(
          "the workbench needs a display. Without one: cuspid run "
              + experimentName
              + ", or cuspid help");
    }
    List<String> equinoxArguments =
        isWorkbench ? createWorkbenchArguments(arguments) : createCommandArguments(arguments);

    // Priming is the only start that writes into the product directory: it populates Equinox's
    // caches.
    String primedConfiguration = System.getProperty("cuspid.prime");
    boolean needsUiBundles = isWorkbench || arguments[0].equals("doctor");
    String sharedConfiguration =
        resolveInProduct(
            primedConfiguration != null
                ? primedConfiguration
                : needsUiBundles ? "workbench" : "configuration");
    System.setProperty("osgi.sharedConfiguration.area", sharedConfiguration);
    if (primedConfiguration != null) {
      System.exit(startEquinox(sharedConfiguration, equinoxArguments));
    }
    try {
      var configurationArea = new TemporaryConfigurationArea();
      if (isWorkbench) {
        configurationArea.deleteStaleAreas();
      }
      int exitCode = startEquinox(configurationArea.getDirectory().toString(), equinoxArguments);
      if (exitCode == EXIT_FRAMEWORK_ERROR) {
        configurationArea.retainOnExit();
      }
      System.exit(exitCode);
    } catch (IOException e) {
      exitWithError(
          "cannot create a temporary directory ("
              + e.getMessage()
              + "). Set another location, as in CUSPID_JAVA_OPTS=-Djava.io.tmpdir=DIRECTORY");
    }
  }

  /**
   * The workbench opens with no argument or with one existing file. Command names contain no dot.
   */
  private static boolean shouldOpenWorkbench(String[] arguments) {
    if (arguments.length != 1) {
      return arguments.length == 0;
    }
    String argument = arguments[0];
    boolean looksLikePath =
        argument.contains(".") || argument.contains("/") || argument.contains(File.separator);
    return looksLikePath && new File(argument).exists();
  }

  private static List<String> createWorkbenchArguments(String[] arguments) {
    Path home =
        isUnset("CUSPID_HOME")
            ? Path.of(System.getProperty("user.home"), ".cuspid")
            : Path.of(System.getenv("CUSPID_HOME")).toAbsolutePath();
    List<String> equinoxArguments = new ArrayList<>();
    equinoxArguments.addAll(List.of("-data", home.resolve("workbench").toString()));
    equinoxArguments.addAll(List.of("-product", "cuspid.ui.product"));
    equinoxArguments.addAll(
        List.of("-application", "org.eclipse.e4.ui.workbench.swt.E4Application"));
    if (arguments.length == 1) {
      equinoxArguments.addAll(
          List.of("-cuspid.open", Path.of(arguments[0]).toAbsolutePath().toString()));
    }
    return equinoxArguments;
  }

  /**
   * Prefixes each argument with "=" so that Equinox does not consume options such as -data. The
   * application strips the prefix.
   */
  private static List<String> createCommandArguments(String[] arguments) {
    List<String> equinoxArguments = new ArrayList<>(List.of("-data", "@none"));
    for (String argument : arguments) {
      equinoxArguments.add("=" + argument);
    }
    return equinoxArguments;
  }

  private static int startEquinox(String configuration, List<String> equinoxArguments) {
    System.setProperty("osgi.configuration.area", configuration);
    equinoxArguments.addFirst("-nosplash");
    return new Main().run(equinoxArguments.toArray(new String[0]));
  }

  private static String resolveInProduct(String name) {
    return Path.of(System.getProperty("cuspid.product"), name).toString();
  }

  private static boolean isUnset(String variable) {
    String value = System.getenv(variable);
    return value == null || value.isEmpty();
  }

  private static void exitWithError(String reason) {
    System.err.println("cuspid: " + reason);
    System.exit(EXIT_USAGE_ERROR);
  }
}
