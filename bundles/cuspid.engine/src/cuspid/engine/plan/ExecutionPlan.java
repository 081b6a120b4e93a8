package cuspid.engine.plan;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.NameSuggestions;
import cuspid.engine.catalogue.SubgraphFiles;
import cuspid.model.Assignment;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.Step;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A validated experiment, expanded into tasks. Later changes to the model do not affect it.
 *
 * @param tasks in topological order
 */
public record ExecutionPlan(PlanSpec spec, List<PlannedTask> tasks, ExtensionCatalogue catalogue) {
  /** Validates an experiment, and throws {@link InvalidExperimentException} with all its errors. */
  public static ExecutionPlan of(ExperimentFile file, ExtensionCatalogue catalogue) {
    return of(file, catalogue, Map.of(), "");
  }

  static ExecutionPlan of(
      ExperimentFile file,
      ExtensionCatalogue catalogue,
      Map<String, String> recordedOverrideDirectories,
      String repeatedRun) {
    Map<String, String> overrideDirectories = new TreeMap<>(recordedOverrideDirectories);
    for (Step step : file.getExperiment().getSteps()) {
      for (Assignment assignment : ExperimentEdits.getAssignments(step)) {
        if (assignment.isTyped()) {
          overrideDirectories.put(
              step.getName() + "." + assignment.getName(), Path.of("").toAbsolutePath().toString());
        }
      }
    }
    var validator = new ExperimentValidator(file, catalogue, overrideDirectories);
    List<PlannedTask> tasks = validator.createTasks();
    String yaml = SubgraphFiles.toSelfContainedYaml(file, validator.getTree());
    return new ExecutionPlan(
        new PlanSpec(
            file.getName(),
            yaml,
            file.getDirectory().toString(),
            overrideDirectories,
            List.of(),
            repeatedRun),
        tasks,
        catalogue);
  }

  public String getName() {
    return spec.name();
  }

  public String getYaml() {
    return spec.yaml();
  }

  /** Keeps only the named steps, variants or subgraphs, and their dependencies. */
  public ExecutionPlan restrictTo(Collection<String> names) {
    Set<PlannedTask> requiredTasks = new HashSet<>();
    for (String target : names) {
      List<PlannedTask> matches = tasks.stream().filter(task -> task.matchesName(target)).toList();
      if (matches.isEmpty()) {
        List<String> stepNames = tasks.stream().map(PlannedTask::step).distinct().toList();
        throw new CuspidException(
            "the experiment has no node "
                + target
                + ". "
                + NameSuggestions.suggestOrList(target, stepNames));
      }
      requiredTasks.addAll(matches);
    }
    for (PlannedTask task : tasks.reversed()) {
      if (requiredTasks.contains(task)) {
        task.getUpstreamOutputs().forEach(upstream -> requiredTasks.add(upstream.task()));
      }
    }
    var restrictedSpec =
        new PlanSpec(
            getName(),
            getYaml(),
            spec.folder(),
            spec.typedIn(),
            List.copyOf(names),
            spec.repeats());
    return new ExecutionPlan(
        restrictedSpec, tasks.stream().filter(requiredTasks::contains).toList(), catalogue);
  }

  /** Resolves the path in a setting's text. */
  public static Path resolvePath(ExperimentFile file, String text) {
    return file.resolvePath(text);
  }
}
