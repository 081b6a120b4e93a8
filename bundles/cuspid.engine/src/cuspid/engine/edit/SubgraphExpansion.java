package cuspid.engine.edit;

import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.NodeInstance;
import cuspid.engine.catalogue.NodeInstance.Endpoint;
import cuspid.engine.catalogue.NodeTree;
import cuspid.engine.catalogue.SettingSpec;
import cuspid.engine.catalogue.SubgraphBody;
import cuspid.engine.edit.ExperimentGraph.GraphEdge;
import cuspid.engine.edit.ExperimentGraph.NodePort;
import cuspid.model.Experiment;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.Step;
import cuspid.model.Value;
import cuspid.model.Wire;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Maps the top-level steps of an experiment, which an editor shows, to the leaf nodes that a run
 * records. It tolerates an invalid experiment.
 */
public final class SubgraphExpansion {
  private final Experiment experiment;
  private final NodeTree tree;

  public SubgraphExpansion(Experiment experiment, ExtensionCatalogue catalogue) {
    this.experiment = experiment;
    tree = new NodeTree(ExperimentFile.of(experiment), catalogue, _ -> {});
  }

  /** Returns the run names of a step's leaf nodes. The first is the step's own name. */
  public List<String> getLeafNames(String stepName) {
    return findRoot(stepName)
        .map(root ->
            streamLeaves(root)
                .map(tree::getRunName)
                .sorted(Comparator.comparing(name -> !name.equals(stepName)))
                .toList())
        .orElse(List.of(stepName));
  }

  /** Returns the top-level step that contains the leaf node with this run name. */
  public String getTopLevelName(String runName) {
    return tree.streamInstances()
        .filter(instance -> tree.getRunName(instance).equals(runName))
        .map(instance -> tree.getPath(instance).getFirst())
        .findFirst()
        .orElse(runName);
  }

  /** Finds the per-case step with outputs that has the most upstream leaf nodes. */
  public Optional<ExperimentGraph.GraphNode> findResultNode(ExperimentGraph graph) {
    var leafGraph = new ExperimentGraph(graph.nodes(), getLeafLinks());
    return graph.nodes().reversed().stream()
        .filter(node -> !node.isGatherNode() && !node.outputs().isEmpty())
        .max(Comparator.comparingInt(node -> leafGraph.getUpstreamSteps(node.name()).size()));
  }

  /** Returns the wires between leaf nodes, by run name. */
  public List<GraphEdge> getLeafLinks() {
    List<GraphEdge> links = new ArrayList<>();
    collectLinks(experiment, tree.getRoots(), links);
    return links;
  }

  /**
   * Returns the run names whose results from {@code previous} still apply: their top-level step and
   * all its upstream steps are unchanged, including the content of subgraphs.
   */
  public Set<String> findUnchangedNames(ExperimentGraph graph, SubgraphExpansion previous) {
    Set<String> equalSteps = new HashSet<>();
    for (Step step : experiment.getSteps()) {
      ExperimentEdits.findStep(previous.experiment, step.getName())
          .filter(old -> previous.computeSignature(old).equals(computeSignature(step)))
          .ifPresent(_ -> equalSteps.add(step.getName()));
    }
    Set<String> names = new HashSet<>();
    for (String step : equalSteps) {
      if (equalSteps.containsAll(graph.getUpstreamSteps(step))) {
        getLeafNames(step).stream()
            .filter(previous.getLeafNames(step)::contains)
            .forEach(names::add);
      }
    }
    return names;
  }

  /**
   * Replaces each explicit path setting, at any depth, with its recorded values.
   *
   * @param getRecordedValues returns the distinct values for a run name and a setting
   */
  public void assignPaths(BiFunction<String, String, List<Value>> getRecordedValues) {
    for (NodeInstance root : tree.getRoots()) {
      for (SettingSpec setting : root.type().settings()) {
        if (setting.type() == Path.class && root.isAssigned(setting.name())) {
          Endpoint leaf = root.resolveSetting(setting.name());
          List<Value> values =
              getRecordedValues.apply(tree.getRunName(leaf.instance()), leaf.name());
          if (!values.isEmpty()) {
            ExperimentEdits.setSetting(
                root.step(),
                setting.name(),
                values.size() == 1
                    ? values.getFirst()
                    : new Value.MappingValue(Map.of("sweep", new Value.SequenceValue(values))));
          }
        }
      }
    }
  }

  private List<Object> computeSignature(Step step) {
    List<Object> signature = new ArrayList<>(List.of(describeStep(step)));
    findRoot(step.getName()).stream()
        .flatMap(NodeInstance::streamTree)
        .flatMap(instance -> Stream.ofNullable(instance.subgraph()))
        .forEach(body -> {
          body.members().forEach(member -> signature.add(describeStep(member.step())));
          Stream.of("inputs", "outputs")
              .map(key -> ExperimentEdits.findField(body.file().getExperiment(), key))
              .forEach(field -> signature.add(field.map(ports -> ports.getValue().toYaml())));
        });
    return signature;
  }

  private static Map<String, String> describeStep(Step step) {
    Map<String, String> entries = new HashMap<>(Map.of("use", step.getUse(), "", step.getName()));
    ExperimentEdits.getAssignments(step)
        .forEach(entry -> entries.put(entry.getName(), entry.getValue().toYaml()));
    ExperimentEdits.getWires(step)
        .forEach(wire -> entries.put("in." + wire.getName(), wire.getSources().toString()));
    return entries;
  }

  private void collectLinks(Experiment graph, List<NodeInstance> instances, List<GraphEdge> links) {
    for (NodeInstance instance : instances) {
      for (Wire wire : ExperimentEdits.getWires(instance.step())) {
        wire.getSources().stream()
            .flatMap(text -> ExperimentEdits.resolveSource(graph, text).stream())
            .flatMap(source -> resolveSource(source, instances).stream())
            .forEach(source ->
                instance
                    .resolveInput(wire.getName())
                    .forEach(target -> links.add(new GraphEdge(toPort(source), toPort(target)))));
      }
      SubgraphBody body = instance.subgraph();
      if (body != null) {
        collectLinks(body.file().getExperiment(), body.members(), links);
      }
    }
  }

  private static Optional<Endpoint> resolveSource(
      ExperimentEdits.WireSource source, List<NodeInstance> instances) {
    return instances.stream()
        .filter(instance -> instance.step().equals(source.step()))
        .findFirst()
        .flatMap(producer ->
            producer.findOutput(source.output()).map(o -> producer.resolveOutput(o.name())));
  }

  private NodePort toPort(Endpoint endpoint) {
    return new NodePort(tree.getRunName(endpoint.instance()), endpoint.name());
  }

  private Optional<NodeInstance> findRoot(String stepName) {
    return tree.getRoots().stream().filter(root -> root.getName().equals(stepName)).findFirst();
  }

  private static Stream<NodeInstance> streamLeaves(NodeInstance root) {
    return root.streamTree().filter(instance -> instance.subgraph() == null);
  }
}
