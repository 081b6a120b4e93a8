package cuspid.api;

import java.io.IOException;

/**
 * A node that processes all cases together, such as a training or a report. Each output is one
 * value.
 */
public non-sealed interface GatherNode<S extends Record> extends Node<S> {
  void run(S settings, GatherContext context) throws IOException;
}
