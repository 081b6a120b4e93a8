package cuspid.engine.edit;

import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.Input.Arity;
import cuspid.api.Output;
import cuspid.api.SourceNode;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.NodeInstance;
import cuspid.engine.catalogue.NodeResolver;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.catalogue.SubgraphBody;
import cuspid.engine.edit.ExperimentGraph.GraphEdge;
import cuspid.engine.edit.ExperimentGraph.NodePort;
import cuspid.model.Assignment;
import cuspid.model.Entry;
import cuspid.model.Experiment;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFactory;
import cuspid.model.ExperimentFile;
import cuspid.model.Step;
import cuspid.model.Value;
import cuspid.model.Wire;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.emf.ecore.util.EcoreUtil;

/** The editing operations on an experiment. */
public record ExperimentEditor(Experiment experiment, ExtensionCatalogue catalogue) {
  public ExperimentGraph createGraph() {
    return ExperimentGraph.of(experiment, catalogue);
  }

  /**
   * Adds a node, wires its inputs from {@code upstreamStep} and its ancestors, and returns its
   * name.
   */
  public String addNode(NodeType type, Optional<String> upstreamStep) {
    List<String> upstreamNames =
        upstreamStep.map(createGraph()::getUpstreamSteps).orElse(List.of());
    Step step = ExperimentFactory.eINSTANCE.createStep();
    step.setName(findUnusedName(type.getId().replace('.', '-')));
    step.setUse(type.getId());
    List<Step> steps = experiment.getSteps();
    steps.add(
        upstreamStep.map(name -> steps.indexOf(requireStep(name)) + 1).orElse(steps.size()), step);
    for (Input<?> port : getRequiredInputs(type)) {
      findSource(createGraph(), upstreamNames, port)
          .ifPresent(
              source -> addEdge(new GraphEdge(source, new NodePort(step.getName(), port.name()))));
    }
    return step.getName();
  }

  /** Removes a step and its wires. The comments above it are preserved. */
  public void removeNode(String name) {
    Step step = requireStep(name);
    List<Step> steps = experiment.getSteps();
    int nextIndex = steps.indexOf(step) + 1;
    (nextIndex < steps.size() ? steps.get(nextIndex).getComments() : experiment.getFooter())
        .addAll(0, step.getComments());
    ExperimentEdits.replaceWithCopies(experiment, step, List.of());
  }

  public void renameNode(String name, String newName) {
    if (newName.isBlank()
        || !newName.equals(name) && ExperimentEdits.findStep(experiment, newName).isPresent()) {
      throw new CuspidException("a node's name must be unique and not blank");
    }
    ExperimentEdits.renameStep(experiment, requireStep(name), newName);
  }

  /** Sets a setting. YAML null restores its default. */
  public void setSetting(String name, String setting, Value value) {
    Step step = requireStep(name);
    if (value.isNull()) {
      removeEntries(step, entry -> entry instanceof Assignment && entry.getName().equals(setting));
    } else {
      ExperimentEdits.setSetting(step, setting, value);
    }
  }

  /** Adds a wire, replacing the existing one at a single-wire port. */
  public void addEdge(GraphEdge edge) {
    Step step = requireStep(edge.target().step());
    String port = edge.target().name();
    setSetting(step.getName(), port, Value.parseUserInput(""));
    Wire wire = ExperimentEdits.getOrAddWire(step, port);
    if (!acceptsMultipleWires(createGraph(), edge.target())) {
      wire.getSources().clear();
    }
    wire.getSources().add(formatSource(edge.source()));
  }

  public void removeEdge(GraphEdge edge) {
    Step step = requireStep(edge.target().step());
    for (Wire wire : ExperimentEdits.getWires(step)) {
      if (wire.getName().equals(edge.target().name())) {
        wire.getSources()
            .removeIf(text ->
                ExperimentGraph.resolveSource(experiment, text, catalogue)
                    .equals(Optional.of(edge.source())));
      }
    }
    removeEntries(step, entry -> entry instanceof Wire wire && wire.getSources().isEmpty());
  }

  /** Returns the other node types with the step's role whose inputs this experiment can supply. */
  public List<NodeType> findAlternatives(String name) {
    if (!isSubgraph(name)) {
      return findCompatibleTypes(name);
    }
    // A leaf node replaces only the result member, so the other members can feed it.
    ExperimentFile file = ExperimentFile.of(experiment);
    var inlined =
        new ExperimentEditor(
            ExperimentFile.parseYaml(file.getName(), file.toYaml(), file.getDirectory())
                .getExperiment(),
            catalogue);
    inlined.inlineSubgraph(name);
    return Stream.concat(
            findCompatibleTypes(name).stream().filter(this::isSubgraphType),
            inlined.findAlternatives(name).stream().filter(type -> !isSubgraphType(type)))
        .toList();
  }

  /** Returns whether a step uses a subgraph that can be loaded. */
  public boolean isSubgraph(String name) {
    return ExperimentGraph.findStepType(requireStep(name), catalogue)
        .filter(this::isSubgraphType)
        .isPresent();
  }

  /** Replaces a subgraph's step with its members, and returns their names. */
  public List<String> inlineSubgraph(String name) {
    NodeInstance instance =
        new NodeResolver(ExperimentFile.of(experiment), catalogue).resolveStep(requireStep(name));
    SubgraphBody body = instance.subgraph();
    return body == null
        ? List.of(name)
        : new SubgraphInliner(experiment, instance, body).inlineMembers(catalogue);
  }

  private boolean isSubgraphType(NodeType type) {
    return catalogue.isSubgraph(type.getId());
  }

  private List<NodeType> findCompatibleTypes(String name) {
    ExperimentGraph graph = createGraph();
    NodeType currentType = graph.findNode(name).map(ExperimentGraph.GraphNode::type).orElse(null);
    return ExperimentGraph.listAvailableTypes(
            catalogue, ExperimentFile.of(experiment).getDirectory())
        .stream()
        .filter(type ->
            currentType == null
                || !type.getId().equals(currentType.getId())
                    && getRole(currentType).equals(getRole(type)))
        .filter(type ->
            getRequiredInputs(type).stream()
                .allMatch(port -> !findInputSources(graph, name, port).isEmpty()))
        .filter(type ->
            graph.edges().stream()
                .filter(edge -> edge.source().step().equals(name))
                .allMatch(edge -> findReplacementOutput(graph, edge, type).isPresent()))
        .toList();
  }

  /** Replaces a step's node type, with default settings, and returns the step's name. */
  public String replaceNode(String name, NodeType type) {
    if (!isSubgraph(name) || isSubgraphType(type)) {
      return replaceStep(name, type);
    }
    List<String> members = inlineSubgraph(name);
    List<String> formerUpstream = createGraph().getUpstreamSteps(name);
    String newName = replaceNode(name, type);
    // Nearest first, so that removing a member can leave its own sources unused.
    for (String member : formerUpstream) {
      if (members.contains(member)
          && !member.equals(name)
          && createGraph().edges().stream()
              .noneMatch(edge -> edge.source().step().equals(member))) {
        removeNode(member);
      }
    }
    return newName;
  }

  private String replaceStep(String name, NodeType type) {
    ExperimentGraph originalGraph = createGraph();
    Step step = requireStep(name);
    // A name such as "classical" would mislabel the new algorithm in every report.
    boolean isNamedAfterType = name.startsWith(step.getUse().split("\\.", 2)[0]);
    Map<Wire, List<Optional<NodePort>>> redirectedSources = new LinkedHashMap<>();
    for (Step other : experiment.getSteps()) {
      for (Wire wire : ExperimentEdits.getWires(other)) {
        redirectedSources.put(
            wire,
            wire.getSources().stream()
                .map(text ->
                    ExperimentGraph.resolveSource(experiment, text, catalogue)
                        .filter(source -> source.step().equals(name))
                        .flatMap(source ->
                            findReplacementOutput(
                                originalGraph,
                                new GraphEdge(
                                    source, new NodePort(other.getName(), wire.getName())),
                                type))
                        .map(output -> new NodePort(name, output)))
                .toList());
      }
    }
    removeEntries(step, _ -> true);
    step.setUse(type.getId());
    copyInputWires(originalGraph, name, name, type);
    redirectedSources.forEach((wire, ports) -> {
      for (int i = 0; i < ports.size(); i++) {
        if (ports.get(i).isPresent()) {
          wire.getSources().set(i, formatSource(ports.get(i).get()));
        }
      }
    });
    if (isNamedAfterType) {
      ExperimentEdits.renameStep(experiment, step, findUnusedName(type.getId().replace('.', '-')));
    }
    return step.getName();
  }

  /**
   * Adds a node with the same inputs as a step, and wires it to the step's multi-wire consumers.
   */
  public String addComparisonNode(String name, NodeType type) {
    ExperimentGraph originalGraph = createGraph();
    String addedName = addNode(type, Optional.of(name));
    requireStep(addedName).getEntries().clear();
    copyInputWires(originalGraph, name, addedName, type);
    if (isSubgraph(name) && !isSubgraphType(type)) {
      // An intermediate output, such as the oriented scan, is what the result member consumes.
      for (Input<?> port : getRequiredInputs(type)) {
        originalGraph.findNode(name).orElseThrow().outputs().stream()
            .skip(1)
            .map(output -> new NodePort(name, output))
            .filter(source -> originalGraph.isTypeCompatible(source, port))
            .findFirst()
            .ifPresent(
                source -> addEdge(new GraphEdge(source, new NodePort(addedName, port.name()))));
      }
    }
    return connectToCollectors(originalGraph, name, addedName, type);
  }

  /** Adds a node downstream of a step, and wires it to the step's multi-wire consumers. */
  public String addDownstreamNode(String name, NodeType type, String preferredName) {
    ExperimentGraph originalGraph = createGraph();
    String unusedName = findUnusedName(preferredName);
    renameNode(addNode(type, Optional.of(name)), unusedName);
    return connectToCollectors(originalGraph, name, unusedName, type);
  }

  private String connectToCollectors(
      ExperimentGraph originalGraph, String name, String addedName, NodeType type) {
    for (GraphEdge edge : originalGraph.edges()) {
      if (edge.source().step().equals(name) && acceptsMultipleWires(originalGraph, edge.target())) {
        findReplacementOutput(originalGraph, edge, type)
            .ifPresent(
                output -> addEdge(new GraphEdge(new NodePort(addedName, output), edge.target())));
      }
    }
    return addedName;
  }

  /** Serialises steps as the YAML of an experiment. */
  public String copyToYaml(Collection<String> names) {
    var fragment = ExperimentFile.parseYaml("copy", "nodes:", Path.of(""));
    experiment.getSteps().stream()
        .filter(step -> names.contains(step.getName()))
        .forEach(step -> fragment.getExperiment().getSteps().add(EcoreUtil.copy(step)));
    return fragment.toYaml();
  }

  /** Adds the steps of a YAML text under unused names, and returns those names. */
  public List<String> pasteYaml(String yaml) {
    Experiment fragment =
        ExperimentFile.parseYaml("the clipboard", yaml, Path.of("")).getExperiment();
    List<Step> steps = List.copyOf(fragment.getSteps());
    for (Step step : steps) {
      if (ExperimentEdits.findStep(experiment, step.getName()).isPresent()) {
        ExperimentEdits.renameStep(
            fragment, step, ExperimentEdits.findUnusedName(step.getName(), experiment, fragment));
      }
    }
    experiment.getSteps().addAll(steps);
    return steps.stream().map(Step::getName).toList();
  }

  private void copyInputWires(
      ExperimentGraph graph, String referenceStep, String name, NodeType type) {
    for (Input<?> port : getRequiredInputs(type)) {
      findInputSources(graph, referenceStep, port)
          .forEach(source -> addEdge(new GraphEdge(source, new NodePort(name, port.name()))));
    }
  }

  /** Returns the step's own sources for a port, or else the nearest compatible output. */
  private List<NodePort> findInputSources(ExperimentGraph graph, String name, Input<?> port) {
    List<NodePort> existingSources =
        graph.edges().stream()
            .filter(edge ->
                edge.target().equals(new NodePort(name, port.name()))
                    && graph.isTypeCompatible(edge.source(), port))
            .map(GraphEdge::source)
            .toList();
    List<String> steps =
        Stream.concat(
                graph.getUpstreamSteps(name).stream(),
                graph.nodes().stream().map(ExperimentGraph.GraphNode::name))
            .filter(step -> !graph.getUpstreamSteps(step).contains(name))
            .toList();
    return existingSources.isEmpty()
        ? findSource(graph, steps, port).stream().toList()
        : existingSources;
  }

  /** The further outputs of a subgraph with required inputs are derived from those inputs. */
  private boolean hasIntermediateOutputs(ExperimentGraph.GraphNode node) {
    NodeType type = node.type();
    return type != null && isSubgraphType(type) && !getRequiredInputs(type).isEmpty();
  }

  /**
   * Only first and intermediate outputs qualify, so ground-truth labels are never wired implicitly.
   */
  private Optional<NodePort> findSource(ExperimentGraph graph, List<String> steps, Input<?> port) {
    return steps.stream()
        .flatMap(step -> graph.findNode(step).stream())
        .flatMap(node ->
            node.outputs().stream()
                .limit(hasIntermediateOutputs(node) ? node.outputs().size() : 1)
                .map(output -> new NodePort(node.name(), output)))
        .filter(source -> graph.isTypeCompatible(source, port))
        .findFirst();
  }

  /**
   * Finds the output of {@code type} that can replace an edge's source, preferring the same name.
   */
  private static Optional<String> findReplacementOutput(
      ExperimentGraph graph, GraphEdge edge, NodeType type) {
    Class<?> requiredType =
        graph.findInput(edge.target()).<Class<?>>map(Input::type).orElse(Object.class);
    return type.spec().outputs().stream()
        .filter(output -> requiredType.isAssignableFrom(output.type()))
        .<String>map(Output::name)
        .min(Comparator.comparing(name -> !name.equals(edge.source().name())));
  }

  /** Nodes without outputs are distinguished by their input types. */
  private static List<Object> getRole(NodeType type) {
    List<Output<?>> outputs = type.spec().outputs();
    return List.of(
        type.node() instanceof SourceNode,
        type.node() instanceof GatherNode,
        outputs.isEmpty()
            ? getRequiredInputs(type).stream().map(Input::type).toList()
            : outputs.getFirst().type());
  }

  private static List<Input<?>> getRequiredInputs(NodeType type) {
    return type.inputs().stream()
        .filter(port -> port.arity() == Arity.ONE || port.arity() == Arity.MANY)
        .toList();
  }

  private static boolean acceptsMultipleWires(ExperimentGraph graph, NodePort port) {
    return graph
        .findInput(port)
        .filter(input -> input.arity() == Arity.MANY || input.arity() == Arity.ANY)
        .isPresent();
  }

  /** Removes entries, and moves their comments above the step. */
  private static void removeEntries(Step step, Predicate<Entry> predicate) {
    for (Entry entry : step.getEntries().stream().filter(predicate).toList()) {
      step.getComments().addAll(entry.getComments());
      if (!entry.getRemark().isEmpty()) {
        step.getComments().add(entry.getRemark());
      }
      step.getEntries().remove(entry);
    }
  }

  private String formatSource(NodePort source) {
    boolean isFirstOutput =
        source
            .name()
            .equals(ExperimentGraph.getFirstOutputName(requireStep(source.step()), catalogue));
    return isFirstOutput ? source.step() : source.step() + "." + source.name();
  }

  private String findUnusedName(String preferredName) {
    return ExperimentEdits.findUnusedName(preferredName, experiment, experiment);
  }

  private Step requireStep(String name) {
    return ExperimentEdits.requireStep(experiment, name);
  }
}
