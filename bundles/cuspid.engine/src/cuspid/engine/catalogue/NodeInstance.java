package cuspid.engine.catalogue;

import cuspid.api.Output;
import cuspid.model.ExperimentEdits;
import cuspid.model.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step whose {@code use} is resolved.
 *
 * @param subgraph this step's own copy of the subgraph that it uses; null for a leaf node
 */
public record NodeInstance(Step step, NodeType type, @Nullable SubgraphBody subgraph) {
  /** A port or a setting of an instance. */
  public record Endpoint(NodeInstance instance, String name) {}

  public String getName() {
    return step.getName();
  }

  /** Returns the direct members of the subgraph; empty for a leaf node. */
  public List<NodeInstance> getMembers() {
    return subgraph == null ? List.of() : subgraph.members();
  }

  /** Returns this instance and its members at every depth, in file order. */
  public Stream<NodeInstance> streamTree() {
    return Stream.concat(Stream.of(this), getMembers().stream().flatMap(NodeInstance::streamTree));
  }

  /** Finds an output port; the empty name selects the first. */
  public Optional<Output<?>> findOutput(String portName) {
    return type.spec().outputs().stream()
        .filter(output -> portName.isEmpty() || output.name().equals(portName))
        .findFirst();
  }

  /** Returns the leaf node's port that produces the values of an output port. */
  public Endpoint resolveOutput(String portName) {
    Endpoint inner = subgraph == null ? null : subgraph.outputs().get(portName);
    return inner == null
        ? new Endpoint(this, portName)
        : inner.instance().resolveOutput(inner.name());
  }

  /** Returns whether this step, or the member that owns a setting, assigns it a value. */
  public boolean isAssigned(String settingName) {
    Endpoint inner = subgraph == null ? null : subgraph.settings().get(settingName);
    return ExperimentEdits.findAssignment(step, settingName).isPresent()
        || inner != null && inner.instance().isAssigned(inner.name());
  }

  /** Returns the leaf node's setting behind a setting of this instance. */
  public Endpoint resolveSetting(String settingName) {
    Endpoint inner = subgraph == null ? null : subgraph.settings().get(settingName);
    return inner == null
        ? new Endpoint(this, settingName)
        : inner.instance().resolveSetting(inner.name());
  }

  /** Returns the leaf nodes' ports that receive the values of an input port. */
  public List<Endpoint> resolveInput(String portName) {
    return subgraph == null
        ? List.of(new Endpoint(this, portName))
        : subgraph.inputs().getOrDefault(portName, List.of()).stream()
            .flatMap(inner -> inner.instance().resolveInput(inner.name()).stream())
            .toList();
  }

  /**
   * Returns the qualified settings that a name can abbreviate, such as {@code boxes.margin} for
   * {@code margin}. A setting of the result member takes precedence over those of other members.
   */
  public List<String> findSettingNames(String name) {
    if (type.findSetting(name).isPresent()) {
      return List.of(name);
    }
    if (subgraph == null) {
      return List.of();
    }
    List<String> resultSettings = qualifySettingNames(subgraph.resultMember(), name).toList();
    return resultSettings.isEmpty()
        ? getMembers().stream().flatMap(member -> qualifySettingNames(member, name)).toList()
        : resultSettings;
  }

  private Stream<String> qualifySettingNames(NodeInstance member, String name) {
    return member.findSettingNames(name).stream()
        .map(setting -> member.getName() + "." + setting)
        .filter(setting -> type.findSetting(setting).isPresent());
  }
}
