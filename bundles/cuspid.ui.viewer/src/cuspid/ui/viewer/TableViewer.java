package cuspid.ui.viewer;

import cuspid.data.Table;
import cuspid.ui.SortableTable;
import cuspid.ui.Viewer;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.eclipse.swt.widgets.Composite;

/** Displays a table that is sortable by column. */
public final class TableViewer implements Viewer {
  private static final Pattern LONG_DECIMAL = Pattern.compile("-?\\d{1,5}\\.\\d{7,}([eE]-\\d+)?");

  private final SortableTable sortableTable;

  @Inject
  public TableViewer(Composite parent) {
    sortableTable = new SortableTable(parent);
  }

  @Override
  public Runnable load(Shown shown) {
    var table = (Table) shown.value();
    List<List<String>> rows =
        table.rows().stream()
            .map(row -> row.stream().map(TableViewer::roundCell).toList())
            .toList();
    return () -> sortableTable.setContent(table.columns(), rows);
  }

  /** For display only; the files keep full precision. */
  private static String roundCell(String cell) {
    return LONG_DECIMAL.matcher(cell).matches()
        ? String.format(Locale.ROOT, "%.5g", Double.parseDouble(cell))
        : cell;
  }
}
