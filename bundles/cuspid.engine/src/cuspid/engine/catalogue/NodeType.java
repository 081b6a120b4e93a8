package cuspid.engine.catalogue;

import cuspid.api.Checked;
import cuspid.api.Input;
import cuspid.api.Node;
import cuspid.api.NodeSpec;
import cuspid.api.Problem;
import cuspid.api.SourceNode;
import cuspid.data.Model;
import cuspid.engine.policy.GroundTruthPolicy;
import cuspid.engine.policy.ScoringNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The ports and settings of a loaded node or subgraph.
 *
 * @param node accepts only the records that {@link #buildSettings} creates. A subgraph is never
 *     invoked: this is its result member's node, which decides whether it is a source, per-case or
 *     gathering node
 * @param inputs the spec's ports, followed by one per model setting
 */
public record NodeType(
    Node<Record> node,
    NodeSpec<?> spec,
    BundleOrigin origin,
    List<SettingSpec> settings,
    List<Input<?>> inputs) {

  @SuppressWarnings("unchecked") // Only the node's own settings class is ever instantiated for it.
  public static NodeType of(Node<?> node, BundleOrigin origin) {
    NodeSpec<?> spec = node.spec();
    List<SettingSpec> settings = new ArrayList<>(SettingsRecordMapper.readSpecs(spec.settings()));
    if (ScoringNodes.canScore(spec)
        && settings.stream()
            .noneMatch(setting -> setting.name().equals(ScoringNodes.ALLOW_TRAINING_CASES))) {
      settings.addAll(SettingsRecordMapper.readSpecs(ScoringNodes.LeakageSettings.class));
    }
    if (GroundTruthPolicy.needsSetting(spec, settings.stream().map(SettingSpec::name).toList())) {
      settings.addAll(SettingsRecordMapper.readSpecs(GroundTruthPolicy.Settings.class));
    }
    List<Input<?>> inputs = new ArrayList<>(spec.inputs());
    if (node instanceof SourceNode) {
      if (!inputs.isEmpty()) {
        throw new IllegalArgumentException("a source node cannot have inputs");
      }
    } else {
      for (SettingSpec setting : settings) {
        if (setting.isPort() && inputs.stream().noneMatch(p -> p.name().equals(setting.name()))) {
          inputs.add(Input.optional(setting.name(), Model.class));
        }
      }
    }
    return new NodeType(
        (Node<Record>) node, spec, origin, List.copyOf(settings), List.copyOf(inputs));
  }

  public String getId() {
    return spec.id();
  }

  public Optional<SettingSpec> findSetting(String name) {
    return settings.stream().filter(setting -> setting.name().equals(name)).findFirst();
  }

  /** Creates the node's settings record from a value for each setting. */
  public Record buildSettings(Map<String, Object> values) {
    return SettingsRecordMapper.buildRecord(spec.settings(), values);
  }

  /** Returns the problems that the node, or its record's constructor, reports for these values. */
  public List<Problem> validateSettings(Map<String, Object> values) {
    try {
      return Checked.findProblems(node, buildSettings(values));
    } catch (RuntimeException | LinkageError e) {
      return List.of(new Problem("", ErrorMessages.formatError(e), "Change the node's settings."));
    }
  }
}
