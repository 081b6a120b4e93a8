package cuspid.engine.catalogue;

import cuspid.data.CuspidException;
import cuspid.model.Assignment;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFactory;
import cuspid.model.ExperimentFile;
import cuspid.model.InvalidExperimentException;
import cuspid.model.Step;
import cuspid.model.ValidationError;
import cuspid.model.Value;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Resolves the {@code use} of an experiment's steps to nodes and, recursively, to subgraphs. */
public final class NodeResolver {
  /** Counts the steps inside subgraphs too, which bounds the cost of nested fan-out. */
  public static final int MAX_NODE_COUNT = 1000;

  private static final int MAX_DEPTH = 8;
  private static final String USE_SUFFIX = ".use";

  private final ExperimentFile experiment;
  private final ExtensionCatalogue catalogue;
  private final List<String> enclosingSubgraphs = new ArrayList<>();
  private int nodeCount;

  /**
   * A value of {@code use}.
   *
   * @param containingPath of the file that contains it, from the experiment's directory; absent for
   *     an installed subgraph
   */
  private record UseValue(String id, Optional<String> containingPath) {}

  public NodeResolver(ExperimentFile experiment, ExtensionCatalogue catalogue) {
    this.experiment = experiment;
    this.catalogue = catalogue;
  }

  /** Creates a resolver for an empty experiment, whose subgraph files are in this directory. */
  public static NodeResolver inDirectory(Path directory, ExtensionCatalogue catalogue) {
    return new NodeResolver(ExperimentFile.parseYaml("use", "nodes:", directory), catalogue);
  }

  /** Returns whether a setting's name is MEMBER.use, which replaces a member of a subgraph. */
  public static boolean isUseOverride(String settingName) {
    return settingName.endsWith(USE_SUFFIX);
  }

  /** Resolves an id or a file's path that no step uses yet. */
  public NodeType resolveType(String use) {
    Step step = ExperimentFactory.eINSTANCE.createStep();
    step.setUse(use);
    try {
      return resolveStep(step).type();
    } catch (InvalidExperimentException e) {
      // The step is in no file, so it has no location to report.
      throw new CuspidException(
          e.getErrors().stream()
              .map(error -> error.summary() + "\n  " + error.remedy())
              .collect(Collectors.joining("\n")),
          e);
    }
  }

  /**
   * Resolves a top-level step, or throws {@link InvalidExperimentException} with that step's
   * errors.
   */
  public NodeInstance resolveStep(Step step) {
    return resolveStep(step, experiment.getName(), Optional.of(""), Map.of());
  }

  public boolean isNodeLimitExceeded() {
    return nodeCount > MAX_NODE_COUNT;
  }

  /** The keys of {@code outerOverrides} are {@code use} and MEMBER.use, relative to the step. */
  private NodeInstance resolveStep(
      Step step, String fileName, Optional<String> filePath, Map<String, UseValue> outerOverrides) {
    var location = new StepLocation(fileName, step);
    nodeCount++;
    if (isNodeLimitExceeded()) {
      throw location.createError(
          "the experiment has more than " + MAX_NODE_COUNT + " nodes, including those of subgraphs",
          "Split the experiment.");
    }
    Map<String, UseValue> overrides = readUseValues(location, filePath);
    overrides.putAll(outerOverrides);
    UseValue use = overrides.remove("use");
    if (use == null) {
      throw location.createError("'use' is not set", "Add use: ID; see `cuspid nodes`.");
    }
    if (catalogue.isSubgraph(use.id())) {
      return resolveSubgraph(location, use, overrides);
    }
    NodeType type = loadNodeType(location, use.id());
    if (!overrides.isEmpty()) {
      throw location.createError(
          use.id() + " is not a subgraph, so " + overrides.keySet() + " cannot be set",
          "Remove the setting.");
    }
    return new NodeInstance(step, type, null);
  }

  private static Map<String, UseValue> readUseValues(
      StepLocation location, Optional<String> filePath) {
    Map<String, UseValue> values = new LinkedHashMap<>();
    if (!location.step().getUse().isEmpty()) {
      values.put("use", new UseValue(location.step().getUse(), filePath));
    }
    for (Assignment assignment : ExperimentEdits.getAssignments(location.step())) {
      if (isUseOverride(assignment.getName()) && !assignment.getValue().isNull()) {
        if (!(assignment.getValue() instanceof Value.ScalarValue id)) {
          throw location.createError(
              "'" + assignment.getName() + "' cannot be " + assignment.getValue().toYaml(),
              "Set it to one node id.");
        }
        values.put(assignment.getName(), new UseValue(id.text(), filePath));
      }
    }
    return values;
  }

  private NodeType loadNodeType(StepLocation location, String id) {
    Optional<NodeType> type;
    try {
      type = catalogue.findNode(id);
    } catch (CuspidException e) {
      throw location.createError(
          ErrorMessages.formatError(e),
          "Install a version of its plug-in that is compatible with this Cuspid.");
    }
    return type.orElseThrow(() ->
        location.createError(
            "no installed plug-in has the node " + id,
            NameSuggestions.suggestNearest(id, catalogue.getNodeIds())
                .orElse("Install the plug-in that has it, or choose from `cuspid nodes`.")));
  }

  private NodeInstance resolveSubgraph(
      StepLocation location, UseValue use, Map<String, UseValue> overrides) {
    InstalledSubgraph installed = catalogue.findSubgraph(use.id()).orElse(null);
    if (installed == null && use.containingPath().isEmpty()) {
      throw location.createError(
          "an installed subgraph cannot use the file " + use.id(),
          "Contribute that file as a subgraph too, and use its id.");
    }
    String id;
    ExperimentFile file;
    try {
      id =
          installed == null
              ? SubgraphFiles.resolvePath(use.containingPath().orElseThrow(), use.id())
              : use.id();
      file =
          installed == null
              ? SubgraphFiles.readSubgraph(experiment, id)
              : ExperimentFile.parseYaml(id, installed.yaml().get(), experiment.getDirectory());
    } catch (InvalidExperimentException e) {
      throw location.wrapErrors(e);
    } catch (CuspidException | UncheckedIOException e) {
      throw location.createError(
          "cannot read the subgraph " + use.id() + ": " + ErrorMessages.formatError(e),
          "A subgraph's path is relative to the file that uses it.");
    }
    checkNesting(location, id);
    enclosingSubgraphs.add(id);
    try {
      Optional<String> path = installed == null ? Optional.of(id) : Optional.empty();
      BundleOrigin origin =
          installed == null ? new BundleOrigin("", "", () -> "") : installed.origin();
      return new SubgraphBuilder(file, path, resolveMembers(file, path, overrides))
          .buildInstance(location.step(), use.id(), origin);
    } catch (InvalidExperimentException e) {
      throw location.wrapErrors(e);
    } finally {
      enclosingSubgraphs.removeLast();
    }
  }

  private void checkNesting(StepLocation location, String id) {
    int index = enclosingSubgraphs.indexOf(id);
    if (index >= 0) {
      List<String> cycle = enclosingSubgraphs.subList(index, enclosingSubgraphs.size());
      throw location.createError(
          "the subgraphs form a cycle: " + String.join(" uses ", cycle) + " uses " + id,
          "Remove one of these nodes.");
    }
    if (enclosingSubgraphs.size() == MAX_DEPTH) {
      throw location.createError(
          "subgraphs are nested more than " + MAX_DEPTH + " deep", "Inline one of them.");
    }
  }

  private List<NodeInstance> resolveMembers(
      ExperimentFile file, Optional<String> path, Map<String, UseValue> overrides) {
    List<NodeInstance> members = new ArrayList<>();
    List<ValidationError> errors = new ArrayList<>();
    Set<String> unmatchedKeys = new HashSet<>(overrides.keySet());
    for (Step step : file.getExperiment().getSteps()) {
      String prefix = step.getName() + ".";
      Map<String, UseValue> memberOverrides = new LinkedHashMap<>();
      overrides.forEach((key, value) -> {
        if (key.startsWith(prefix)) {
          memberOverrides.put(key.substring(prefix.length()), value);
          unmatchedKeys.remove(key);
        }
      });
      try {
        members.add(resolveStep(step, file.getName(), path, memberOverrides));
      } catch (InvalidExperimentException e) {
        if (isNodeLimitExceeded()) {
          throw e;
        }
        errors.addAll(e.getErrors());
      }
    }
    List<String> names = file.getExperiment().getSteps().stream().map(Step::getName).toList();
    for (String key : unmatchedKeys) {
      String name = key.substring(0, key.lastIndexOf('.'));
      errors.add(
          new ValidationError(
              0, "", "there is no node " + name, NameSuggestions.suggestOrList(name, names)));
    }
    if (!errors.isEmpty()) {
      throw new InvalidExperimentException(file.getName(), errors);
    }
    return members;
  }

  /** The step at which errors are reported. */
  private record StepLocation(String fileName, Step step) {
    InvalidExperimentException createError(String summary, String remedy) {
      return new InvalidExperimentException(
          fileName, List.of(new ValidationError(step.getLine(), step.getName(), summary, remedy)));
    }

    InvalidExperimentException wrapErrors(InvalidExperimentException inner) {
      return new InvalidExperimentException(
          fileName,
          inner.getErrors().stream()
              .map(error -> error.nestIn(inner.getFileName(), step))
              .toList());
    }
  }
}
