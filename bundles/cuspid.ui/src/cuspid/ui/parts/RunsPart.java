package cuspid.ui.parts;

import cuspid.engine.run.RunResults;
import cuspid.ui.CoalescingExecutor;
import cuspid.ui.Session;
import cuspid.ui.SortableTable;
import cuspid.ui.WidgetFactory;
import cuspid.ui.app.DocumentManager;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Listener;

/**
 * Lists previous runs from the workbench or the command line: those next to the experiment or a
 * recent file, or in the working directory.
 */
public final class RunsPart {
  private static final DateTimeFormatter TIMESTAMP_FORMAT =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.systemDefault());

  @Inject
  public RunsPart(Composite parent, DocumentManager documentManager) {
    Session session = documentManager.getSession();
    var table = new SortableTable(WidgetFactory.applyVerticalLayout(parent));
    Consumer<List<String>> openRun =
        row -> documentManager.openPaths(List.of(Path.of(row.getLast())));
    table.addRowListener(SWT.DefaultSelection, openRun);
    Composite buttons = WidgetFactory.createWrappingRow(parent);
    WidgetFactory.createButton(
        buttons, SWT.PUSH, "Open", () -> table.getSelectedRow().ifPresent(openRun));
    WidgetFactory.createButton(buttons, SWT.PUSH, "Open another…", documentManager::chooseRun);
    var searchExecutor = new CoalescingExecutor(parent);
    Runnable refreshList =
        () -> {
          Set<Path> searchDirectories =
              new HashSet<>(
                  List.of(Path.of("").toAbsolutePath(), session.document().getDirectory()));
          documentManager
              .getPreferences()
              .getRecentPaths()
              .forEach(path -> searchDirectories.add(path.resolveSibling("")));
          searchExecutor.submitTask(
              () ->
                  RunResults.findRuns(searchDirectories, session.catalogue()).stream()
                      .map(RunsPart::toRow)
                      .toList(),
              rows ->
                  table.setContent(
                      List.of("Started", "Experiment", "Status", "Cases", "Directory"), rows),
              session::say);
        };
    session.watch(
        parent,
        () -> {
          if (searchExecutor.updateKey(session.document(), session.runs().isRunning())) {
            refreshList.run();
          }
        });
    // Refresh on activation, since a run may have been started from a terminal.
    Listener activationListener = _ -> refreshList.run();
    session.shell().addListener(SWT.Activate, activationListener);
    parent.addListener(
        SWT.Dispose, _ -> session.shell().removeListener(SWT.Activate, activationListener));
  }

  private static List<String> toRow(RunResults run) {
    return List.of(
        TIMESTAMP_FORMAT.format(run.started()),
        run.getName(),
        run.status().replace('-', ' '),
        Integer.toString(run.getCaseIds().size()),
        run.directory().toString());
  }
}
