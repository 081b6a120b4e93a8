package cuspid.engine.run;

import cuspid.api.Input;
import cuspid.api.SourceNode;
import cuspid.api.internal.SharedResources;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.store.OutputDirectory.FileOwner;
import cuspid.io.NamedColumnTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state of one task in a run: its cases, its binding and its invocations' outcomes. */
final class TaskState {
  /** The case id of a gathering node's single invocation. */
  static final String ALL_CASES = "";

  private static final String OWNER_SEPARATOR = " for case ";

  private final PlannedTask task;
  private final Set<String> wiredOutputs;
  private final String experimentId;
  private final Map<Path, Integer> caseCountsByFile = new HashMap<>();
  private final Map<String, Case> cases = new LinkedHashMap<>();
  private final Map<String, SourceNode.Item> sourceItems = new HashMap<>();
  private final Map<String, InvocationOutcome> outcomes = new ConcurrentHashMap<>();
  private final List<String> notes = new CopyOnWriteArrayList<>();
  private final SharedResources sharedResources = new SharedResources();
  private volatile @Nullable TaskBinding binding;

  /** Takes the names of the task's outputs that feed other tasks. */
  TaskState(PlannedTask task, Set<String> wiredOutputs, String experimentId) {
    this.experimentId = experimentId;
    this.task = task;
    this.wiredOutputs = Collections.unmodifiableSet(new TreeSet<>(wiredOutputs));
  }

  PlannedTask getTask() {
    return task;
  }

  boolean isSource() {
    return task.type().node() instanceof SourceNode;
  }

  boolean hasWiredModels() {
    return task.settings().size() < task.type().settings().size();
  }

  /** Returns the sorted names of the outputs that feed other tasks. */
  Set<String> getWiredOutputs() {
    return wiredOutputs;
  }

  /** Returns the cases by id, in source order. */
  Map<String, Case> getCases() {
    return Collections.unmodifiableMap(cases);
  }

  /** Registers the items that a source listed, and its notes from listing them. */
  void setSourceItems(List<SourceNode.Item> items, List<String> listingNotes) {
    Map<String, String> patientsByKey = new HashMap<>();
    for (SourceNode.Item item : items) {
      String id = item.subject().id();
      if (id.isEmpty() || sourceItems.put(id, item) != null) {
        throw new CuspidException("Case id '" + id + "' is empty or not unique");
      }
      // As in tables, 007 and 7 are one patient. The first spelling is canonical.
      String patient = item.subject().patient();
      cases.put(
          id,
          patient == null
              ? item.subject()
              : item.subject()
                  .withPatient(
                      patientsByKey.computeIfAbsent(
                          item.subject().dataSet() + "/" + NamedColumnTable.normalizeKey(patient),
                          _ -> patient)));
      item.files().forEach(file -> caseCountsByFile.merge(file, 1, Integer::sum));
    }
    if (sourceItems.isEmpty()) {
      throw new CuspidException("The source found no cases");
    }
    notes.addAll(listingNotes);
  }

  SourceNode.Item getSourceItem(String caseId) {
    return Objects.requireNonNull(sourceItems.get(caseId));
  }

  /** Returns whether only one of a source's cases has {@code file}. */
  boolean isExclusiveFile(Path file) {
    return caseCountsByFile.getOrDefault(file, 0) == 1;
  }

  /** Returns the absolute paths of a source's case files and of their ancestor directories. */
  Set<Path> collectCasePaths() {
    Set<Path> paths = new HashSet<>();
    for (SourceNode.Item item : sourceItems.values()) {
      for (Path file : item.files()) {
        Path path = file.toAbsolutePath().normalize();
        while (path != null && paths.add(path)) {
          path = path.getParent();
        }
      }
    }
    return paths;
  }

  /** Copies the cases of the first input port that has any. */
  void inheritCases(RunState run) {
    for (Input<?> port : task.type().inputs()) {
      if (cases.isEmpty()) {
        task.getUpstreamOutputs(port.name()).stream()
            .filter(feed -> !feed.task().isGatherNode())
            .forEach(feed -> run.getTaskState(feed.task()).cases.forEach(cases::putIfAbsent));
      }
    }
  }

  /** Returns the outcome for a case. A gathering node's single outcome applies to every case. */
  Optional<InvocationOutcome> findOutcome(String caseId) {
    return Optional.ofNullable(outcomes.get(task.isGatherNode() ? ALL_CASES : caseId));
  }

  void addOutcome(InvocationOutcome outcome) {
    outcomes.put(outcome.caseId(), outcome);
  }

  /** Returns the outcomes so far, in case order. */
  List<InvocationOutcome> getOutcomes() {
    Stream<String> caseIds = task.isGatherNode() ? Stream.of(ALL_CASES) : cases.keySet().stream();
    return caseIds.flatMap(id -> findOutcome(id).stream()).toList();
  }

  boolean isPending(String caseId) {
    return (task.isGatherNode() || cases.containsKey(caseId)) && findOutcome(caseId).isEmpty();
  }

  boolean isComplete() {
    return outcomes.size() == (task.isGatherNode() ? 1 : cases.size());
  }

  /** Returns the notes that belong to no invocation. */
  List<String> getNotes() {
    return List.copyOf(notes);
  }

  void addNote(String note) {
    notes.add(note);
  }

  /** Returns the names of the file owners of all its invocations. */
  Stream<String> streamFileOwnerNames() {
    return (task.isGatherNode() ? Stream.of(ALL_CASES) : cases.keySet().stream())
        .map(caseId -> createFileOwner(caseId, "").name());
  }

  /** Returns whether {@code ownerName} is that of this task for any case. */
  boolean matchesFileOwner(String ownerName) {
    return ownerName.startsWith(task.name() + OWNER_SEPARATOR);
  }

  FileOwner createFileOwner(String caseId, String key) {
    // The output manifest stores this name, so its format must not change.
    String name = caseId.isEmpty() ? task.name() : task.name() + OWNER_SEPARATOR + caseId;
    return new FileOwner(name, key, task.outputSubdirectory(), task.type().getId(), experimentId);
  }

  /** Creates the binding once. If that throws, each invocation retries and fails separately. */
  synchronized TaskBinding getOrCreateBinding(Function<UpstreamOutput, Model> modelLoader)
      throws IOException {
    TaskBinding current = binding;
    if (current == null) {
      current = TaskBinding.create(this, modelLoader);
      binding = current;
    }
    return current;
  }

  List<Model> getModels() {
    TaskBinding current = binding;
    return current == null ? TaskBinding.findModels(task.settings()) : current.models();
  }

  SharedResources getSharedResources() {
    return sharedResources;
  }

  /** A failure to close becomes a note, and does not invalidate the results. */
  void closeSharedResources() {
    notes.addAll(sharedResources.closeAll());
  }
}
