package cuspid.engine.plan;

import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.model.ExperimentFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Everything that another process needs to rebuild a plan. The component names are JSON keys.
 *
 * @param yaml the experiment, with command-line overrides applied and subgraph files embedded
 * @param folder the base directory of its relative paths
 * @param typedIn the working directory of the command line, for each NODE.SETTING that it set
 * @param to the nodes that the plan is restricted to; empty for a full plan
 * @param repeats the output directory of the run that this one repeats, or empty
 */
public record PlanSpec(
    String name,
    String yaml,
    String folder,
    Map<String, String> typedIn,
    List<String> to,
    String repeats) {

  public ExperimentFile openExperiment() {
    return ExperimentFile.parseYaml(name, yaml, Path.of(folder));
  }

  /** Plans the result of {@link #openExperiment}, which may have been modified. */
  public ExecutionPlan createPlan(ExperimentFile file, ExtensionCatalogue catalogue) {
    ExecutionPlan fullPlan = ExecutionPlan.of(file, catalogue, typedIn, repeats);
    return to.isEmpty() ? fullPlan : fullPlan.restrictTo(to);
  }

  /** Returns whether both produce the same plan, ignoring the experiment's file name. */
  public boolean isEquivalentTo(PlanSpec other) {
    return other.equals(new PlanSpec(other.name, yaml, folder, typedIn, to, repeats));
  }
}
