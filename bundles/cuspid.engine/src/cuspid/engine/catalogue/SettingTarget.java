package cuspid.engine.catalogue;

import cuspid.data.CuspidException;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.InvalidExperimentException;
import cuspid.model.Step;
import cuspid.model.ValidationError;
import cuspid.model.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The setting that NODE.SETTING names on a command line.
 *
 * @param step the top-level step that takes the assignment
 * @param setting qualified with the members' names where the step is a subgraph
 */
public record SettingTarget(Step step, String setting) {
  /**
   * Resolves NODE.SETTING. NODE is a top-level step, or else a member of a subgraph by its path or
   * by its own name. Throws a {@link CuspidException} if the target is unknown or ambiguous.
   */
  public static SettingTarget resolve(
      ExperimentFile file, ExtensionCatalogue catalogue, String target) {
    int dotIndex = target.lastIndexOf('.');
    if (dotIndex < 0) {
      throw new CuspidException(target + " is not of the form NODE.SETTING");
    }
    String node = target.substring(0, dotIndex);
    String setting = target.substring(dotIndex + 1);
    Step step = ExperimentEdits.findStep(file.getExperiment(), node).orElse(null);
    List<SettingTarget> matches =
        step == null
            ? findMemberSettings(file, catalogue, node, setting)
            : findInstance(file, catalogue, step)
                .map(instance -> qualifySetting(instance, setting))
                .orElse(List.of(setting))
                .stream()
                .map(name -> new SettingTarget(step, name))
                .toList();
    if (matches.size() > 1) {
      List<String> names = matches.stream().map(m -> m.step.getName() + "." + m.setting).toList();
      throw new CuspidException(
          "the setting " + target + " is ambiguous: use " + String.join(" or ", names));
    }
    return matches.isEmpty()
        ? new SettingTarget(ExperimentEdits.requireStep(file.getExperiment(), node), setting)
        : matches.getFirst();
  }

  /** Assigns a value whose relative paths start at the working directory. */
  public void assignValue(Value value) {
    boolean isUse = setting.equals("use") || NodeResolver.isUseOverride(setting);
    ExperimentFile file = ExperimentFile.of(step);
    Path workingDirectory = Path.of("").toAbsolutePath();
    if (isUse
        && value instanceof Value.ScalarValue(var use, var _)
        && SubgraphFiles.isFilePath(use)
        && !use.startsWith("~/")
        && !file.getDirectory().equals(workingDirectory)) {
      ExperimentEdits.overrideSetting(
          step, setting, Value.of(workingDirectory.resolve(use).toString()));
    } else {
      ExperimentEdits.overrideSetting(step, setting, value);
    }
  }

  public Optional<SettingSpec> findSpec(ExtensionCatalogue catalogue) {
    return findInstance(ExperimentFile.of(step), catalogue, step)
        .flatMap(instance -> instance.type().findSetting(setting));
  }

  private static List<SettingTarget> findMemberSettings(
      ExperimentFile file, ExtensionCatalogue catalogue, String node, String setting) {
    List<ValidationError> errors = new ArrayList<>();
    var tree = new NodeTree(file, catalogue, errors::add);
    List<NodeInstance> members =
        tree.streamInstances().filter(m -> NodeTree.matchesPath(node, tree.getPath(m))).toList();
    if (members.isEmpty()) {
      members =
          tree.streamInstances()
              .filter(m -> m.getName().equals(node) || tree.getRunName(m).equals(node))
              .filter(m -> m.getName().equals(node) || m.subgraph() == null)
              .toList();
    }
    if (members.isEmpty() && !errors.isEmpty()) {
      // The node may be a member of a subgraph that failed to load.
      throw new InvalidExperimentException(file.getName(), errors);
    }
    return members.stream()
        .flatMap(member -> createTargets(file, tree, member, setting))
        .distinct()
        .toList();
  }

  private static Stream<SettingTarget> createTargets(
      ExperimentFile file, NodeTree tree, NodeInstance member, String setting) {
    List<String> path = tree.getPath(member);
    Step root = ExperimentEdits.requireStep(file.getExperiment(), path.getFirst());
    String prefix = String.join(".", path.subList(1, path.size())) + ".";
    return qualifySetting(member, setting).stream()
        .map(name -> new SettingTarget(root, prefix + name));
  }

  /** An unknown setting is returned unchanged, so that validation reports it with a remedy. */
  private static List<String> qualifySetting(NodeInstance instance, String setting) {
    List<String> names = instance.findSettingNames(setting);
    return names.isEmpty() ? List.of(setting) : names;
  }

  private static Optional<NodeInstance> findInstance(
      ExperimentFile file, ExtensionCatalogue catalogue, Step step) {
    try {
      return Optional.of(new NodeResolver(file, catalogue).resolveStep(step));
    } catch (InvalidExperimentException _) {
      return Optional.empty();
    }
  }
}
