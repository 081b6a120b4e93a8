package cuspid.cli;

import cuspid.api.Home;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.catalogue.InstalledExtensions;
import cuspid.engine.catalogue.PluginDescriptor;
import cuspid.engine.catalogue.PluginManager;
import cuspid.nn.EngineDiagnostics;
import java.awt.Font;
import java.awt.font.FontRenderContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

/** {@code cuspid doctor}. Each check exercises the component that it reports on. */
@Command(
    footer =
        "A problem prevents commands from running and gives exit code 1. A warning affects only some features.")
final class DoctorCommand implements Callable<Integer> {
  private static final String PROBLEM = "PROBLEM";
  private static final String WARNING = "warning";
  private static final double BYTES_PER_GIGABYTE = 1 << 30;

  /** Runtime libraries that PyTorch's DLLs depend on. */
  private static final List<String> VISUAL_CPP_DLLS =
      List.of("vcruntime140.dll", "vcruntime140_1.dll", "msvcp140.dll");

  private final CommandContext context;
  private final List<List<String>> rows = new ArrayList<>();

  DoctorCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() {
    String platform = System.getProperty("os.name") + " " + System.getProperty("os.arch");
    int coreCount = Runtime.getRuntime().availableProcessors();
    rows.add(
        List.of(
            "ok",
            "Cuspid",
            InstalledExtensions.getVersion()
                + " on "
                + platform
                + ", "
                + CommandContext.formatCount(coreCount, "core")));
    runCheck("Java", WARNING, DoctorCommand::checkJava);
    runCheck("Memory", WARNING, DoctorCommand::checkMemory);
    if (platform.startsWith("Windows")) {
      runCheck("Visual C++", WARNING, DoctorCommand::checkVisualCpp);
    }
    runCheck("Network engine", PROBLEM, EngineDiagnostics::checkPyTorch);
    runCheck("ONNX engine", WARNING, EngineDiagnostics::checkOnnxRuntime);
    runCheck("Fonts", PROBLEM, DoctorCommand::checkFonts);
    runCheck("Home", WARNING, DoctorCommand::checkHomeDirectory);
    runCheck("Plug-ins", WARNING, DoctorCommand::checkPlugins);
    InstalledExtensions.getDoctorChecks().forEach((name, check) -> runCheck(name, WARNING, check));
    context.printColumns("", rows);
    return rows.stream().anyMatch(row -> row.contains(PROBLEM))
        ? CommandContext.EXIT_PARTIAL_FAILURE
        : CommandContext.EXIT_SUCCESS;
  }

  private void runCheck(String name, String severity, Callable<?> check) {
    try {
      rows.add(List.of("ok", name, String.valueOf(check.call())));
    } catch (Exception | LinkageError e) {
      rows.add(List.of(severity, name, ErrorMessages.formatError(e)));
    }
  }

  private static String checkJava() {
    String description = Runtime.version() + " in " + System.getProperty("java.home");
    if (ModuleLayer.boot().findModule("jdk.compiler").isEmpty()) {
      throw new CuspidException(description + " has no compiler, so plug-ins install only as jars");
    }
    return description;
  }

  private static String checkMemory() {
    double maxHeapGigabytes = Runtime.getRuntime().maxMemory() / BYTES_PER_GIGABYTE;
    String description = String.format(Locale.ROOT, "Java may use %.1f GB", maxHeapGigabytes);
    if (maxHeapGigabytes < 2) {
      throw new CuspidException(
          description
              + ", which large scans and CBCT may exceed. Use --threads 1, or allow more, as in"
              + " CUSPID_JAVA_OPTS=-Xmx4g");
    }
    return description;
  }

  private static String checkVisualCpp() {
    Path javaBinDirectory = Path.of(System.getProperty("java.home"), "bin");
    Path systemDirectory = Path.of(Objects.toString(System.getenv("SystemRoot"), ""), "System32");
    List<String> missingDlls =
        VISUAL_CPP_DLLS.stream()
            .filter(dll ->
                !Files.exists(javaBinDirectory.resolve(dll))
                    && !Files.exists(systemDirectory.resolve(dll)))
            .toList();
    if (!missingDlls.isEmpty()) {
      throw new CuspidException(
          "the network engine needs "
              + String.join(", ", missingDlls)
              + ": install Microsoft's Visual C++ Redistributable for x64");
    }
    return "runtime found";
  }

  private static String checkFonts() {
    try {
      var font = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
      font.getStringBounds("11", new FontRenderContext(null, true, true));
      return "text rendering works";
    } catch (RuntimeException | LinkageError | InternalError e) {
      throw new CuspidException(
          "rendering images and charts requires a font: on Debian, install fontconfig and fonts-dejavu-core",
          e);
    }
  }

  private static String checkHomeDirectory() {
    Path existingAncestor = Home.getDirectory();
    while (!Files.exists(existingAncestor) && existingAncestor.getParent() != null) {
      existingAncestor = existingAncestor.getParent();
    }
    if (!Files.isDirectory(existingAncestor) || !Files.isWritable(existingAncestor)) {
      throw new CuspidException(
          Home.getDirectory()
              + " is not writable, but the workbench, plug-ins, models and tools require it:"
              + " set CUSPID_HOME");
    }
    return Home.getDirectory().toString();
  }

  private static String checkPlugins() {
    List<PluginDescriptor> plugins = PluginManager.listPlugins();
    String skipMessages =
        plugins.stream()
            .filter(plugin -> plugin.error().isPresent())
            .map(PluginCommand::formatSkipMessage)
            .collect(Collectors.joining("; "));
    if (!skipMessages.isEmpty()) {
      throw new CuspidException(skipMessages);
    }
    return plugins.isEmpty()
        ? "none"
        : plugins.stream().map(PluginDescriptor::id).collect(Collectors.joining(", "));
  }
}
