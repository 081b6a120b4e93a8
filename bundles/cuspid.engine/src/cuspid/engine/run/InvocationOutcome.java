package cuspid.engine.run;

import cuspid.engine.plan.PlannedTask;
import cuspid.engine.run.InvocationStatus.InvocationState;
import cuspid.engine.store.CacheEntry;
import cuspid.engine.store.ContentHashes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a run retains of a finished invocation. Its values stay in the cache, so this is small.
 *
 * @param key the cache key; empty if the invocation failed before it was computed
 */
record InvocationOutcome(
    PlannedTask task,
    String caseId,
    String key,
    InvocationState state,
    String failure,
    CacheEntry entry,
    CacheKeyInputs keyInputs) {
  boolean isFailed() {
    return state == InvocationState.FAILED || state == InvocationState.SKIPPED;
  }

  /** Returns the failure for downstream nodes, prefixed with the node in which it originated. */
  String describeCause() {
    return state == InvocationState.FAILED ? task.name() + ": " + failure : failure;
  }

  /**
   * Identifies the result at {@code port} in downstream keys. It includes the value's hash, because
   * a nondeterministic node can return another value for the same key.
   */
  String hashResult(String port) {
    return ContentHashes.of(List.of(key, failure, entry.outputs().getOrDefault(port, "unset")));
  }

  /** Returns the hash of each written file, by its path in the output directory. */
  Map<String, String> getFileHashes() {
    Map<String, String> fileHashes = new TreeMap<>();
    entry.files().forEach((path, hash) -> fileHashes.put(task.outputSubdirectory() + path, hash));
    return fileHashes;
  }

  /** Returns a status for each case that a gathering node failed, then the invocation's own. */
  List<InvocationStatus> toStatuses() {
    List<InvocationStatus> statuses = new ArrayList<>();
    entry
        .metadata()
        .failedCases()
        .forEach((id, reason) ->
            statuses.add(
                new InvocationStatus(
                    task.name(), id, InvocationState.FAILED, reason, 0, List.of(), Set.of())));
    List<String> notes = entry.metadata().notes();
    statuses.add(
        new InvocationStatus(
            task.name(), caseId, state, failure, entry.seconds(), notes, getFileHashes().keySet()));
    return statuses;
  }

  /** Explains why a successful invocation has no value at {@code port}. */
  static String describeMissingOutput(Map<String, String> withheldReasons, String port) {
    return withheldReasons.getOrDefault(port, "it gave no " + port);
  }
}
