package cuspid.engine.run;

import cuspid.engine.plan.PlannedTask;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Work that several processes can share: the cases of a phase, or the variants of a gathering node.
 * The component names are keys of a submission's JSON file.
 *
 * @param steps its nodes; empty for a final stage that only writes the run record
 * @param tasks their variants
 * @param after the indices of the stages that it depends on, transitively
 * @param shares the shards, one for each process: case ids, or task names if it gathers
 */
public record ExecutionStage(
    List<String> steps,
    List<String> tasks,
    boolean gathers,
    List<Integer> after,
    List<List<String>> shares) {

  /**
   * Partitions a run's pending invocations. The last stage has one shard and depends on all others.
   */
  static List<ExecutionStage> partitionPendingWork(RunState run, int maxShardCount) {
    List<ExecutionStage> stages = new ArrayList<>();
    for (int phase = 0; phase < run.getPhaseCount(); phase++) {
      List<TaskState> caseTasks =
          run.getTaskStates(phase, false).stream()
              .filter(taskState -> !taskState.isComplete())
              .toList();
      List<String> caseIds =
          PhaseScheduler.collectCaseIds(caseTasks).stream()
              .filter(id -> caseTasks.stream().anyMatch(taskState -> taskState.isPending(id)))
              .toList();
      if (!caseIds.isEmpty()) {
        stages.add(of(run, caseTasks, partitionRoundRobin(caseIds, maxShardCount), stages));
      }
      List<TaskState> gatherTasks =
          run.getTaskStates(phase, true).stream()
              .filter(taskState -> !taskState.isComplete())
              .toList();
      for (String step :
          gatherTasks.stream().map(taskState -> taskState.getTask().step()).distinct().toList()) {
        List<TaskState> variants =
            gatherTasks.stream()
                .filter(taskState -> taskState.getTask().step().equals(step))
                .toList();
        stages.add(
            of(run, variants, partitionRoundRobin(getTaskNames(variants), maxShardCount), stages));
      }
    }
    if (!stages.isEmpty()
        && (stages.getLast().shares.size() > 1
            || stages.getLast().after.size() < stages.size() - 1)) {
      List<Integer> allIndices = IntStream.range(0, stages.size()).boxed().toList();
      stages.add(new ExecutionStage(List.of(), List.of(), true, allIndices, List.of(List.of())));
    }
    return stages;
  }

  /** Returns a label for messages. */
  public String getLabel() {
    return steps.isEmpty() ? "the record" : gathers ? steps.getFirst() : "the cases";
  }

  private static ExecutionStage of(
      RunState run,
      List<TaskState> taskStates,
      List<List<String>> shares,
      List<ExecutionStage> previousStages) {
    Set<String> requiredNames = new HashSet<>(getTaskNames(taskStates));
    for (PlannedTask task : run.getPlan().tasks().reversed()) {
      if (requiredNames.contains(task.name())) {
        task.getUpstreamOutputs().forEach(feed -> requiredNames.add(feed.task().name()));
      }
    }
    Set<Integer> dependencies = new TreeSet<>();
    for (int stageIndex = 0; stageIndex < previousStages.size(); stageIndex++) {
      if (!Collections.disjoint(requiredNames, previousStages.get(stageIndex).tasks)) {
        dependencies.add(stageIndex);
        dependencies.addAll(previousStages.get(stageIndex).after);
      }
    }
    return new ExecutionStage(
        taskStates.stream().map(taskState -> taskState.getTask().step()).distinct().toList(),
        getTaskNames(taskStates),
        taskStates.getFirst().getTask().isGatherNode(),
        List.copyOf(dependencies),
        shares);
  }

  private static List<String> getTaskNames(List<TaskState> taskStates) {
    return taskStates.stream().map(taskState -> taskState.getTask().name()).toList();
  }

  /** Round-robin, because adjacent cases tend to have similar sizes. */
  private static List<List<String>> partitionRoundRobin(List<String> items, int maxShardCount) {
    int shardCount = Math.min(items.size(), maxShardCount);
    return IntStream.range(0, shardCount)
        .mapToObj(shardIndex ->
            IntStream.iterate(shardIndex, i -> i < items.size(), i -> i + shardCount)
                .mapToObj(items::get)
                .toList())
        .toList();
  }
}
