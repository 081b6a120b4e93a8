package cuspid.external;

import cuspid.data.CuspidException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code cuspid tools}. */
@Command(name = "tools", description = "Lists, adds and removes outside programs.")
public final class ToolsCommand implements Callable<Integer> {
  private final ToolRegistry registry;

  @Spec private @Nullable CommandSpec spec;

  public ToolsCommand() {
    this(ToolRegistry.ofUser());
  }

  ToolsCommand(ToolRegistry registry) {
    this.registry = registry;
  }

  @Override
  public Integer call() throws IOException {
    return listTools();
  }

  @Command(name = "list", description = "Lists the tools, and whether each can run here.")
  int listTools() throws IOException {
    List<String> names = registry.listNames();
    if (names.isEmpty()) {
      getOut()
          .println(
              "No tools are registered. Add one: cuspid tools add NAME -- PROGRAM ARGUMENT...");
    }
    for (String name : names) {
      getOut().println(name);
      try {
        ToolRegistry.ToolEntry entry = registry.readEntry(name);
        getOut().println("  " + entry.getTool().getDescription());
        if (!entry.version().isEmpty()) {
          getOut().println("  version " + entry.version());
        }
        entry.getTool().computeFingerprint();
      } catch (CuspidException e) {
        getOut().println("  cannot run: " + e.getMessage());
      }
    }
    getOut().flush();
    return 0;
  }

  @Command(
      name = "add",
      description = "Registers a command or an image, which experiments may then run by its name.",
      sortOptions = false,
      customSynopsis = {
        "cuspid tools add NAME [OPTION]... -- PROGRAM [ARGUMENT]...",
        "       cuspid tools add NAME [OPTION]... (--docker IMAGE | --apptainer FILE)"
      })
  int addTool(@Mixin RegistrationOptions options) throws IOException {
    if (registry.contains(options.name) && !options.replace) {
      throw new CuspidException(
          "a tool " + options.name + " is registered: add --replace to change it");
    }
    ExternalTool tool = options.createTool(Path.of("").toAbsolutePath());
    tool.computeFingerprint();
    registry.writeEntry(options.name, ToolRegistry.ToolEntry.of(tool, options.version));
    getOut().println("Registered " + options.name + ": " + tool.getDescription());
    getOut().flush();
    return 0;
  }

  @Command(
      name = "remove",
      description = "Unregisters a tool. Its program or image is not deleted.")
  int removeTool(@Parameters(paramLabel = "NAME") String name) throws IOException {
    registry.removeEntry(name);
    getOut().println("Removed " + name);
    getOut().flush();
    return 0;
  }

  private PrintWriter getOut() {
    return Objects.requireNonNull(spec).commandLine().getOut();
  }

  /** The arguments of {@code tools add}. */
  static final class RegistrationOptions {
    @Parameters(
        index = "0",
        paramLabel = "NAME",
        description = "The name by which experiments refer to it.")
    String name = "";

    @Parameters(
        index = "1..*",
        paramLabel = "PROGRAM ARGUMENT",
        description =
            "{input} stands for the scan's or CBCT's file, {output} for the labels to write and {jaw}"
                + " for upper or lower. Without the first two, both paths are appended.")
    List<String> command = new ArrayList<>();

    @Option(names = "--docker", paramLabel = "IMAGE", description = "An image on this machine.")
    @Nullable String docker;

    @Option(names = "--apptainer", paramLabel = "FILE", description = "An image file.")
    @Nullable Path apptainer;

    @Option(
        names = "--engine",
        paramLabel = "PROGRAM",
        description = "The container engine, instead of docker or apptainer.")
    @Nullable String engine;

    @Option(
        names = "--pwd",
        paramLabel = "DIR",
        description = "The working directory in an Apptainer image (default: its WORKDIR).")
    @Nullable String pwd;

    @Option(names = "--gpu", description = "Give the container access to NVIDIA GPUs.")
    boolean gpu;

    @Option(
        names = "--watch",
        paramLabel = "PATH",
        description =
            "An additional file or directory, such as weights, whose change invalidates a command's results.")
    List<String> watched = new ArrayList<>();

    @Option(
        names = "--tool-version",
        paramLabel = "TEXT",
        description =
            "Its version, for the run record. Changing it invalidates the tool's results.")
    String version = "";

    @Option(names = "--replace", description = "Replace a tool of this name.")
    boolean replace;

    ExternalTool createTool(Path workingDirectory) {
      if (Stream.of(!command.isEmpty(), docker != null, apptainer != null).filter(b -> b).count()
          != 1) {
        throw new CuspidException(
            "specify exactly one of: -- PROGRAM, --docker IMAGE, --apptainer FILE");
      }
      if (command.isEmpty() ? !watched.isEmpty() : gpu || engine != null) {
        throw new CuspidException(
            "--watch requires a command; --engine and --gpu require an image");
      }
      if (pwd != null && (apptainer == null || !pwd.startsWith("/"))) {
        throw new CuspidException("--pwd requires --apptainer and an absolute path in the image");
      }
      if (docker != null) {
        return new DockerTool(findEngine("docker", workingDirectory), docker, gpu);
      }
      if (apptainer != null) {
        return new ApptainerTool(
            findEngine("apptainer", workingDirectory),
            workingDirectory.resolve(apptainer).toString(),
            gpu,
            pwd);
      }
      return CommandTool.of(command, workingDirectory, watched);
    }

    private String findEngine(String defaultEngine, Path workingDirectory) {
      return ProcessRunner.findExecutable(
          Objects.requireNonNullElse(engine, defaultEngine), workingDirectory);
    }
  }
}
