package cuspid.engine.run;

import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.NodeInstance;
import cuspid.engine.catalogue.NodeTree;
import cuspid.engine.catalogue.SettingSpec;
import cuspid.engine.catalogue.SubgraphFiles;
import cuspid.engine.store.PathRedactor;
import cuspid.model.Assignment;
import cuspid.model.Element;
import cuspid.model.Experiment;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.Value;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Replaces the paths in an experiment's YAML, which reports, model cards and records quote. */
final class ShareableYaml {
  private static final Pattern PATH_IN_COMMENT = Pattern.compile("[/\\\\]");
  private static final Pattern NON_PATH_SCALAR = Pattern.compile("true|false|[0-9.]+");

  private final ExtensionCatalogue catalogue;

  /** The path and model settings of all nodes, by unqualified name. */
  private final Map<String, SettingSpec> pathSettings = new HashMap<>();

  private ShareableYaml(ExtensionCatalogue catalogue) {
    this.catalogue = catalogue;
  }

  /** Also drops the comments that can contain a path, such as a disabled setting. Idempotent. */
  static String redactPaths(String yaml, ExtensionCatalogue catalogue) {
    var file = ExperimentFile.parseYaml("", yaml, Path.of(""));
    new ShareableYaml(catalogue).redactFile(file);
    return file.toYaml();
  }

  /** A model card's text need not be an experiment, and is then returned as it is. */
  static String redactIfValid(String text, ExtensionCatalogue catalogue) {
    try {
      return redactPaths(text, catalogue);
    } catch (CuspidException _) {
      return text;
    }
  }

  private void redactFile(ExperimentFile file) {
    var tree = new NodeTree(file, catalogue, _ -> {});
    tree.streamInstances()
        .flatMap(instance -> instance.type().settings().stream())
        .filter(setting -> setting.type() == Path.class || setting.type() == Model.class)
        .forEach(setting -> pathSettings.putIfAbsent(unqualifyName(setting.name()), setting));
    for (NodeInstance root : tree.getRoots()) {
      for (Assignment assignment : ExperimentEdits.getAssignments(root.step())) {
        root.type()
            .findSetting(assignment.getName())
            .ifPresent(
                setting -> replaceValue(assignment, redactValue(assignment.getValue(), setting)));
      }
    }
    Experiment experiment = file.getExperiment();
    ExperimentEdits.findField(experiment, SubgraphFiles.EMBEDDED_KEY)
        .ifPresent(field -> replaceValue(field, redactEmbedded(field.getValue(), "", 0)));
    experiment.getFooter().removeIf(this::canContainPath);
    file.getAllContents().forEachRemaining(content -> redactComments((Element) content));
  }

  private static void replaceValue(Assignment assignment, Value value) {
    if (!value.equals(assignment.getValue())) {
      assignment.setValue(value);
      assignment.setSpelling("");
    }
  }

  private Value redactValue(Value value, SettingSpec setting) {
    List<Value> sweep = value.getSweepValues().orElse(null);
    if (sweep != null) {
      // The values of a sweep must stay distinct.
      List<Value> redacted =
          IntStream.range(0, sweep.size())
              .mapToObj(index ->
                  isPathValue(sweep.get(index), setting)
                      ? Value.of(PathRedactor.PLACEHOLDER + (index + 1))
                      : sweep.get(index))
              .toList();
      return new Value.MappingValue(Map.of("sweep", new Value.SequenceValue(redacted)));
    }
    return isPathValue(value, setting) ? Value.of(PathRedactor.PLACEHOLDER) : value;
  }

  private boolean isPathValue(Value value, SettingSpec setting) {
    return value instanceof Value.SequenceValue(var items)
        ? items.stream().anyMatch(item -> isPathValue(item, setting))
        : !value.isNull()
            && (setting.type() == Path.class
                || setting.type() == Model.class
                    && !catalogue.getModels().listNames().contains(value.toPlainText()));
  }

  /** An embedded setting lies at depth 4, below its file, {@code nodes} and its node. */
  private Value redactEmbedded(Value value, String key, int depth) {
    if (depth == 4) {
      SettingSpec setting = pathSettings.get(unqualifyName(key));
      return setting == null || NON_PATH_SCALAR.matcher(value.toPlainText()).matches()
          ? value
          : redactValue(value, setting);
    }
    if (!(value instanceof Value.MappingValue(var fields))) {
      return value;
    }
    Map<String, Value> redacted = new LinkedHashMap<>(fields);
    redacted.replaceAll((name, field) -> redactEmbedded(field, name, depth + 1));
    return new Value.MappingValue(redacted);
  }

  private void redactComments(Element element) {
    element.getComments().removeIf(this::canContainPath);
    if (canContainPath(element.getRemark())) {
      element.setRemark("");
    }
  }

  private boolean canContainPath(String comment) {
    return PATH_IN_COMMENT.matcher(comment).find()
        || pathSettings.keySet().stream().anyMatch(name -> comment.contains(name + ":"));
  }

  private static String unqualifyName(String settingName) {
    return settingName.substring(settingName.lastIndexOf('.') + 1);
  }
}
