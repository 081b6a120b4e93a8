package cuspid.model;

import cuspid.data.CuspidException;
import cuspid.io.AtomicFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.resource.impl.ResourceImpl;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** An EMF resource that holds one experiment, stored as YAML. */
public final class ExperimentFile extends ResourceImpl {
  /** The version of the experiment format. */
  public static final int FORMAT = 1;

  private final String name;
  private final Path directory;

  private ExperimentFile(String name, Path directory, URI uri) {
    super(uri);
    this.name = name;
    this.directory = directory;
  }

  /** Reads a file, or throws {@link InvalidExperimentException}. */
  public static ExperimentFile readFile(Path path) throws IOException {
    return readFile(path, path.toString());
  }

  /** Reads a file that error messages call {@code name}. */
  public static ExperimentFile readFile(Path path, String name) throws IOException {
    if (!Files.isRegularFile(path)) {
      throw new CuspidException(
          path + (Files.exists(path) ? " is not a file" : ": there is no such file"));
    }
    Path absolute = path.toAbsolutePath();
    var uri = URI.createFileURI(absolute.toString());
    var file = new ExperimentFile(name, absolute.resolve("..").normalize(), uri);
    try (InputStream in = Files.newInputStream(path)) {
      file.load(in, null);
    }
    return file;
  }

  /**
   * Parses an experiment without a file, such as a template. Relative paths start at {@code
   * directory}.
   */
  public static ExperimentFile parseYaml(String name, String yaml, Path directory) {
    var uri = URI.createGenericURI("experiment", "in-memory", null);
    var file = new ExperimentFile(name, directory.toAbsolutePath(), uri);
    file.getContents().add(ExperimentReader.readExperiment(name, yaml));
    return file;
  }

  /** Returns the file that contains an element. */
  public static ExperimentFile of(Element element) {
    return (ExperimentFile) element.eResource();
  }

  /** Replaces a leading {@code ~/} with the user's home directory. */
  public static String expandHomeDirectory(String path) {
    return path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path;
  }

  /** Resolves a path that is written in this file. */
  public Path resolvePath(String path) {
    return directory.resolve(expandHomeDirectory(path));
  }

  /** Returns the name used in messages. */
  public String getName() {
    return name;
  }

  /** Returns the base directory of relative paths. */
  public Path getDirectory() {
    return directory;
  }

  public Experiment getExperiment() {
    return (Experiment) getContents().getFirst();
  }

  public String toYaml() {
    return ExperimentWriter.writeExperiment(getExperiment());
  }

  /** Writes the file atomically, which EMF's default implementation does not guarantee. */
  @Override
  public void save(@Nullable Map<?, ?> options) throws IOException {
    if (!getURI().isFile()) {
      throw new CuspidException(name + " has no file yet");
    }
    AtomicFiles.writeAtomically(Path.of(getURI().toFileString()), out -> save(out, options));
  }

  @Override
  protected void doSave(OutputStream out, @Nullable Map<?, ?> options) throws IOException {
    out.write(toYaml().getBytes(StandardCharsets.UTF_8));
  }

  @Override
  protected void doLoad(InputStream in, @Nullable Map<?, ?> options) throws IOException {
    byte[] bytes = in.readNBytes(YamlDocument.MAX_BYTES + 1);
    if (bytes.length > YamlDocument.MAX_BYTES) {
      throw createError(
          "an experiment has at most " + (YamlDocument.MAX_BYTES >> 20) + " MB",
          "If this file is a scan, use: cuspid segment");
    }
    try (var reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      getContents().add(ExperimentReader.readExperiment(name, reader.readAllAsString()));
    } catch (CharacterCodingException _) {
      throw createError("this is not UTF-8 text", "Save it with the encoding UTF-8.");
    }
  }

  private InvalidExperimentException createError(String summary, String remedy) {
    return new InvalidExperimentException(
        name, List.of(new ValidationError(0, "", summary, remedy)));
  }
}
