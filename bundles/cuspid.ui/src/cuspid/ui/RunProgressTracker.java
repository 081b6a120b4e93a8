package cuspid.ui;

import cuspid.engine.run.RunEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Receives run events on worker threads, and exposes each node's progress to the UI thread. */
public final class RunProgressTracker implements Consumer<RunEvent> {
  private final Map<String, Set<String>> runningCasesByNode = new HashMap<>();
  private final Map<String, Double> progressByNode = new HashMap<>();
  private final Map<String, Integer> completedCounts = new HashMap<>();
  private final Map<String, Integer> totalCounts = new HashMap<>();
  private final Map<String, Map<String, List<double[]>>> curves = new LinkedHashMap<>();
  private String description = "Starting";
  private double progress;

  @Override
  public synchronized void accept(RunEvent event) {
    switch (event) {
      case RunEvent.CasesCompleted(var nodes, var completedCount, var total) -> {
        nodes.forEach(node -> totalCounts.put(node, total));
        description = completedCount + " of " + total + " done";
        progress = (double) completedCount / total;
      }
      case RunEvent.InvocationStarted(var node, var caseId) -> {
        runningCasesByNode.computeIfAbsent(node, _ -> new HashSet<>()).add(caseId);
        description = caseId.isEmpty() ? node : description;
      }
      case RunEvent.ProgressReported step -> {
        if (step.caseId().isEmpty() && step.totalCount() > 0) {
          progress = (double) step.completedCount() / step.totalCount();
          progressByNode.put(step.node(), progress);
          description = step.node() + ": " + step.activity();
        }
      }
      case RunEvent.PointPlotted(var node, var curve, var x, var y) ->
          curves
              .computeIfAbsent(node, _ -> new LinkedHashMap<>())
              .computeIfAbsent(curve, _ -> new ArrayList<>())
              .add(new double[] {x, y});
      case RunEvent.InvocationFinished(var status, var _) -> {
        runningCasesByNode
            .computeIfAbsent(status.node(), _ -> new HashSet<>())
            .remove(status.caseId());
        int count = completedCounts.merge(status.node(), 1, Integer::sum);
        progressByNode.put(
            status.node(), (double) count / totalCounts.getOrDefault(status.node(), 1));
      }
    }
  }

  public synchronized String getDescription() {
    return description;
  }

  /** Returns the progress, from 0 to 1, of the work named by {@link #getDescription}. */
  public synchronized double getProgress() {
    return progress;
  }

  public synchronized double getNodeProgress(String node) {
    return progressByNode.getOrDefault(node, 0.0);
  }

  public synchronized boolean isNodeRunning(String node) {
    return !runningCasesByNode.getOrDefault(node, Set.of()).isEmpty();
  }

  synchronized int countCompletedInvocations() {
    return completedCounts.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** Returns the nodes that have plotted a curve, in order of their first point. */
  public synchronized List<String> getNodesWithCurves() {
    return List.copyOf(curves.keySet());
  }

  public synchronized Map<String, List<double[]>> getCurves(String node) {
    Map<String, List<double[]>> copy = new LinkedHashMap<>();
    curves
        .getOrDefault(node, Map.of())
        .forEach((name, points) -> copy.put(name, List.copyOf(points)));
    return copy;
  }
}
