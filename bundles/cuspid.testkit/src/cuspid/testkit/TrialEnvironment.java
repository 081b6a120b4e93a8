package cuspid.testkit;

import cuspid.api.Input;
import cuspid.api.Input.Arity;
import cuspid.api.NodeSpec;
import cuspid.api.Result;
import cuspid.api.internal.SharedResources;
import cuspid.data.Case;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The inputs, output directory and shared resources of a {@link Trial}. */
final class TrialEnvironment implements AutoCloseable {
  /** The case id is empty for a wire that does not depend on the case. */
  private record PortKey(Input<?> port, String caseId) {}

  private final NodeSpec<?> spec;
  private final SharedResources sharedResources = new SharedResources();
  private final Map<String, Case> cases = new LinkedHashMap<>();
  private final Map<PortKey, List<Result<?>>> results = new HashMap<>();
  private @Nullable Path outputDirectory;

  TrialEnvironment(NodeSpec<?> spec) {
    this.spec = spec;
  }

  NodeSpec<?> getSpec() {
    return spec;
  }

  SharedResources getSharedResources() {
    return sharedResources;
  }

  List<Case> getCases() {
    return List.copyOf(cases.values());
  }

  /** Calls {@code factory} with the wire's default name: the port's name and a 1-based index. */
  <T> void addResult(Input<T> port, @Nullable Case subject, Function<String, Result<T>> factory) {
    requireDeclared(port);
    if (subject != null) {
      cases.putIfAbsent(subject.id(), subject);
    }
    List<Result<?>> wires =
        results.computeIfAbsent(
            new PortKey(port, subject == null ? "" : subject.id()), _ -> new ArrayList<>());
    wires.add(factory.apply(port.name() + (wires.size() + 1)));
  }

  /** Returns the results that do not depend on the case. */
  <T> List<Result<T>> getResults(Input<T> port) {
    return getAddedResults(port, "");
  }

  /**
   * Returns one result for each wire. As in a run, a wire that lacks the case gives an absent one.
   */
  <T> List<Result<T>> getResults(Input<T> port, Case subject) {
    List<Result<T>> wires = new ArrayList<>(getAddedResults(port, subject.id()));
    for (String caseId : cases.keySet()) {
      List<Result<T>> otherWires = getAddedResults(port, caseId);
      while (wires.size() < otherWires.size()) {
        wires.add(TrialResult.ofAbsentCase(otherWires.get(wires.size()).name(), subject.id()));
      }
    }
    wires.addAll(getResults(port));
    return wires;
  }

  void checkWireCounts() {
    for (Input<?> port : spec.inputs()) {
      int wireCount =
          (cases.isEmpty() ? getResults(port) : getResults(port, getCases().getFirst())).size();
      boolean required = port.arity() == Arity.ONE || port.arity() == Arity.MANY;
      boolean singleValued = port.arity() == Arity.ONE || port.arity() == Arity.OPTIONAL;
      if (required && wireCount == 0 || singleValued && wireCount > 1) {
        throw new AssertionError(port.name() + " cannot take " + wireCount + " values");
      }
    }
  }

  void setOutputDirectory(Path directory) {
    outputDirectory = directory;
  }

  Path getOutputDirectory() {
    if (outputDirectory == null) {
      throw new AssertionError("The node writes files: set an output directory with Trial.in");
    }
    return outputDirectory;
  }

  @Override
  public void close() {
    List<String> errors = sharedResources.closeAll();
    if (!errors.isEmpty()) {
      throw new AssertionError(String.join("; ", errors));
    }
  }

  @SuppressWarnings("unchecked") // addResult accepts only results of the port's type.
  private <T> List<Result<T>> getAddedResults(Input<T> port, String caseId) {
    requireDeclared(port);
    return results.getOrDefault(new PortKey(port, caseId), List.of()).stream()
        .map(result -> (Result<T>) result)
        .toList();
  }

  private void requireDeclared(Input<?> port) {
    if (!spec.inputs().contains(port)) {
      throw new AssertionError(
          "Node '%s' declares no input port '%s'".formatted(spec.id(), port.name()));
    }
  }
}
