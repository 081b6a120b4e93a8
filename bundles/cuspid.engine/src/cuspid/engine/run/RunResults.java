package cuspid.engine.run;

import cuspid.api.Output;
import cuspid.api.SourceNode;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.edit.SubgraphExpansion;
import cuspid.engine.plan.PlanSpec;
import cuspid.engine.store.ResultCache;
import cuspid.io.InputFiles;
import cuspid.model.ExperimentFile;
import cuspid.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A run's results so far, according to its record. Reading them executes nothing, writes nothing
 * and takes no lock, so it works for a running as well as a finished run.
 *
 * @param directory the run's output directory
 * @param recipe the experiment as it ran
 * @param failures the failed invocations, and the cases that gathering nodes failed
 * @param cacheFormat the format in which the run stored its values
 */
public record RunResults(
    Path directory,
    PlanSpec recipe,
    String status,
    Instant started,
    double seconds,
    List<TaskRecord> tasks,
    List<InvocationStatus> failures,
    int cacheFormat,
    ExtensionCatalogue catalogue) {
  /** The name of the run record in an output directory. */
  public static final String RECORD_FILE = "run.json";

  /**
   * One variant of a step.
   *
   * @param settings the effective settings, with absolute paths
   * @param upstreamNames the names of the tasks that feed it
   * @param invocations by case id; a gathering node's single invocation has the empty id
   * @param modelHashes the hash of each model's weights, by name
   */
  public record TaskRecord(
      String name,
      String step,
      String use,
      Map<String, Value> settings,
      Set<String> upstreamNames,
      Map<String, InvocationRecord> invocations,
      List<String> notes,
      String codeHash,
      Map<String, String> modelHashes) {
    /** Returns the invocation for a case, or a gathering node's single invocation. */
    public Optional<InvocationRecord> findInvocation(String caseId) {
      return Optional.ofNullable(
          invocations.getOrDefault(caseId, invocations.get(TaskState.ALL_CASES)));
    }
  }

  /**
   * A finished invocation.
   *
   * @param key its cache key
   * @param experiment the YAML that it read, if that differs from the run's
   */
  public record InvocationRecord(
      InvocationStatus status,
      String key,
      InvocationHashes hashes,
      String experiment,
      Map<String, List<double[]>> curves) {
    /** Returns the files that a source read. */
    public List<Path> getInputFiles() {
      return hashes.inputs().keySet().stream().map(Path::of).toList();
    }

    public boolean isFailed() {
      return !status.failure().isEmpty();
    }
  }

  /**
   * The hashes of an invocation's inputs and outputs.
   *
   * @param inputs a source's files, by path
   * @param external everything else that it read from outside the run
   * @param outputs by port name
   * @param files the written files, by path
   */
  public record InvocationHashes(
      Map<String, String> inputs,
      String external,
      Map<String, String> outputs,
      Map<String, String> files) {}

  /** Returns the default output directory of an experiment file. */
  public static Path getDefaultDirectory(Path experiment) {
    return experiment.resolveSibling(InputFiles.getStem(experiment) + "-results");
  }

  public static RunResults read(Path outputDirectory, ExtensionCatalogue catalogue)
      throws IOException {
    return RunRecordReader.readRecord(outputDirectory, true, catalogue);
  }

  /**
   * Returns the runs in the direct children of {@code parentDirectories}, the most recent first.
   */
  public static List<RunResults> findRuns(
      Collection<Path> parentDirectories, ExtensionCatalogue catalogue) {
    return parentDirectories.stream()
        .flatMap(parent -> Stream.ofNullable(parent.toFile().listFiles()))
        .flatMap(Stream::of)
        .flatMap(outputDirectory -> readIfValid(outputDirectory.toPath(), catalogue).stream())
        .sorted(Comparator.comparing(RunResults::started).reversed())
        .toList();
  }

  private static Optional<RunResults> readIfValid(
      Path outputDirectory, ExtensionCatalogue catalogue) {
    try {
      return Files.exists(outputDirectory.resolve(RECORD_FILE))
          ? Optional.of(read(outputDirectory, catalogue))
          : Optional.empty();
    } catch (IOException | CuspidException _) {
      return Optional.empty();
    }
  }

  public String getName() {
    return recipe.name();
  }

  public String getYaml() {
    return recipe.yaml();
  }

  /** Returns whether the run completed, with or without failures. */
  public boolean isFinished() {
    return parseStatus() == RunSummary.RunStatus.DONE
        || parseStatus() == RunSummary.RunStatus.PARTLY_DONE;
  }

  /** Reconstructs the summary that the run returned. */
  public RunSummary toSummary() {
    List<InvocationStatus> statuses = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (TaskRecord task : tasks) {
      failures.stream()
          .filter(failure ->
              failure.node().equals(task.name())
                  && !task.invocations().containsKey(failure.caseId()))
          .forEach(statuses::add);
      task.invocations().values().forEach(invocation -> statuses.add(invocation.status()));
      task.notes().forEach(note -> notes.add(task.name() + ": " + note));
    }
    return new RunSummary(parseStatus(), statuses, notes, seconds);
  }

  private RunSummary.RunStatus parseStatus() {
    return RunSummary.RunStatus.valueOf(status.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  public Optional<TaskRecord> findTask(String taskName) {
    return tasks.stream().filter(task -> task.name().equals(taskName)).findFirst();
  }

  public List<TaskRecord> getTasksOfStep(String step) {
    return tasks.stream().filter(task -> task.step().equals(step)).toList();
  }

  /** Returns a copy with only the tasks of {@code steps}. */
  public RunResults filterSteps(Set<String> steps) {
    List<TaskRecord> selectedTasks =
        tasks.stream().filter(task -> steps.contains(task.step())).toList();
    Set<String> names = selectedTasks.stream().map(TaskRecord::name).collect(Collectors.toSet());
    return new RunResults(
        directory,
        recipe,
        status,
        started,
        seconds,
        selectedTasks,
        failures.stream().filter(failure -> names.contains(failure.node())).toList(),
        cacheFormat,
        catalogue);
  }

  public List<String> getCaseIds() {
    return tasks.stream()
        .flatMap(task -> task.invocations().keySet().stream())
        .filter(id -> !id.isEmpty())
        .distinct()
        .toList();
  }

  /** Returns an empty list if the task's node is no longer installed. */
  public List<Output<?>> getOutputPorts(TaskRecord task) {
    return ExperimentGraph.findType(task.use(), catalogue)
        .map(type -> type.spec().outputs())
        .orElse(List.of());
  }

  public boolean isSource(TaskRecord task) {
    return ExperimentGraph.findType(task.use(), catalogue)
        .filter(type -> type.node() instanceof SourceNode)
        .isPresent();
  }

  /** Returns the source files from which a task's case was read. */
  public List<Path> findSourceFiles(TaskRecord task, String caseId) {
    return task.findInvocation(caseId)
        .map(InvocationRecord::getInputFiles)
        .filter(files -> !files.isEmpty())
        .orElseGet(() ->
            task.upstreamNames().stream()
                .flatMap(upstream -> findTask(upstream).stream())
                .filter(upstream -> upstream.invocations().containsKey(caseId))
                .map(upstream -> findSourceFiles(upstream, caseId))
                .filter(files -> !files.isEmpty())
                .findFirst()
                .orElse(List.of()));
  }

  /** Loads a value, or throws a CuspidException that states why there is none. */
  public Object loadValue(TaskRecord task, String port, String caseId) {
    InvocationRecord invocation =
        task.findInvocation(caseId)
            .orElseThrow(() -> new CuspidException(task.name() + " has no result for this case"));
    if (invocation.isFailed()) {
      throw new CuspidException(invocation.status().failure());
    }
    try {
      if (isSource(task)) {
        return SourceReadContext.readValue(task, port, caseId, catalogue);
      }
      ResultCache cache =
          ResultCache.openReadOnly(directory, cacheFormat, catalogue.getValueTypes());
      var entry =
          cache
              .findEntry(invocation.key())
              .orElseThrow(() ->
                  new CuspidException(
                      "The cache no longer contains this result: run the experiment again"));
      String hash = entry.outputs().get(port);
      if (hash == null) {
        throw new CuspidException(
            InvocationOutcome.describeMissingOutput(entry.metadata().withheldReasons(), port));
      }
      return cache.loadValue(hash);
    } catch (IOException e) {
      throw new CuspidException(ErrorMessages.formatError(e), e);
    }
  }

  /** As {@link #loadValue}, but empty instead of throwing. */
  public Optional<Object> findValue(TaskRecord task, String port, String caseId) {
    try {
      return Optional.of(loadValue(task, port, caseId));
    } catch (CuspidException _) {
      return Optional.empty();
    }
  }

  /**
   * Returns the experiment with its recorded absolute paths, so that it is valid in any directory.
   */
  public String toPortableYaml() {
    ExperimentFile file = ExperimentFile.parseYaml(getName(), getYaml(), directory);
    new SubgraphExpansion(file.getExperiment(), catalogue)
        .assignPaths((step, setting) ->
            getTasksOfStep(step).stream()
                .flatMap(task -> Stream.ofNullable(task.settings().get(setting)))
                .distinct()
                .toList());
    return file.toYaml();
  }
}
