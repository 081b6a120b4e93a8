package cuspid.engine.run;

import cuspid.engine.run.InvocationStatus.InvocationState;
import java.util.List;
import java.util.function.Predicate;

/**
 * The outcome of a run.
 *
 * @param statuses by task, and then in case order
 * @param notes the notes that belong to no invocation, each prefixed with its node's name
 */
public record RunSummary(
    RunStatus status, List<InvocationStatus> statuses, List<String> notes, double seconds) {
  /** The status of a run, as {@code run.json} names it. */
  public enum RunStatus {
    /** In a record, this means that the run is in progress or was killed. */
    RUNNING,
    DONE,
    /** At least one invocation failed, and all others completed. */
    PARTLY_DONE,
    CANCELLED,
    /** The run could not continue, or its results would have been invalid. */
    STOPPED
  }

  /** Such as "5 of 6 cases done (2 from the cache), 1 failed". */
  public String formatSummary() {
    long caseCount = countCases(_ -> true);
    long failedCount =
        countCases(status ->
            status.state() == InvocationState.FAILED || status.state() == InvocationState.SKIPPED);
    long cachedCount = caseCount - countCases(status -> status.state() != InvocationState.CACHED);
    var line =
        new StringBuilder(
            caseCount
                - failedCount
                + " of "
                + caseCount
                + (caseCount == 1 ? " case" : " cases")
                + " done");
    line.append(cachedCount > 0 ? " (" + cachedCount + " from the cache)" : "");
    line.append(failedCount > 0 ? ", " + failedCount + " failed" : "");
    for (InvocationStatus failure : getFailures()) {
      line.append(failure.caseId().isEmpty() ? ", " + failure.node() + " failed" : "");
    }
    return line.toString();
  }

  private long countCases(Predicate<InvocationStatus> filter) {
    return statuses.stream()
        .filter(filter)
        .map(InvocationStatus::caseId)
        .filter(id -> !id.isEmpty())
        .distinct()
        .count();
  }

  /** Returns the failed invocations, without those that were skipped because of them. */
  public List<InvocationStatus> getFailures() {
    return statuses.stream().filter(status -> status.state() == InvocationState.FAILED).toList();
  }
}
