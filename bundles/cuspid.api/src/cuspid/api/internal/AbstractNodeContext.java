package cuspid.api.internal;

import cuspid.api.CaseContext;
import cuspid.api.GatherContext;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Progress;
import cuspid.api.Result;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Collects the outputs, notes and failures of one node invocation. Subclasses provide the cases,
 * the input results and the file system. Thread-safe.
 */
public abstract class AbstractNodeContext implements CaseContext, GatherContext {
  private final String name;
  private final NodeSpec<?> spec;
  private final SharedResources sharedResources;
  private final Map<String, Object> outputs = new HashMap<>();
  private final Map<String, String> withheldReasons = new LinkedHashMap<>();
  private final Map<String, String> failedCases = new TreeMap<>();
  private final Set<String> notes = new LinkedHashSet<>();

  protected AbstractNodeContext(String name, NodeSpec<?> spec, SharedResources sharedResources) {
    this.name = name;
    this.spec = spec;
    this.sharedResources = sharedResources;
  }

  /** Returns the output values by port name. */
  public final synchronized Map<String, Object> getOutputs() {
    return Map.copyOf(outputs);
  }

  /** Returns the reason for each withheld output, by port name. */
  public final synchronized Map<String, String> getWithheldReasons() {
    return new LinkedHashMap<>(withheldReasons);
  }

  /** Returns the reason for each case that a gathering node failed, by case id. */
  public final synchronized Map<String, String> getFailedCases() {
    return new TreeMap<>(failedCases);
  }

  /** Returns the distinct notes in insertion order. */
  public final synchronized List<String> getNotes() {
    return List.copyOf(notes);
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public Progress progress() {
    return Progress.NONE;
  }

  @Override
  public final synchronized <T> void put(Output<T> port, T value) {
    if (!spec.outputs().contains(port)) {
      reportContractViolation(
          "Node '%s' declares no output port '%s' of type %s"
              .formatted(spec.id(), port.name(), port.type().getSimpleName()));
    }
    outputs.put(port.name(), Objects.requireNonNull(value, port.name()));
  }

  @Override
  public final synchronized void withhold(Output<?> port, String reason) {
    outputs.remove(port.name());
    withheldReasons.put(port.name(), reason);
  }

  @Override
  public final synchronized void note(String text) {
    notes.add(text);
  }

  /** Ignores a case that failed upstream, so that each failure is reported once. */
  @Override
  public final synchronized void fail(Case subject, String reason) {
    if (!hasFailedUpstream(subject)) {
      failedCases.putIfAbsent(subject.id(), reason);
    }
  }

  @Override
  public final <T> T get(Input<T> port) {
    Optional<T> value = find(port);
    if (value.isEmpty()) {
      reportContractViolation(
          "Input port '%s' has no value for case '%s'".formatted(port.name(), subject().id()));
    }
    return value.orElseThrow();
  }

  @Override
  public final <T> Optional<T> find(Input<T> port) {
    return runUntimed(() ->
        results(port).stream()
            .findFirst()
            .filter(result -> result.failure().isEmpty())
            .map(Result::value));
  }

  @Override
  public final <T> T shared(Class<T> type, Supplier<T> factory) {
    return runUntimed(() -> sharedResources.getOrCreate(type, factory));
  }

  @Override
  public final <T> T shared(Object key, Class<T> type, Supplier<T> factory) {
    return runUntimed(() -> sharedResources.getOrCreate(key, type, factory));
  }

  protected abstract boolean hasFailedUpstream(Case subject);

  /** Throws because the node used a port in a way that its spec does not allow. */
  protected void reportContractViolation(String message) {
    throw new CuspidException(message);
  }

  /** Runs an operation whose duration is excluded from the node's measured time. */
  protected <T> T runUntimed(Supplier<T> operation) {
    return operation.get();
  }
}
