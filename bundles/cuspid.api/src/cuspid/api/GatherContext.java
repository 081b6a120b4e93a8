package cuspid.api;

import cuspid.data.Case;
import java.util.List;

/** The context of a node's invocation on all cases. */
public interface GatherContext extends Context {
  /** Returns the cases on all wires of the first input that has cases, including failed ones. */
  List<Case> cases();

  /** Returns the cases behind all inputs, including those behind other gathering nodes. */
  default List<Case> getUpstreamCases() {
    return cases();
  }

  /** Returns one result for each wire of {@code port}, for one case. Thread-safe. */
  <T> List<Result<T>> results(Input<T> port, Case subject);

  /** Returns one result for each wire of {@code port} that comes from another gathering node. */
  <T> List<Result<T>> results(Input<T> port);

  /**
   * Reports that this node could not use a case that did not fail upstream. The node continues, and
   * the run counts the case as failed.
   */
  default void fail(Case subject, String reason) {
    note(subject.id() + ": " + reason);
  }

  /** Returns the experiment as YAML, with command-line overrides applied and paths unresolved. */
  String experiment();
}
