package cuspid.api;

import cuspid.data.Case;
import java.io.IOException;

/**
 * A node that processes one case at a time. It runs on the cases of its first input, and an
 * exception fails only that case.
 */
public non-sealed interface CaseNode<S extends Record> extends Node<S> {
  void run(S settings, CaseContext context) throws IOException;

  /** As {@link #fingerprint(Record)}, for dependencies of one case, such as its result file. */
  default String fingerprint(S settings, Case subject) throws IOException {
    return "";
  }
}
