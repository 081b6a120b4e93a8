package cuspid.ui.parts;

import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.run.RunResults;
import cuspid.ui.Session;
import cuspid.ui.SortableTable;
import cuspid.ui.WidgetFactory;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;

/** Lists the experiment's validation errors, and the failures and notes of its run. */
public final class ProblemsPart {
  @Inject
  public ProblemsPart(Composite parent, Session session) {
    var table = new SortableTable(WidgetFactory.applyVerticalLayout(parent));
    Label detailLabel =
        WidgetFactory.createParagraph(
            WidgetFactory.createGrid(parent, 1, 6), "", WidgetFactory.PLAIN);
    table.addRowListener(
        SWT.Selection,
        row -> {
          WidgetFactory.setText(detailLabel, row.getLast());
          session
              .runs()
              .getResults()
              .flatMap(results -> results.findTask(row.get(1)))
              .ifPresentOrElse(
                  session::select,
                  () ->
                      session.select(
                          session
                              .graph()
                              .findNode(row.get(1))
                              .map(ExperimentGraph.GraphNode::name)
                              .stream()
                              .toList()));
          if (!row.get(2).isEmpty()) {
            session.selectCase(row.get(2));
          }
        });
    session.watch(
        parent,
        () -> {
          List<List<String>> rows = createRows(session);
          table.setContent(List.of("Type", "Node", "Case", "Message"), rows);
          if (table.getSelectedRow().isEmpty()) {
            WidgetFactory.setText(
                detailLabel,
                rows.isEmpty()
                    ? "There are no problems."
                    : "Select a row to see the full message.");
          }
        });
  }

  private static List<List<String>> createRows(Session session) {
    List<List<String>> rows = new ArrayList<>();
    session
        .faults()
        .forEach(error ->
            rows.add(
                List.of("Problem", error.step(), "", error.summary() + ". " + error.remedy())));
    session
        .runs()
        .getResults()
        .map(allResults -> allResults.filterSteps(session.runs().getUpToDateSteps()))
        .ifPresent(results -> {
          results
              .failures()
              .forEach(failure ->
                  rows.add(List.of("Failed", failure.node(), failure.caseId(), failure.failure())));
          for (RunResults.TaskRecord part : results.tasks()) {
            part.notes().forEach(note -> rows.add(List.of("Note", part.name(), "", note)));
            part.invocations()
                .forEach((caseId, invocation) ->
                    invocation
                        .status()
                        .notes()
                        .forEach(note -> rows.add(List.of("Note", part.name(), caseId, note))));
          }
        });
    return rows;
  }
}
