package cuspid.engine.run;

import java.util.List;
import java.util.Set;

/**
 * The status of one finished invocation of a node.
 *
 * @param caseId empty for a gathering node
 * @param failure the cause; empty if it succeeded
 * @param seconds the duration when it was computed
 * @param files the written files, by path in the output directory
 */
public record InvocationStatus(
    String node,
    String caseId,
    InvocationState state,
    String failure,
    double seconds,
    List<String> notes,
    Set<String> files) {

  /** The terminal states of an invocation. */
  public enum InvocationState {
    COMPUTED,
    CACHED,
    FAILED,
    /** Not invoked, because an upstream node failed. */
    SKIPPED
  }
}
