package cuspid.engine.catalogue;

import cuspid.model.ExperimentFile;
import cuspid.model.InvalidExperimentException;
import cuspid.model.Step;
import cuspid.model.ValidationError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The resolved steps of an experiment, and the names that they have in a run.
 *
 * <p>A subgraph's result member takes the subgraph's name, so reports call the algorithm what the
 * experiment does. Another member keeps its own name if that is unique in the tree, and otherwise
 * is named SUBGRAPH-MEMBER.
 */
public final class NodeTree {
  private final List<NodeInstance> roots = new ArrayList<>();
  private final Map<String, Integer> nameCounts = new HashMap<>();
  private final Map<Step, String> runNames = new HashMap<>();
  private final Map<Step, List<String>> paths = new HashMap<>();

  /** Omits the steps that cannot be resolved, and passes their errors to {@code errorHandler}. */
  public NodeTree(
      ExperimentFile file, ExtensionCatalogue catalogue, Consumer<ValidationError> errorHandler) {
    var resolver = new NodeResolver(file, catalogue);
    for (Step step : file.getExperiment().getSteps()) {
      nameCounts.merge(step.getName(), 1, Integer::sum);
      try {
        if (!resolver.isNodeLimitExceeded()) {
          roots.add(resolver.resolveStep(step));
        }
      } catch (InvalidExperimentException e) {
        e.getErrors().forEach(errorHandler);
      }
    }
    for (NodeInstance parent : streamInstances().toList()) {
      parent.getMembers().stream()
          .filter(member -> !isResultMember(parent, member))
          .forEach(member -> nameCounts.merge(member.getName(), 1, Integer::sum));
    }
    roots.forEach(root -> assignNames(root, root.getName(), List.of(root.getName())));
  }

  /** Returns the top-level steps. */
  public List<NodeInstance> getRoots() {
    return List.copyOf(roots);
  }

  /** Returns the steps at every depth, in file order. */
  public Stream<NodeInstance> streamInstances() {
    return roots.stream().flatMap(NodeInstance::streamTree);
  }

  public String getRunName(NodeInstance instance) {
    return Objects.requireNonNull(runNames.get(instance.step()));
  }

  /** Returns the names of the enclosing subgraphs, outermost first, and then the step's own. */
  public List<String> getPath(NodeInstance instance) {
    return Objects.requireNonNull(paths.get(instance.step()));
  }

  /** Returns whether a name is a path's elements, joined with dots or with hyphens. */
  public static boolean matchesPath(String name, List<String> path) {
    return name.equals(String.join(".", path)) || name.equals(String.join("-", path));
  }

  private void assignNames(NodeInstance instance, String runName, List<String> path) {
    runNames.put(instance.step(), runName);
    paths.put(instance.step(), path);
    for (NodeInstance member : instance.getMembers()) {
      String name = member.getName();
      String uniqueName = nameCounts.getOrDefault(name, 0) > 1 ? runName + "-" + name : name;
      assignNames(
          member,
          isResultMember(instance, member) ? runName : uniqueName,
          Stream.concat(path.stream(), Stream.of(name)).toList());
    }
  }

  private static boolean isResultMember(NodeInstance parent, NodeInstance member) {
    SubgraphBody body = parent.subgraph();
    return body != null && body.resultMember().step().equals(member.step());
  }
}
