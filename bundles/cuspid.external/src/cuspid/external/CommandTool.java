package cuspid.external;

import cuspid.data.CuspidException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A program and its arguments.
 *
 * @param command starts with the program's absolute path
 * @param folder the working directory at registration, against which relative paths resolve
 * @param watched additional files and directories that its results depend on
 */
record CommandTool(List<String> command, String folder, List<String> watched)
    implements ExternalTool {
  CommandTool {
    command = List.copyOf(command);
    watched = List.copyOf(watched);
  }

  /** If there are no placeholders, the input and output paths are appended. */
  static CommandTool of(List<String> arguments, Path workingDirectory, List<String> watched) {
    List<String> command = new ArrayList<>(arguments);
    command.set(0, ProcessRunner.findExecutable(arguments.getFirst(), workingDirectory));
    boolean hasInput = arguments.stream().anyMatch(argument -> argument.contains("{input}"));
    boolean hasOutput = arguments.stream().anyMatch(argument -> argument.contains("{output}"));
    if (hasInput != hasOutput) {
      throw new CuspidException("a command needs both {input} and {output}, or neither");
    }
    if (!hasInput) {
      command.addAll(List.of("{input}", "{output}"));
    }
    return new CommandTool(command, workingDirectory.toString(), watched);
  }

  @Override
  public String getDescription() {
    return String.join(" ", command);
  }

  @Override
  public String computeFingerprint() throws IOException {
    ProcessRunner.requireExecutable(command.getFirst());
    if (!Files.isDirectory(Path.of(folder))) {
      throw new CuspidException("its working directory " + folder + " does not exist");
    }
    SortedSet<Path> files = new TreeSet<>();
    for (String argument : command) {
      findNamedFile(argument).ifPresent(files::add);
      findNamedFile(argument.substring(argument.indexOf('=') + 1)).ifPresent(files::add);
    }
    for (String name : watched) {
      Path path = Path.of(folder).resolve(name);
      if (!Files.exists(path)) {
        throw new CuspidException("the watched path " + path + " does not exist");
      }
      try (Stream<Path> descendants = Files.walk(path.toRealPath())) {
        // Python writes bytecode at run time, which does not change the tool.
        descendants
            .filter(file -> Files.isRegularFile(file) && !file.toString().endsWith(".pyc"))
            .forEach(files::add);
      }
    }
    StringBuilder fingerprint = new StringBuilder(FileFingerprints.of(files));
    for (Path directory : findScriptDirectories()) {
      fingerprint.append(
          FileFingerprints.hashTree(directory, ScriptDependencies.findFiles(directory)));
    }
    return fingerprint.toString();
  }

  private Optional<Path> findNamedFile(String argument) {
    // Unlike Path, File accepts any string, and most arguments are not paths.
    File file = new File(argument).isAbsolute() ? new File(argument) : new File(folder, argument);
    return file.isFile() ? Optional.of(file.toPath()) : Optional.empty();
  }

  /** The directories of the scripts in the command, and of a local module after {@code -m}. */
  private SortedSet<Path> findScriptDirectories() throws IOException {
    SortedSet<Path> directories = new TreeSet<>();
    for (int i = 0; i < command.size(); i++) {
      String argument = command.get(i);
      Optional<Path> file =
          findNamedFile(argument)
              .or(() -> findNamedFile(argument.substring(argument.indexOf('=') + 1)));
      if (file.isPresent() && ScriptDependencies.isScript(file.get())) {
        directories.add(file.get().resolveSibling(".").toRealPath());
        directories.add(file.get().toRealPath().resolveSibling(".").normalize());
      }
      if (i > 0 && command.get(i - 1).equals("-m") && argument.matches("\\w+(\\.\\w+)*")) {
        String module = argument.replaceFirst("\\..*", "");
        if (new File(folder, module).isDirectory() || new File(folder, module + ".py").isFile()) {
          directories.add(Path.of(folder).toRealPath());
        }
      }
    }
    return directories;
  }

  @Override
  public LaunchSpec createLaunchSpec(ExchangeDirectory exchange) {
    List<String> expandedCommand = new ArrayList<>();
    for (String argument : command) {
      if (argument.contains("{jaw}")) {
        if (exchange.jaw() == null) {
          throw new CuspidException(
              "the command uses {jaw}, but the jaw is unknown: pass the scan through scan.orient");
        }
        argument = argument.replace("{jaw}", exchange.jaw().label());
      }
      expandedCommand.add(
          argument
              .replace("{input}", exchange.getInputFile().toString())
              .replace("{output}", exchange.getResultFile().toString()));
    }
    return new LaunchSpec(
        new ProcessBuilder(expandedCommand).directory(new File(folder)), List.of());
  }
}
