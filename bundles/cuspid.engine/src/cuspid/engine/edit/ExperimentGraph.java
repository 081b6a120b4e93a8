package cuspid.engine.edit;

import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.Output;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.NodeResolver;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.catalogue.SubgraphFiles;
import cuspid.model.Assignment;
import cuspid.model.Experiment;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.Step;
import cuspid.model.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An experiment as nodes with ports and the edges between them. It may be invalid. */
public record ExperimentGraph(List<GraphNode> nodes, List<GraphEdge> edges) {
  /**
   * A top-level step.
   *
   * @param type null if the node is not installed; its ports are then those that are wired
   */
  public record GraphNode(
      String name, String use, @Nullable NodeType type, List<String> inputs, List<String> outputs) {
    public boolean isGatherNode() {
      return type != null && type.node() instanceof GatherNode;
    }
  }

  /** An input or output port of a step. */
  public record NodePort(String step, String name) {}

  /** One wire, from an output to an input. */
  public record GraphEdge(NodePort source, NodePort target) {}

  public static ExperimentGraph of(Experiment experiment, ExtensionCatalogue catalogue) {
    List<GraphEdge> edges = new ArrayList<>();
    for (Step step : experiment.getSteps()) {
      for (Wire wire : ExperimentEdits.getWires(step)) {
        for (String text : wire.getSources()) {
          resolveSource(experiment, text, catalogue)
              .ifPresent(from ->
                  edges.add(new GraphEdge(from, new NodePort(step.getName(), wire.getName()))));
        }
      }
    }
    List<GraphNode> nodes = new ArrayList<>();
    for (Step step : experiment.getSteps()) {
      NodeType type = findStepType(step, catalogue).orElse(null);
      Set<String> inputs = new LinkedHashSet<>();
      Set<String> outputs = new LinkedHashSet<>();
      if (type != null) {
        type.inputs().forEach(port -> inputs.add(port.name()));
        type.spec().outputs().forEach(port -> outputs.add(port.name()));
      }
      ExperimentEdits.getWires(step).forEach(wire -> inputs.add(wire.getName()));
      edges.stream()
          .map(GraphEdge::source)
          .filter(from -> from.step().equals(step.getName()))
          .forEach(from -> outputs.add(from.name()));
      nodes.add(
          new GraphNode(
              step.getName(), step.getUse(), type, List.copyOf(inputs), List.copyOf(outputs)));
    }
    return new ExperimentGraph(nodes, edges);
  }

  /** Returns empty if the node is missing or fails to load; validation reports which. */
  public static Optional<NodeType> findType(String id, ExtensionCatalogue catalogue) {
    try {
      return catalogue.findNode(id);
    } catch (CuspidException _) {
      return Optional.empty();
    }
  }

  /** As {@link #findType}, also for subgraph files and for subgraphs with replaced members. */
  public static Optional<NodeType> findStepType(Step step, ExtensionCatalogue catalogue) {
    if (!SubgraphFiles.isFilePath(step.getUse())
        && ExperimentEdits.getAssignments(step).stream()
            .map(Assignment::getName)
            .noneMatch(NodeResolver::isUseOverride)) {
      return findType(step.getUse(), catalogue);
    }
    try {
      return Optional.of(
          new NodeResolver(ExperimentFile.of(step), catalogue).resolveStep(step).type());
    } catch (CuspidException _) {
      return Optional.empty();
    }
  }

  /** Returns the installed node types, then the valid subgraph files in a directory. */
  public static List<NodeType> listAvailableTypes(ExtensionCatalogue catalogue, Path directory) {
    Stream<NodeType> fileTypes =
        Stream.ofNullable(directory.toFile().list())
            .flatMap(Stream::of)
            .filter(SubgraphFiles::isFilePath)
            .sorted()
            .flatMap(name -> findFileType(directory, name, catalogue).stream());
    return Stream.concat(listInstalledTypes(catalogue).stream(), fileTypes).toList();
  }

  private static Optional<NodeType> findFileType(
      Path directory, String name, ExtensionCatalogue catalogue) {
    try {
      return SubgraphFiles.declaresPorts(ExperimentFile.readFile(directory.resolve(name)))
          ? Optional.of(NodeResolver.inDirectory(directory, catalogue).resolveType(name))
          : Optional.empty();
    } catch (IOException | CuspidException _) {
      return Optional.empty();
    }
  }

  /** Returns all installed node types that load. */
  public static List<NodeType> listInstalledTypes(ExtensionCatalogue catalogue) {
    return catalogue.getNodeIds().stream().flatMap(id -> findType(id, catalogue).stream()).toList();
  }

  /** Resolves a wire's source text to an output port. */
  static Optional<NodePort> resolveSource(
      Experiment experiment, String text, ExtensionCatalogue catalogue) {
    return ExperimentEdits.resolveSource(experiment, text)
        .map(source ->
            new NodePort(
                source.step().getName(),
                source.output().isEmpty()
                    ? getFirstOutputName(source.step(), catalogue)
                    : source.output()));
  }

  static String getFirstOutputName(Step step, ExtensionCatalogue catalogue) {
    return findStepType(step, catalogue)
        .flatMap(type -> type.spec().outputs().stream().findFirst())
        .map(Output::name)
        .orElse("");
  }

  public Optional<GraphNode> findNode(String name) {
    return nodes.stream().filter(node -> node.name().equals(name)).findFirst();
  }

  public Optional<Input<?>> findInput(NodePort port) {
    return findNode(port.step()).map(GraphNode::type).stream()
        .flatMap(type -> type.inputs().stream())
        .filter(input -> input.name().equals(port.name()))
        .findFirst();
  }

  public Optional<Output<?>> findOutput(NodePort port) {
    return findNode(port.step()).map(GraphNode::type).stream()
        .flatMap(type -> type.spec().outputs().stream())
        .filter(output -> output.name().equals(port.name()))
        .findFirst();
  }

  /** Returns whether the types are compatible, and the edge is new and creates no cycle. */
  public boolean canConnect(GraphEdge edge) {
    return isTypeCompatible(edge.source(), findInput(edge.target()).orElse(null))
        && !edges.contains(edge)
        && !getUpstreamSteps(edge.source().step()).contains(edge.target().step());
  }

  boolean isTypeCompatible(NodePort source, @Nullable Input<?> target) {
    return target != null && findOutput(source).filter(target::acceptsOutput).isPresent();
  }

  /** Returns a step and its ancestors, in breadth-first order. */
  public List<String> getUpstreamSteps(String step) {
    List<String> upstreamSteps = new ArrayList<>(List.of(step));
    for (int i = 0; i < upstreamSteps.size(); i++) {
      for (GraphEdge edge : edges) {
        if (edge.target().step().equals(upstreamSteps.get(i))
            && !upstreamSteps.contains(edge.source().step())) {
          upstreamSteps.add(edge.source().step());
        }
      }
    }
    return upstreamSteps;
  }
}
