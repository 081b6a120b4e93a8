package cuspid.api;

import cuspid.data.Case;
import java.util.List;
import java.util.Optional;

/** The context of a node's invocation on one case. */
public interface CaseContext extends Context {
  Case subject();

  /** Returns the value at a single-valued port. If it failed upstream, the node is not invoked. */
  <T> T get(Input<T> port);

  /**
   * Returns the value at an optional port; empty if it is not wired or the upstream node did not
   * set it.
   */
  <T> Optional<T> find(Input<T> port);

  /**
   * Returns one result for each wire of {@code port}. A multi-valued port includes failed results.
   */
  <T> List<Result<T>> results(Input<T> port);

  /**
   * Returns whether {@code port} has a consumer. A source need not read an output that has none.
   */
  default boolean isOutputRequired(Output<?> port) {
    return true;
  }

  /**
   * Records why {@code port} has no value for this case. The node's other outputs keep their
   * values.
   */
  default void withhold(Output<?> port, String reason) {
    note(reason);
  }
}
