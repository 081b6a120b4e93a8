package cuspid.engine.run;

import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.store.ContentHashes;
import cuspid.engine.store.OutputDirectory;
import cuspid.engine.store.PathRedactor;
import cuspid.engine.store.ResultCache;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The state that all threads of one run share. */
final class RunState {
  private final ExecutionPlan plan;
  private final OutputDirectory outputDirectory;
  private final Consumer<RunEvent> listener;
  private final WorkerPool workerPool;
  private final Instant startTime;
  private final RecordedRunMetadata recordedRun;
  private final Map<PlannedTask, TaskState> taskStates = new LinkedHashMap<>();
  private final Set<String> nodeTypes;
  private final String shareableYaml;
  private final Map<String, String> shareableCardYaml = new ConcurrentHashMap<>();
  private volatile PathRedactor redactor = PathRedactor.NONE;

  RunState(
      ExecutionPlan plan,
      OutputDirectory outputDirectory,
      Consumer<RunEvent> listener,
      WorkerPool workerPool,
      Instant startTime)
      throws IOException {
    this.plan = plan;
    this.outputDirectory = outputDirectory;
    this.listener = listener;
    this.workerPool = workerPool;
    this.startTime = startTime;
    shareableYaml = ShareableYaml.redactPaths(plan.getYaml(), plan.catalogue());
    recordedRun = RecordedRunMetadata.of(plan, shareableYaml);
    Map<PlannedTask, Set<String>> wiredOutputs =
        plan.tasks().stream()
            .flatMap(task -> task.getUpstreamOutputs().stream())
            .collect(
                Collectors.groupingBy(
                    UpstreamOutput::task,
                    Collectors.mapping(feed -> feed.output().name(), Collectors.toSet())));
    nodeTypes =
        plan.tasks().stream()
            .map(task -> task.type().getId())
            .collect(Collectors.toCollection(TreeSet::new));
    String experimentId = ContentHashes.of(List.copyOf(nodeTypes)).substring(0, 12);
    for (PlannedTask task : plan.tasks()) {
      taskStates.put(
          task, new TaskState(task, wiredOutputs.getOrDefault(task, Set.of()), experimentId));
    }
  }

  /** Returns the experiment's YAML without its paths. */
  String getShareableYaml() {
    return shareableYaml;
  }

  /** Removes the paths from a user's model card, which an earlier version may have written. */
  Model redactModel(Model model) {
    ModelCard card = model.card();
    if (card.experiment().isBlank() || plan.catalogue().getModels().isBundled(model.name())) {
      return model;
    }
    String yaml =
        shareableCardYaml.computeIfAbsent(
            card.experiment(), text -> ShareableYaml.redactIfValid(text, plan.catalogue()));
    return new Model(model.name(), card.withExperiment(yaml), model.weights());
  }

  /** Returns the redactor for the inputs that {@link #registerInputs} last found. */
  PathRedactor getRedactor() {
    return redactor;
  }

  /** Tells the output directory which paths the settings and the listed cases have. */
  void registerInputs(boolean redactOutputs) {
    RunInputs inputs = RunInputs.of(this);
    redactor = inputs.createRedactor(outputDirectory.getRoot());
    outputDirectory.setInputs(inputs.readPaths(), redactOutputs ? redactor : PathRedactor.NONE);
  }

  /** Returns whether an earlier run of these node types wrote {@code file}. */
  boolean isOwnOutput(Path file) {
    return outputDirectory.isOutputOf(file, nodeTypes);
  }

  /**
   * Archives the results of cases and nodes that this run lacks. A run that is restricted to some
   * nodes leaves the results of the others.
   */
  void archiveStaleFiles() throws IOException {
    List<TaskState> states = getTaskStates();
    Set<String> owners =
        Stream.concat(
                Stream.of(RunRecordWriter.FILE_OWNER.name()),
                states.stream().flatMap(TaskState::streamFileOwnerNames))
            .collect(Collectors.toSet());
    int fileCount =
        outputDirectory.archiveStaleFiles(
            owners,
            owner ->
                plan.spec().to().isEmpty()
                    || states.stream().anyMatch(state -> state.matchesFileOwner(owner)));
    if (fileCount > 0 && !states.isEmpty()) {
      states
          .getFirst()
          .addNote(
              "%d result %s of other cases or nodes moved to %s/outdated"
                  .formatted(
                      fileCount,
                      fileCount == 1 ? "file" : "files",
                      OutputDirectory.INTERNAL_DIRECTORY));
    }
  }

  ExecutionPlan getPlan() {
    return plan;
  }

  OutputDirectory getOutputDirectory() {
    return outputDirectory;
  }

  WorkerPool getWorkerPool() {
    return workerPool;
  }

  Instant getStartTime() {
    return startTime;
  }

  RecordedRunMetadata getRecordedRun() {
    return recordedRun;
  }

  ResultCache openCache() {
    return new ResultCache(outputDirectory, plan.catalogue().getValueTypes());
  }

  void publishEvent(RunEvent event) {
    listener.accept(event);
  }

  TaskState getTaskState(PlannedTask task) {
    return Objects.requireNonNull(taskStates.get(task));
  }

  /** Returns the states in topological order. */
  List<TaskState> getTaskStates() {
    return List.copyOf(taskStates.values());
  }

  List<TaskState> getTaskStates(int phase, boolean gathering) {
    return taskStates.values().stream()
        .filter(state ->
            state.getTask().phase() == phase && state.getTask().isGatherNode() == gathering)
        .toList();
  }

  int getPhaseCount() {
    return plan.tasks().stream().mapToInt(PlannedTask::phase).max().orElse(0) + 1;
  }

  /** Returns the outcomes so far, by task and then in case order. */
  List<InvocationOutcome> getOutcomes() {
    return taskStates.values().stream().flatMap(state -> state.getOutcomes().stream()).toList();
  }

  void checkCancelled() {
    if (workerPool.isCancelled()) {
      throw new CancellationException("The run was cancelled");
    }
  }
}
