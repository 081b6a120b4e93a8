package cuspid.engine.edit;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.io.AtomicFiles;
import cuspid.io.InputFiles;
import cuspid.model.ExperimentFile;
import cuspid.model.UndoHistory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An experiment that is open in an editor. Each state is stored as YAML text, so that every thread
 * can parse its own model.
 */
public final class ExperimentDocument {
  private ExtensionCatalogue catalogue;
  private @Nullable Path file;
  private String name;
  private Path directory;
  private UndoHistory<String> history;
  private String savedYaml;

  private ExperimentDocument(
      ExtensionCatalogue catalogue, String name, String yaml, Path directory) {
    this.catalogue = catalogue;
    this.name = name;
    this.directory = directory.toAbsolutePath();
    history = new UndoHistory<>(yaml);
    savedYaml = yaml;
  }

  public static ExperimentDocument openFile(Path path, ExtensionCatalogue catalogue)
      throws IOException {
    ExperimentFile experimentFile = ExperimentFile.readFile(path);
    var document =
        new ExperimentDocument(
            catalogue,
            InputFiles.getFileName(path),
            experimentFile.toYaml(),
            experimentFile.getDirectory());
    document.file = path.toAbsolutePath().normalize();
    return document;
  }

  /** Creates a document without a file. Its relative paths start at {@code directory}. */
  public static ExperimentDocument createUntitled(
      String name, String yaml, Path directory, ExtensionCatalogue catalogue) {
    return new ExperimentDocument(catalogue, name, yaml, directory);
  }

  /** Called after a plug-in is installed or removed. */
  public void setCatalogue(ExtensionCatalogue newCatalogue) {
    catalogue = newCatalogue;
  }

  public Optional<Path> getFile() {
    return Optional.ofNullable(file);
  }

  public String getName() {
    return name;
  }

  public Path getDirectory() {
    return directory;
  }

  public UndoHistory<String> getHistory() {
    return history;
  }

  public String getYaml() {
    return history.getCurrentState();
  }

  public boolean isDirty() {
    return !getYaml().equals(savedYaml);
  }

  /** Returns a model of the current state. Changes to it are discarded. */
  public ExperimentFile createSnapshot() {
    return ExperimentFile.parseYaml(name, getYaml(), directory);
  }

  /** Applies a change atomically. See {@link UndoHistory#addState} for {@code mergeKey}. */
  public void applyEdit(String mergeKey, Consumer<ExperimentEditor> change) {
    ExperimentFile copy = createSnapshot();
    change.accept(new ExperimentEditor(copy.getExperiment(), catalogue));
    if (!copy.toYaml().equals(getYaml())) {
      history.addState(copy.toYaml(), mergeKey);
    }
  }

  /** Returns whether another program has modified the file since it was read or saved. */
  public boolean isChangedOnDisk() {
    try {
      return file != null
          && Files.exists(file)
          && !ExperimentFile.readFile(file).toYaml().equals(savedYaml);
    } catch (IOException | CuspidException _) {
      return true;
    }
  }

  /** Loads the file's current content as an undoable change. */
  public void reloadFile() throws IOException {
    savedYaml = ExperimentFile.readFile(getFile().orElseThrow()).toYaml();
    history.addState(savedYaml, "");
  }

  /**
   * Saves the document. In another directory, relative paths are rebased to name the same files.
   */
  public void saveAs(Path path) throws IOException {
    Path target = path.toAbsolutePath().normalize();
    Path targetDirectory = Objects.requireNonNull(target.getParent());
    ExperimentFile copy = createSnapshot();
    if (!targetDirectory.equals(directory)) {
      var rebaser = new PathRebaser(catalogue, directory, targetDirectory);
      copy.getExperiment()
          .getSteps()
          .forEach(step -> rebaser.rebaseStep(step, ExperimentGraph.findStepType(step, catalogue)));
    }
    String yaml = copy.toYaml();
    AtomicFiles.writeAtomically(target, out -> out.write(yaml.getBytes(StandardCharsets.UTF_8)));
    if (!targetDirectory.equals(directory)) {
      history =
          new UndoHistory<>(yaml); // The relative paths of earlier states are no longer valid.
    }
    file = target;
    name = InputFiles.getFileName(target);
    directory = targetDirectory;
    savedYaml = getYaml();
  }

  /** Formats a path for the YAML: relative if it is inside the experiment's directory. */
  public String formatPath(Path path) {
    return PathRebaser.formatPath(path, directory);
  }
}
