package cuspid.engine.edit;

import cuspid.data.Model;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.NodeResolver;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.catalogue.SettingSpec;
import cuspid.engine.catalogue.SubgraphFiles;
import cuspid.model.Assignment;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.Step;
import cuspid.model.Value;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * Rewrites the relative paths of a step so that they name the same files from another directory.
 */
record PathRebaser(ExtensionCatalogue catalogue, Path sourceDirectory, Path targetDirectory) {
  /** Returns a relative path if {@code path} is inside {@code directory}, else an absolute one. */
  static String formatPath(Path path, Path directory) {
    return path.equals(directory)
        ? "."
        : (path.startsWith(directory) ? directory.relativize(path) : path).toString();
  }

  /** Rebases the step's subgraph files, and its settings if its {@code type} is known. */
  void rebaseStep(Step step, Optional<NodeType> type) {
    step.setUse(rebaseUse(step, step.getUse()));
    for (Assignment assignment : ExperimentEdits.getAssignments(step)) {
      if (NodeResolver.isUseOverride(assignment.getName())
          && assignment.getValue() instanceof Value.ScalarValue(var use, var _)
          && SubgraphFiles.isFilePath(use)) {
        assignment.setValue(Value.of(rebaseUse(step, use)));
      }
      type.flatMap(known -> known.findSetting(assignment.getName()))
          .filter(spec -> spec.type() == Path.class || spec.type() == Model.class)
          .ifPresent(spec -> assignment.setValue(rebaseValue(assignment.getValue(), spec)));
    }
  }

  private String rebaseUse(Step step, String use) {
    return SubgraphFiles.isFilePath(use) && !SubgraphFiles.isEmbedded(ExperimentFile.of(step), use)
        ? rebasePath(use)
        : use;
  }

  private Value rebaseValue(Value value, SettingSpec spec) {
    return switch (value) {
      case Value.SequenceValue(var items) ->
          new Value.SequenceValue(items.stream().map(item -> rebaseValue(item, spec)).toList());
      case Value.MappingValue _ ->
          value
              .getSweepValues()
              .<Value>map(values ->
                  new Value.MappingValue(
                      Map.of("sweep", rebaseValue(new Value.SequenceValue(values), spec))))
              .orElse(value);
      case Value.ScalarValue(var text, var _) -> {
        boolean installed =
            spec.type() == Model.class && catalogue.getModels().listNames().contains(text);
        yield value.isNull() || installed ? value : Value.of(rebasePath(text));
      }
    };
  }

  private String rebasePath(String path) {
    return path.startsWith("~/")
        ? path
        : formatPath(sourceDirectory.resolve(path).normalize(), targetDirectory);
  }
}
