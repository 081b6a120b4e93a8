package cuspid.api;

import java.io.IOException;
import java.util.List;

/**
 * A step of an experiment. The engine creates one instance and calls it from several threads, so a
 * node must be stateless.
 *
 * @param <S> its settings: a record whose components are annotated with {@link Setting}
 */
public sealed interface Node<S extends Record> permits SourceNode, CaseNode, GatherNode {
  /** Must be fast: the engine calls it while it validates an experiment. */
  NodeSpec<S> spec();

  /**
   * Returns the problems of {@code settings} beyond their types and ranges. Called before the run
   * starts.
   */
  default List<Problem> check(S settings) {
    return List.of();
  }

  /**
   * Identifies any other dependency of the results, such as an external tool. The cache key already
   * covers the node's code, inputs, settings, and the models, files and directories that these
   * name.
   */
  default String fingerprint(S settings) throws IOException {
    return "";
  }
}
