package cuspid.engine.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event of a run, published from any of its threads. The case id is empty for a gathering node.
 */
public sealed interface RunEvent {
  /** The number of cases that have passed through {@code nodes}. */
  record CasesCompleted(List<String> nodes, int completedCount, int totalCount)
      implements RunEvent {}

  /** A node is invoked, because its result is not cached. */
  record InvocationStarted(String node, String caseId) implements RunEvent {}

  /** A node reports its progress. */
  record ProgressReported(
      String node, String caseId, long completedCount, long totalCount, String activity)
      implements RunEvent {}

  /** A node adds a point to a curve, such as its loss. */
  record PointPlotted(String node, String curve, double x, double y) implements RunEvent {}

  /** An invocation has finished, with the node's exception if it threw one. */
  record InvocationFinished(InvocationStatus status, @Nullable Throwable error)
      implements RunEvent {}
}
