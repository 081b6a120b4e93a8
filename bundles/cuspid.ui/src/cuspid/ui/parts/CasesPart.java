package cuspid.ui.parts;

import cuspid.engine.run.CaseScores;
import cuspid.engine.run.InvocationStatus;
import cuspid.engine.run.RunResults;
import cuspid.ui.CoalescingExecutor;
import cuspid.ui.Session;
import cuspid.ui.SortableTable;
import cuspid.ui.WidgetFactory;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.TableColumn;

/** A table of the run's cases with each algorithm's score, in ascending order by default. */
public final class CasesPart {
  private final Session session;
  private final Composite toolBar;
  private final Combo metricCombo;
  private final Label caveatLabel;
  private final SortableTable caseTable;
  private final CoalescingExecutor scoreLoader;
  private CaseScores scores = CaseScores.NONE;
  private List<String> algorithms = List.of();

  @Inject
  public CasesPart(Composite parent, Session session) {
    this.session = session;
    toolBar = WidgetFactory.createWrappingRow(WidgetFactory.applyVerticalLayout(parent));
    WidgetFactory.createLabel(toolBar, " Score", WidgetFactory.PLAIN);
    metricCombo = WidgetFactory.createCombo(toolBar, "Metric to display", this::populateTable);
    caveatLabel = WidgetFactory.createLabel(toolBar, "", WidgetFactory.PROBLEM);
    caseTable = new SortableTable(parent);
    caseTable.addRowListener(SWT.Selection, row -> showCase(row.getFirst()));
    scoreLoader = new CoalescingExecutor(parent);
    session.watch(parent, this::updateFromSession);
  }

  private void updateFromSession() {
    RunResults results = session.runs().getResults().orElse(null);
    Set<String> upToDateSteps = session.runs().getUpToDateSteps();
    if (scoreLoader.updateKey(System.identityHashCode(results), upToDateSteps)) {
      scoreLoader.submitTask(
          () ->
              results == null ? CaseScores.NONE : CaseScores.of(results.filterSteps(upToDateSteps)),
          loadedScores -> {
            scores = loadedScores;
            List<String> metrics = List.copyOf(loadedScores.metrics().keySet());
            WidgetFactory.setComboItems(
                metricCombo, metrics, Math.max(0, metrics.indexOf(metricCombo.getText())));
            populateTable();
          },
          session::say);
    }
    caseTable.selectRow(session.caseId());
  }

  private void populateTable() {
    WidgetFactory.setVisible(toolBar, !scores.metrics().isEmpty());
    WidgetFactory.setText(caveatLabel, scores.caveat());
    Map<String, Map<String, Double>> scoresByAlgorithm =
        scores.metrics().getOrDefault(metricCombo.getText(), Map.of());
    algorithms = List.copyOf(scoresByAlgorithm.keySet());
    List<String> headers = new ArrayList<>(List.of("Case"));
    headers.addAll(algorithms);
    headers.add("Status");
    List<List<String>> rows = new ArrayList<>();
    session
        .runs()
        .getResults()
        .ifPresent(results -> {
          for (String caseId : results.getCaseIds()) {
            List<String> row = new ArrayList<>(List.of(caseId));
            scoresByAlgorithm
                .values()
                .forEach(byCase ->
                    row.add(
                        byCase.containsKey(caseId)
                            ? String.format(Locale.ROOT, "%.4f", byCase.get(caseId))
                            : ""));
            row.add(describeCaseStatus(results, caseId));
            rows.add(row);
          }
        });
    if (caseTable.setContent(headers, rows) && !algorithms.isEmpty()) {
      caseTable.sortByColumn(1, true);
    }
    caseTable.selectRow(session.caseId());
  }

  private String describeCaseStatus(RunResults results, String caseId) {
    List<InvocationStatus> statuses =
        results.tasks().stream()
            .flatMap(part -> Stream.ofNullable(part.invocations().get(caseId)))
            .map(RunResults.InvocationRecord::status)
            .toList();
    Optional<String> failure =
        results.failures().stream()
            .filter(status -> status.caseId().equals(caseId))
            .map(status -> "Failed in " + status.node() + ": " + status.failure())
            .findFirst();
    long caseNodeCount =
        results.tasks().stream()
            .filter(part ->
                part.invocations().keySet().stream().anyMatch(key -> !key.isEmpty())
                    && !results.isSource(part))
            .count();
    String notes =
        statuses.stream()
            .flatMap(status -> status.notes().stream())
            .distinct()
            .collect(Collectors.joining("; "));
    boolean finished = results.status().endsWith("done") || statuses.size() > caseNodeCount;
    return failure.orElse(
        finished
            ? "Done" + (notes.isEmpty() ? "" : ": " + notes)
            : session.runs().isRunning() ? "Running" : "Not finished");
  }

  /**
   * Shows a case at the selected node if that has per-case results, and otherwise at the algorithm
   * of the sort column.
   */
  private void showCase(String caseId) {
    session.selectCase(caseId);
    if (session
        .node()
        .filter(graphNode -> !graphNode.isGatherNode() && !graphNode.outputs().isEmpty())
        .isEmpty()) {
      TableColumn sortColumn = caseTable.getTable().getSortColumn();
      int column = sortColumn == null ? 0 : caseTable.getTable().indexOf(sortColumn) - 1;
      Optional<RunResults.TaskRecord> algorithm =
          column >= 0 && column < algorithms.size()
              ? session
                  .runs()
                  .getResults()
                  .flatMap(results -> results.findTask(algorithms.get(column)))
              : Optional.empty();
      algorithm
          .or(() ->
              session
                  .getExpansion()
                  .findResultNode(session.graph())
                  .flatMap(graphNode -> session.partOf(graphNode.name())))
          .ifPresent(session::select);
    }
  }
}
