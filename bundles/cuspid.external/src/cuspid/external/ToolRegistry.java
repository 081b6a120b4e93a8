package cuspid.external;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import cuspid.api.Home;
import cuspid.data.CuspidException;
import cuspid.io.AtomicFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The user's registered tools, one file each. An experiment can only refer to these by name, so
 * opening someone else's experiment never runs their code.
 */
record ToolRegistry(Path directory) {
  private static final int FORMAT = 1;
  private static final String NAME_PATTERN = "[\\p{L}\\p{N}][\\p{L}\\p{N}._+-]{0,99}";
  private static final String EXTENSION = ".json";

  /**
   * The content of a tool's JSON file.
   *
   * @param version free text; may be empty
   */
  record ToolEntry(
      int format,
      String version,
      @Nullable CommandTool command,
      @Nullable DockerTool docker,
      @Nullable ApptainerTool apptainer) {
    ToolEntry {
      Objects.requireNonNull(version, "version");
    }

    static ToolEntry of(ExternalTool tool, String version) {
      return switch (tool) {
        case CommandTool command -> new ToolEntry(FORMAT, version, command, null, null);
        case DockerTool docker -> new ToolEntry(FORMAT, version, null, docker, null);
        case ApptainerTool apptainer -> new ToolEntry(FORMAT, version, null, null, apptainer);
      };
    }

    ExternalTool getTool() {
      return command != null
          ? command
          : docker != null ? docker : Objects.requireNonNull(apptainer);
    }
  }

  static ToolRegistry ofUser() {
    return new ToolRegistry(Home.getDirectory().resolve("tools"));
  }

  List<String> listNames() throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(EXTENSION))
          .map(name -> name.substring(0, name.length() - EXTENSION.length()))
          .filter(name -> name.matches(NAME_PATTERN))
          .sorted()
          .toList();
    }
  }

  boolean contains(String name) {
    return name.matches(NAME_PATTERN) && Files.isRegularFile(getEntryFile(name));
  }

  ToolEntry readEntry(String name) throws IOException {
    Path file = requireEntryFile(name);
    String text = Files.readString(file);
    try {
      ToolEntry entry = createGson().fromJson(text, ToolEntry.class);
      if (entry.format() != FORMAT) {
        throw new CuspidException(file + " has format " + entry.format() + ", expected " + FORMAT);
      }
      return ToolEntry.of(entry.getTool(), entry.version());
    } catch (CuspidException e) {
      throw e;
    } catch (RuntimeException e) {
      // Gson wraps exceptions from a record's constructor in a plain RuntimeException.
      throw new CuspidException(file + " is corrupt: remove the tool and add it again", e);
    }
  }

  /** Changes with the registration and with the tool's files or image. */
  String computeFingerprint(String name) throws IOException {
    return readEntry(name).getTool().computeFingerprint()
        + FileFingerprints.of(List.of(getEntryFile(name)));
  }

  void writeEntry(String name, ToolEntry entry) throws IOException {
    if (!name.matches(NAME_PATTERN)) {
      throw new CuspidException(
          "\"" + name + "\" is not a valid tool name: use letters, digits and . _ + -");
    }
    byte[] json = (createGson().toJson(entry) + "\n").getBytes(StandardCharsets.UTF_8);
    AtomicFiles.writeAtomically(getEntryFile(name), out -> out.write(json));
  }

  void removeEntry(String name) throws IOException {
    Files.delete(requireEntryFile(name));
  }

  private Path requireEntryFile(String name) throws IOException {
    if (!contains(name)) {
      List<String> names = listNames();
      String registeredNames =
          names.isEmpty() ? "" : " (registered: " + String.join(", ", names) + ")";
      throw new CuspidException(
          "no tool \"" + name + "\" is registered on this machine" + registeredNames);
    }
    return getEntryFile(name);
  }

  private Path getEntryFile(String name) {
    return directory.resolve(name + EXTENSION);
  }

  private static Gson createGson() {
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();
  }
}
