package cuspid.engine.run;

import cuspid.api.SourceNode;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.store.Checksums;
import cuspid.engine.store.ResultCache;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Loads upstream values for one {@link CaseExecutor}: from memory if they are recent, and otherwise
 * from the cache or the source's files.
 *
 * <p>A node may edit its inputs in place. A value in memory is therefore used only while its
 * checksum matches, so that no other node sees the edit.
 */
final class CaseValueLoader implements PortValueLoader {
  private static final int MAX_RETAINED_INVOCATIONS = 8;

  private record RetainedValue(Object value, long checksum) {}

  /** An invocation's values by port name, and the thread that produced them. */
  private record RetainedOutputs(Map<String, RetainedValue> values, String caseId, Thread thread) {}

  private final RunState run;
  private final ResultCache cache;
  private final int threadCount;

  /** A least-recently-used map by cache key. */
  private final Map<String, RetainedOutputs> retainedOutputs =
      Collections.synchronizedMap(
          new LinkedHashMap<>(2 * MAX_RETAINED_INVOCATIONS, 1, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<String, RetainedOutputs> eldest) {
              return size() > MAX_RETAINED_INVOCATIONS;
            }
          });

  CaseValueLoader(RunState run, ResultCache cache, int threadCount) {
    this.run = run;
    this.cache = cache;
    this.threadCount = threadCount;
  }

  /** Keeps {@code outputs} in memory, except those that have no checksum. */
  void retainOutputs(InvocationOutcome outcome, Map<String, Object> outputs) throws IOException {
    Map<String, RetainedValue> values = new HashMap<>();
    for (String port : run.getTaskState(outcome.task()).getWiredOutputs()) {
      Object value = outputs.get(port);
      if (value != null) {
        computeChecksum(value)
            .ifPresent(checksum -> values.put(port, new RetainedValue(value, checksum)));
      }
    }
    retainedOutputs.put(
        outcome.key(), new RetainedOutputs(values, outcome.caseId(), Thread.currentThread()));
  }

  @Override
  public Object loadValue(InvocationOutcome outcome, UpstreamOutput feed) throws IOException {
    String port = feed.output().name();
    RetainedOutputs outputs = retainedOutputs.get(outcome.key());
    RetainedValue retained = outputs == null ? null : outputs.values().get(port);
    if (retained != null
        && computeChecksum(retained.value()).equals(Optional.of(retained.checksum()))) {
      return retained.value();
    }
    TaskState state = run.getTaskState(outcome.task());
    return state.isSource()
        ? Objects.requireNonNull(readSource(state, outcome).get(port))
        : cache.loadValue(Objects.requireNonNull(outcome.entry().outputs().get(port)));
  }

  private Optional<Long> computeChecksum(Object value) throws IOException {
    return Checksums.ofValue(value, run.getPlan().catalogue().getValueTypes());
  }

  private Map<String, Object> readSource(TaskState source, InvocationOutcome outcome)
      throws IOException {
    // A CBCT volume takes 500 MB, so each thread of a gathering node retains one case at a time.
    retainedOutputs
        .values()
        .removeIf(outputs ->
            !outputs.caseId().equals(outcome.caseId())
                && (outputs.thread() == Thread.currentThread() || !outputs.thread().isAlive()));
    SourceNode.Item item = source.getSourceItem(outcome.caseId());
    var invocation = new NodeInvocation(run, source, outcome.caseId(), threadCount, this);
    invocation.setKey(outcome.key(), outcome.keyInputs());
    item.reader().read(invocation);
    CacheKeys.requireUnchangedFiles(item, outcome.keyInputs());
    retainOutputs(outcome, invocation.getOutputs());
    return invocation.getOutputs();
  }
}
