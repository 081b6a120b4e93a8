package cuspid.engine.run;

import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.store.ResultCache;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * What a repeat copies from the recorded run: the timings and the experiment's text. Both appear in
 * tables and reports but in no cache key, so the output files could not be identical otherwise.
 *
 * @param tasks by name; empty if the run is not a repeat
 * @param yamlUnchanged whether the experiment's text equals the recorded one, paths aside, and the
 *     record quotes it without paths
 */
record RecordedRunMetadata(Map<String, RunResults.TaskRecord> tasks, boolean yamlUnchanged) {
  static RecordedRunMetadata of(ExecutionPlan plan, String shareableYaml) throws IOException {
    if (plan.spec().repeats().isEmpty()) {
      return new RecordedRunMetadata(Map.of(), false);
    }
    RunResults original = RunResults.read(Path.of(plan.spec().repeats()), plan.catalogue());
    return new RecordedRunMetadata(
        RunRepetition.indexTasksByName(original),
        ShareableYaml.redactPaths(original.getYaml(), plan.catalogue()).equals(shareableYaml)
            && original.cacheFormat() == ResultCache.FORMAT);
  }

  Optional<Double> findSeconds(String taskName, String caseId) {
    return findInvocation(taskName, caseId).map(invocation -> invocation.status().seconds());
  }

  /** A cached result, such as a model card, may quote an earlier version of the experiment. */
  Optional<String> findExperimentYaml(String taskName) {
    return findInvocation(taskName, TaskState.ALL_CASES)
        .map(RunResults.InvocationRecord::experiment)
        .filter(yaml -> yamlUnchanged && !yaml.isEmpty());
  }

  private Optional<RunResults.InvocationRecord> findInvocation(String taskName, String caseId) {
    return Optional.ofNullable(tasks.get(taskName))
        .flatMap(task -> task.findInvocation(caseId))
        .filter(invocation -> !invocation.isFailed());
  }
}
