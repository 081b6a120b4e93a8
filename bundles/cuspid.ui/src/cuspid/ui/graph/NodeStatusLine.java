package cuspid.ui.graph;

import cuspid.engine.run.InvocationStatus;
import cuspid.engine.run.RunResults;
import cuspid.model.ValidationError;
import cuspid.ui.RunController;
import cuspid.ui.Session;
import cuspid.ui.Theme;
import java.util.List;

/**
 * The status line of a node in the graph.
 *
 * @param progress the completed fraction while the node is running; otherwise NaN
 */
record NodeStatusLine(String text, int rgb, double progress) {
  static NodeStatusLine of(Session session, String step) {
    Theme theme = session.theme();
    RunController runController = session.runs();
    List<ValidationError> errors = session.faultsOf(step);
    if (!errors.isEmpty()) {
      return new NodeStatusLine(errors.getFirst().summary(), theme.error(), Double.NaN);
    }
    List<String> plannedTasks = runController.getPlannedTaskNames(step);
    double progress =
        plannedTasks.stream()
            .mapToDouble(runController.getProgressTracker()::getNodeProgress)
            .average()
            .orElse(1);
    boolean isRunning =
        plannedTasks.stream().anyMatch(runController.getProgressTracker()::isNodeRunning);
    if (progress < 1 || isRunning) {
      return isRunning || progress > 0
          ? new NodeStatusLine("Running, " + (int) (100 * progress) + "%", theme.accent(), progress)
          : new NodeStatusLine("Waiting", theme.muted(), Double.NaN);
    }
    List<RunResults.TaskRecord> parts = runController.getNodeResults(step);
    List<InvocationStatus> statuses =
        parts.stream()
            .filter(part -> part.step().equals(step))
            .flatMap(part -> part.invocations().values().stream())
            .map(RunResults.InvocationRecord::status)
            .toList();
    if (statuses.isEmpty()) {
      return new NodeStatusLine(
          runController.isOutdated(step) ? "Changed" : "Not run", theme.muted(), Double.NaN);
    }
    // A failure in any member of a subgraph counts, but the total is that of its result member.
    long failedCount =
        parts.stream()
            .flatMap(part -> part.invocations().values().stream())
            .filter(call -> call.status().state() == InvocationStatus.InvocationState.FAILED)
            .limit(statuses.size())
            .count();
    long succeededCount = statuses.stream().filter(status -> status.failure().isEmpty()).count();
    if (failedCount > 0) {
      return new NodeStatusLine(
          statuses.size() == 1 ? "Failed" : failedCount + " of " + statuses.size() + " failed",
          theme.error(),
          Double.NaN);
    }
    return succeededCount == 0
        ? new NodeStatusLine("Skipped", theme.muted(), Double.NaN)
        : new NodeStatusLine(
            statuses.size() == 1 ? "Done" : succeededCount + " done", theme.success(), Double.NaN);
  }
}
