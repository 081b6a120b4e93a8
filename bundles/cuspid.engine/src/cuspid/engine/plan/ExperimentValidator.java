package cuspid.engine.plan;

import cuspid.api.Problem;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.NameSuggestions;
import cuspid.engine.catalogue.NodeInstance;
import cuspid.engine.catalogue.NodeInstance.Endpoint;
import cuspid.engine.catalogue.NodeResolver;
import cuspid.engine.catalogue.NodeTree;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.catalogue.SettingSpec;
import cuspid.engine.catalogue.SubgraphBody;
import cuspid.engine.catalogue.SubgraphFiles;
import cuspid.engine.plan.SettingParser.ParsedValue;
import cuspid.engine.plan.WireValidator.PortConnection;
import cuspid.model.Assignment;
import cuspid.model.Element;
import cuspid.model.Experiment;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.Step;
import cuspid.model.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds every error of an experiment that is detectable without reading a case. */
final class ExperimentValidator {
  private static final List<String> TOP_LEVEL_KEYS =
      List.of("format", "title", "nodes", "inputs", "outputs", SubgraphFiles.EMBEDDED_KEY);

  private final ExperimentFile file;
  private final ExtensionCatalogue catalogue;
  private final Map<String, String> overrideDirectories;
  private final ErrorCollector errors;
  private final NodeTree tree;
  private final Map<Step, ValidatedStep> leafSteps = new LinkedHashMap<>();
  private double variantCount;

  /** What the enclosing subgraphs pass to a member, by setting and by port. */
  private record OuterBindings(
      Map<String, Assignment> assignments, Map<String, PortConnection> connections) {
    OuterBindings() {
      this(new HashMap<>(), new HashMap<>());
    }
  }

  /** Throws if the file's format is unsupported. See {@link PlanSpec} for the directories. */
  ExperimentValidator(
      ExperimentFile file, ExtensionCatalogue catalogue, Map<String, String> overrideDirectories) {
    this.file = file;
    this.catalogue = catalogue;
    this.overrideDirectories = overrideDirectories;
    errors = new ErrorCollector(file.getName());
    validateHeader(file.getExperiment());
    Optional<Assignment> inputs = ExperimentEdits.findField(file.getExperiment(), "inputs");
    if (inputs.isPresent()) {
      errors.reportError(
          inputs.get(),
          "a file with inputs is a subgraph, and cannot run alone",
          "Use it in an experiment, as in NAME: {use: FILE.yaml, in: {PORT: NODE}}.");
      errors.throwIfAny();
    }
    tree = new NodeTree(file, catalogue, errors::addError);
  }

  NodeTree getTree() {
    return tree;
  }

  /** Expands subgraphs and sweeps, or throws with all errors. */
  List<PlannedTask> createTasks() {
    validateGraph(file.getExperiment(), tree.getRoots(), Map.of());
    List<ValidatedStep> sortedSteps = TopologicalSorter.sortSteps(leafSteps, errors);
    errors.throwIfAny();
    List<PlannedTask> tasks = SweepExpander.expandSweeps(sortedSteps, errors);
    errors.throwIfAny();
    return tasks;
  }

  private void validateHeader(Experiment graph) {
    String supported = Integer.toString(ExperimentFile.FORMAT);
    Optional<Assignment> format = ExperimentEdits.findField(graph, "format");
    if (format.isEmpty()) {
      errors.reportError(graph, "'format' is not set", "Start the file with format: " + supported);
    } else if (!format.get().getValue().toPlainText().equals(supported)) {
      errors.reportError(
          format.get(),
          "this Cuspid reads format " + supported + ", not " + format.get().getValue().toYaml(),
          "Use the version of Cuspid that wrote the file.");
      // Validating the nodes of another format would report misleading errors.
      errors.throwIfAny();
    }
    for (Assignment field : graph.getFields()) {
      if (!TOP_LEVEL_KEYS.contains(field.getName())) {
        errors.reportError(
            field,
            field.getName() + " is not a key of an experiment",
            NameSuggestions.suggestNearest(field.getName(), TOP_LEVEL_KEYS)
                .orElse("If it is a node, indent it under nodes."));
      }
    }
    if (graph.getSteps().isEmpty()) {
      errors.reportError(
          graph, "there are no nodes", "Indent some under nodes; see `cuspid nodes`.");
    } else if (graph.getSteps().size() > NodeResolver.MAX_NODE_COUNT) {
      errors.reportError(
          graph,
          "there are more than " + NodeResolver.MAX_NODE_COUNT + " nodes",
          "Split the experiment.");
      errors.throwIfAny();
    }
  }

  private void validateGraph(
      Experiment graph, List<NodeInstance> instances, Map<Step, OuterBindings> bindings) {
    Set<String> names = new HashSet<>();
    for (Step step : graph.getSteps()) {
      if (!names.add(step.getName())) {
        errors.reportError(step, "duplicate node name", "Rename one of the nodes.");
      } else if (step.getName().isBlank()) {
        errors.reportError(step, "a node has no name", "Write NAME: before it.");
      }
    }
    var wiring = new WireValidator(graph, instances, errors);
    for (NodeInstance instance : instances) {
      OuterBindings outer = bindings.getOrDefault(instance.step(), new OuterBindings());
      Map<String, PortConnection> connections =
          wiring.resolveConnections(instance, outer.connections());
      Map<String, Assignment> assignments = indexAssignments(instance);
      // A member's own value is only a default: an outer value or wire replaces it.
      assignments.keySet().removeAll(outer.connections().keySet());
      assignments.putAll(outer.assignments());
      SubgraphBody body = instance.subgraph();
      if (body == null) {
        leafSteps.put(instance.step(), validateLeaf(instance, assignments, connections));
      } else {
        errors.registerSubgraph(body.file(), instance.step());
        validateSubgraph(body, assignments, connections);
      }
    }
  }

  private void validateSubgraph(
      SubgraphBody body,
      Map<String, Assignment> assignments,
      Map<String, PortConnection> connections) {
    Map<Step, OuterBindings> bindings = new HashMap<>();
    assignments.forEach((name, assignment) -> {
      Endpoint target = body.settings().get(name);
      if (target != null && !assignment.getValue().isNull()) {
        getBindings(bindings, target).assignments().put(target.name(), assignment);
      }
    });
    connections.forEach((port, connection) -> {
      for (Endpoint target : body.inputs().getOrDefault(port, List.of())) {
        getBindings(bindings, target)
            .connections()
            .merge(target.name(), connection, PortConnection::mergeWith);
      }
    });
    validateHeader(body.file().getExperiment());
    validateGraph(body.file().getExperiment(), body.members(), bindings);
  }

  private static OuterBindings getBindings(Map<Step, OuterBindings> bindings, Endpoint target) {
    return bindings.computeIfAbsent(target.instance().step(), _ -> new OuterBindings());
  }

  private ValidatedStep validateLeaf(
      NodeInstance instance,
      Map<String, Assignment> assignments,
      Map<String, PortConnection> connections) {
    Step step = instance.step();
    NodeType type = instance.type();
    Map<String, List<ValidatedStep.LinkSource>> links = new LinkedHashMap<>();
    connections.forEach((port, connection) -> links.put(port, connection.links()));
    var leaf =
        new ValidatedStep(
            step,
            tree.getRunName(instance),
            tree.getPath(instance),
            type,
            new LinkedHashMap<>(),
            new ArrayList<>(),
            links);
    for (SettingSpec setting : type.settings()) {
      Assignment assignment = assignments.get(setting.name());
      if (!setting.isPort() || !links.containsKey(setting.name())) {
        readSetting(leaf, setting, Optional.ofNullable(assignment));
      } else if (assignment != null) {
        errors.reportError(
            assignment, assignment.getName() + " is both set and wired", "Remove one.");
      }
    }
    variantCount += leaf.countCombinations();
    if (leaf.countCombinations() > SweepExpander.MAX_VARIANTS_PER_STEP) {
      SweepExpander.reportVariantLimit(step, errors);
    } else if (leaf.settingValues().size() == type.settings().size()
        && variantCount <= SweepExpander.MAX_TOTAL_VARIANTS) {
      // A node with a wired model validates its settings at run time, once the model exists.
      for (Map<String, ParsedValue> combination : leaf.enumerateCombinations()) {
        for (Problem problem : type.validateSettings(ValidatedStep.toValues(combination))) {
          Assignment assignment = assignments.get(problem.setting());
          errors.reportError(
              assignment == null ? step : assignment, problem.summary(), problem.remedy());
        }
      }
    }
    return leaf;
  }

  private Map<String, Assignment> indexAssignments(NodeInstance instance) {
    Map<String, Assignment> assignments = new HashMap<>();
    for (Assignment assignment : ExperimentEdits.getAssignments(instance.step())) {
      String name = assignment.getName();
      if (assignments.putIfAbsent(name, assignment) != null) {
        errors.reportError(assignment, name + " is set twice", "Remove one.");
      } else if (name.equals("in")) {
        errors.reportError(assignment, "'in' must map ports to nodes", "Write in: {PORT: NODE}.");
      } else if (instance.type().findSetting(name).isEmpty() && !NodeResolver.isUseOverride(name)) {
        errors.reportError(
            assignment,
            instance.type().getId() + " has no setting " + name,
            suggestRemedy(assignment, instance));
      }
    }
    return assignments;
  }

  private static String suggestRemedy(Assignment unknown, NodeInstance instance) {
    String name = unknown.getName();
    NodeType type = instance.type();
    if (type.inputs().stream().anyMatch(port -> port.name().equals(name))) {
      return "It is an input: write in: {" + name + ": " + unknown.getValue().toYaml() + "}.";
    }
    if (unknown.getValue().isNull() && name.contains(":")) {
      return "Put a plain space after the colon.";
    }
    if (unknown.getValue().isNull() && name.matches("[0-9]+")) {
      return "A comma ends a value: write decimals with a point.";
    }
    List<String> qualifiedNames = instance.findSettingNames(name);
    return qualifiedNames.isEmpty()
        ? NameSuggestions.suggestOrList(
            name, type.settings().stream().map(SettingSpec::name).toList())
        : "Did you mean " + String.join(" or ", qualifiedNames) + "?";
  }

  private void readSetting(
      ValidatedStep leaf, SettingSpec setting, Optional<Assignment> assignment) {
    Element location = assignment.isPresent() ? assignment.get() : leaf.step();
    Value value = assignment.map(Assignment::getValue).orElse(Value.parseUserInput(""));
    Path baseDirectory = assignment.map(this::getBaseDirectory).orElse(file.getDirectory());
    var reader = new SettingParser(setting, baseDirectory, catalogue.getModels());
    List<Value> values = value.getSweepValues().orElse(List.of(value));
    List<ParsedValue> choices = new ArrayList<>();
    for (Value candidate : values) {
      try {
        choices.add(reader.parseValue(candidate));
      } catch (SettingParser.InvalidSettingException e) {
        errors.reportError(location, String.valueOf(e.getMessage()), e.getRemedy());
      }
    }
    String sweep = "the sweep of " + setting.name();
    if (values.isEmpty()) {
      errors.reportError(location, sweep + " is empty", "Write {sweep: [A, B]}.");
    } else if (choices.stream().map(ParsedValue::sourceText).distinct().count() < choices.size()) {
      errors.reportError(location, sweep + " repeats a value", "Remove the duplicate.");
    } else if (choices.size() == values.size()) {
      leaf.settingValues().put(setting.name(), choices);
      value.getSweepValues().ifPresent(_ -> leaf.sweptSettings().add(setting.name()));
    }
  }

  /** A relative path starts where it was written: at its file, or at the working directory. */
  private Path getBaseDirectory(Assignment assignment) {
    ExperimentFile containingFile = ExperimentFile.of(assignment);
    String target = ((Step) assignment.eContainer()).getName() + "." + assignment.getName();
    String directory = containingFile.equals(file) ? overrideDirectories.get(target) : null;
    return directory == null ? containingFile.getDirectory() : Path.of(directory);
  }
}
