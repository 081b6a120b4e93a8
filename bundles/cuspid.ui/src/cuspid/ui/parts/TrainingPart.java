package cuspid.ui.parts;

import cuspid.data.Chart;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.run.RunResults;
import cuspid.ui.ChartCanvas;
import cuspid.ui.RunProgressTracker;
import cuspid.ui.Session;
import cuspid.ui.WidgetFactory;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;

/** Live training curves of the selected node, or of the most recently trained node. */
public final class TrainingPart {
  private final Session session;
  private final Label messageLabel;
  private final Composite chartRow;
  private final List<ChartCanvas> charts = new ArrayList<>();
  private List<Object> drawnKey = List.of();

  @Inject
  public TrainingPart(Composite parent, Session session) {
    this.session = session;
    messageLabel =
        WidgetFactory.createParagraph(
            WidgetFactory.createGrid(WidgetFactory.applyVerticalLayout(parent), 1, 6),
            "",
            WidgetFactory.MUTED);
    chartRow = WidgetFactory.fillBothAxes(new Composite(parent, SWT.NONE));
    session.watch(parent, this::updateFromSession);
  }

  private void updateFromSession() {
    Map<String, Map<String, List<double[]>>> curvesByNode = new LinkedHashMap<>();
    session.graph().nodes().stream()
        .filter(ExperimentGraph.GraphNode::isGatherNode)
        .flatMap(graphNode -> session.runs().getNodeResults(graphNode.name()).stream())
        .forEach(part ->
            part.findInvocation("")
                .filter(invocation -> !invocation.curves().isEmpty())
                .ifPresent(invocation -> curvesByNode.put(part.name(), invocation.curves())));
    RunProgressTracker progressTracker = session.runs().getProgressTracker();
    progressTracker
        .getNodesWithCurves()
        .forEach(node -> curvesByNode.putIfAbsent(node, progressTracker.getCurves(node)));
    String node =
        session
            .node()
            .map(graphNode ->
                session
                    .partOf(graphNode.name())
                    .map(RunResults.TaskRecord::name)
                    .orElse(graphNode.name()))
            .filter(curvesByNode::containsKey)
            .orElse(curvesByNode.isEmpty() ? "" : List.copyOf(curvesByNode.keySet()).getLast());
    Map<String, List<double[]>> curves = curvesByNode.getOrDefault(node, Map.of());
    WidgetFactory.setText(
        messageLabel,
        node.isEmpty() ? "Training curves appear here while a node is training." : node);
    List<Object> requiredKey =
        List.of(progressTracker, node, curves.values().stream().map(List::size).toList());
    if (!requiredKey.equals(drawnKey)) {
      drawnKey = requiredKey;
      drawCurves(curves);
    }
  }

  /** Each curve has its own chart, since losses and metrics have different scales. */
  private void drawCurves(Map<String, List<double[]>> curves) {
    if (charts.size() != curves.size()) {
      WidgetFactory.disposeChildren(chartRow);
      charts.clear();
      GridLayoutFactory.fillDefaults()
          .numColumns(Math.max(1, curves.size()))
          .equalWidth(true)
          .spacing(0, 0)
          .applyTo(chartRow);
      curves.forEach((_, _) -> charts.add(new ChartCanvas(chartRow)));
      chartRow.layout();
    }
    Iterator<ChartCanvas> chartIterator = charts.iterator();
    curves.forEach((name, points) -> {
      var series =
          new Chart.Points(
              name,
              points.size() > 1 ? Chart.Mark.LINE : Chart.Mark.DOTS,
              extractColumn(points, 0),
              extractColumn(points, 1));
      chartIterator
          .next()
          .setChart(
              new Chart.Xy("", Chart.Axis.of("epoch"), Chart.Axis.of(name), List.of(series)), "");
    });
  }

  private static double[] extractColumn(List<double[]> points, int index) {
    return points.stream().mapToDouble(point -> point[index]).toArray();
  }
}
