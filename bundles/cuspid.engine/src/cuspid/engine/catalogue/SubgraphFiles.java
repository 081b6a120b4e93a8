package cuspid.engine.catalogue;

import cuspid.data.CuspidException;
import cuspid.model.Element;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.Value;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Reads the subgraph files of an experiment, and embeds them in its YAML. A run records the YAML
 * with them embedded, so neither a repeat nor a cluster job reads the files again.
 */
public final class SubgraphFiles {
  /** The top-level key that holds the embedded files, by relative path. */
  public static final String EMBEDDED_KEY = "subgraphs";

  private SubgraphFiles() {}

  /** Returns whether the value of {@code use} is a file's path, as opposed to an installed id. */
  public static boolean isFilePath(String use) {
    String lowerCase = use.toLowerCase(Locale.ROOT);
    return lowerCase.endsWith(".yaml") || lowerCase.endsWith(".yml");
  }

  /** Returns whether a file declares ports. */
  public static boolean declaresPorts(ExperimentFile file) {
    return Stream.of(SubgraphBuilder.INPUTS_KEY, SubgraphBuilder.OUTPUTS_KEY)
        .anyMatch(key -> ExperimentEdits.findField(file.getExperiment(), key).isPresent());
  }

  public static boolean isEmbedded(ExperimentFile experiment, String relativePath) {
    return getEmbeddedFiles(experiment).containsKey(relativePath);
  }

  /** Returns the experiment's YAML with every subgraph file that its nodes use embedded. */
  public static String toSelfContainedYaml(ExperimentFile experiment, NodeTree tree) {
    Map<String, ExperimentFile> files = new TreeMap<>();
    tree.streamInstances()
        .flatMap(instance -> Stream.ofNullable(instance.subgraph()))
        .forEach(body -> body.relativePath().ifPresent(path -> files.put(path, body.file())));
    if (getEmbeddedFiles(experiment).keySet().containsAll(files.keySet())) {
      return experiment.toYaml();
    }
    var copy =
        ExperimentFile.parseYaml(
            experiment.getName(), experiment.toYaml(), experiment.getDirectory());
    copy.getExperiment().getFields().removeIf(field -> field.getName().equals(EMBEDDED_KEY));
    var yaml = new StringBuilder(copy.toYaml()).append(EMBEDDED_KEY).append(":\n");
    files.forEach((path, file) ->
        yaml.append("  " + Value.of(path).toYaml() + ":\n" + file.toYaml().indent(4)));
    return ExperimentFile.parseYaml(
            experiment.getName(), yaml.toString(), experiment.getDirectory())
        .toYaml();
  }

  /** Resolves {@code use} against the path of the file that contains it. */
  static String resolvePath(String containingPath, String use) {
    try {
      String path =
          use.startsWith("~/")
              ? use
              : Path.of(containingPath).resolveSibling(use).normalize().toString();
      return path.replace(File.separatorChar, '/');
    } catch (InvalidPathException e) {
      throw new CuspidException("'" + use + "' is not a valid path: " + e.getReason(), e);
    }
  }

  /** Reads a subgraph. An embedded copy takes precedence over the file. */
  static ExperimentFile readSubgraph(ExperimentFile experiment, String relativePath) {
    Path path = experiment.resolvePath(relativePath).normalize();
    Path directory = path.resolveSibling("");
    Optional<Value> embedded = Optional.ofNullable(getEmbeddedFiles(experiment).get(relativePath));
    if (embedded.isPresent()) {
      var file = ExperimentFile.parseYaml(relativePath, embedded.get().toYaml(), directory);
      // Line numbers of the extracted text would match no file.
      file.getAllContents().forEachRemaining(element -> ((Element) element).setLine(0));
      return file;
    }
    try {
      return ExperimentFile.readFile(path, relativePath);
    } catch (IOException e) {
      throw new CuspidException(ErrorMessages.formatError(e), e);
    }
  }

  private static Map<String, Value> getEmbeddedFiles(ExperimentFile experiment) {
    return ExperimentEdits.findField(experiment.getExperiment(), EMBEDDED_KEY)
        .map(field -> field.getValue() instanceof Value.MappingValue(var files) ? files : null)
        .orElse(Map.of());
  }
}
