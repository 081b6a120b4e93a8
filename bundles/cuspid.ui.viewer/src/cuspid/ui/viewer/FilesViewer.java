package cuspid.ui.viewer;

import cuspid.io.InputFiles;
import cuspid.ui.Session;
import cuspid.ui.SortableTable;
import cuspid.ui.Viewer;
import cuspid.ui.WidgetFactory;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.swt.SWT;
import org.eclipse.swt.program.Program;
import org.eclipse.swt.widgets.Composite;

/** Lists the files that a node wrote, and opens them in the system's default applications. */
public final class FilesViewer implements Viewer {
  private final SortableTable fileTable;
  private Path outputDirectory = Path.of("");

  @Inject
  public FilesViewer(Composite parent, Session session) {
    Composite toolBar = WidgetFactory.createWrappingRow(parent);
    fileTable = new SortableTable(parent);
    Consumer<Path> launchPath =
        path -> {
          if (!Program.launch(path.toString())) {
            session.say("No application is associated with " + path);
          }
        };
    Consumer<List<String>> openRow =
        row -> launchPath.accept(outputDirectory.resolve(row.getFirst()));
    fileTable.addRowListener(SWT.DefaultSelection, openRow);
    WidgetFactory.createButton(
        toolBar, SWT.PUSH, "Open", () -> fileTable.getSelectedRow().ifPresent(openRow));
    WidgetFactory.createButton(
        toolBar, SWT.PUSH, "Open directory", () -> launchPath.accept(outputDirectory));
  }

  @Override
  public Runnable load(Shown shown) {
    Path directory = shown.results().directory();
    List<List<String>> rows =
        ((Written) shown.value())
            .files().stream()
                .sorted(Comparator.comparing(file -> !InputFiles.getExtension(file).equals("html")))
                .map(file ->
                    List.of(
                        directory.relativize(file).toString(),
                        Long.toString(Math.ceilDiv(file.toFile().length(), 1000))))
                .toList();
    return () -> {
      outputDirectory = directory;
      fileTable.setContent(List.of("File", "kB"), rows);
      fileTable.getTable().setSelection(0);
    };
  }
}
