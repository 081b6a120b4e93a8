package cuspid.engine.policy;

import cuspid.api.NodeSpec;
import cuspid.data.Case;
import cuspid.data.Model;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A task and the upstream tasks that contribute to its result. Training tasks and their inputs are
 * excluded: the trained model's card describes them.
 *
 * @param caseId empty for all cases
 * @param tasks upstream tasks first
 */
record TaskLineage(RunView run, String caseId, List<PlannedTask> tasks) {
  static TaskLineage of(RunView run, PlannedTask task, String caseId) {
    Set<PlannedTask> tasks = new LinkedHashSet<>();
    collectTasks(run, task, caseId, tasks);
    return new TaskLineage(run, caseId, List.copyOf(tasks));
  }

  static boolean outputsModel(NodeSpec<?> spec) {
    return spec.outputs().stream().anyMatch(output -> output.type() == Model.class);
  }

  List<Model> getAppliedModels() {
    return tasks.stream().flatMap(task -> run.getModels(task).stream()).toList();
  }

  /** The case as each task has it. Two sources may share an id, one simulated and one real. */
  List<Case> getSubjects() {
    return tasks.stream()
        .map(run::getCases)
        .flatMap(cases ->
            caseId.isEmpty() ? cases.values().stream() : Stream.ofNullable(cases.get(caseId)))
        .distinct()
        .toList();
  }

  private static void collectTasks(
      RunView run, PlannedTask task, String caseId, Set<PlannedTask> tasks) {
    boolean hasCase =
        caseId.isEmpty() || task.isGatherNode() || run.getCases(task).containsKey(caseId);
    if (hasCase
        && !(task.isGatherNode() && outputsModel(task.type().spec()))
        && !tasks.contains(task)) {
      for (UpstreamOutput feed : task.getUpstreamOutputs()) {
        collectTasks(run, feed.task(), caseId, tasks);
      }
      tasks.add(task);
    }
  }
}
