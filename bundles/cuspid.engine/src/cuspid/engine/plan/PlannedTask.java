package cuspid.engine.plan;

import cuspid.api.GatherNode;
import cuspid.api.Output;
import cuspid.engine.catalogue.NodeTree;
import cuspid.engine.catalogue.NodeType;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One variant of a step, validated and ready to run.
 *
 * @param name the step's, with the variant, such as {@code ours[margin=0.5]}; unique in its plan
 * @param step the run name of its step, which is a leaf node
 * @param path the names of the enclosing subgraphs, then that of its step
 * @param settings a value for each setting, except those with a wired model
 * @param settingTexts the source text of each setting, from the experiment or the default
 * @param inputs the wires of each port that has any, in the order of the node's ports
 * @param outputSubdirectory for its files, within the output directory: empty, or ending with a
 *     slash
 * @param phase the length of the chain of gathering nodes that must finish before it starts
 */
public record PlannedTask(
    String name,
    String step,
    List<String> path,
    NodeType type,
    Map<String, Object> settings,
    Map<String, String> settingTexts,
    Map<String, List<UpstreamOutput>> inputs,
    String outputSubdirectory,
    int phase) {

  /** The task and output port at which a wire starts. */
  public record UpstreamOutput(PlannedTask task, Output<?> output) {}

  /** Returns whether a name is this task's, its step's, or the path of a step that contains it. */
  boolean matchesName(String target) {
    return name.equals(target)
        || step.equals(target)
        || IntStream.rangeClosed(1, path.size())
            .anyMatch(length -> NodeTree.matchesPath(target, path.subList(0, length)));
  }

  public boolean isGatherNode() {
    return type.node() instanceof GatherNode;
  }

  public List<UpstreamOutput> getUpstreamOutputs(String port) {
    return inputs.getOrDefault(port, List.of());
  }

  public List<UpstreamOutput> getUpstreamOutputs() {
    return inputs.values().stream().flatMap(List::stream).toList();
  }

  // The generated record methods would traverse the upstream graph once per path.

  @Override
  public boolean equals(Object other) {
    return other instanceof PlannedTask task && name.equals(task.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
