package cuspid.ui;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.TableColumn;
import org.eclipse.swt.widgets.TableItem;

/** A virtual table that sorts by the column whose header is clicked. */
public final class SortableTable {
  private static final int MAX_COLUMN_WIDTH = 520;
  private static final int WIDTH_SAMPLE_ROWS = 50;

  /** Numbers in numeric order, then text, then empty cells. */
  private static final Comparator<String> CELL_ORDER =
      Comparator.comparing(String::isEmpty)
          .thenComparingDouble(
              cell -> cuspid.data.Table.parseNumber(cell).orElse(Double.POSITIVE_INFINITY))
          .thenComparing(String.CASE_INSENSITIVE_ORDER);

  private final Table table;
  private List<String> columns = List.of();
  private List<List<String>> unsortedRows = List.of();
  private List<List<String>> sortedRows = List.of();

  public SortableTable(Composite parent) {
    table = WidgetFactory.fillBothAxes(new Table(parent, SWT.VIRTUAL | SWT.FULL_SELECTION));
    table.setHeaderVisible(true);
    table.setScrollbarsMode(SWT.NONE);
    table.addListener(
        SWT.SetData,
        event -> {
          // GTK also requests rows that it is removing.
          if (event.index >= 0 && event.index < sortedRows.size()) {
            ((TableItem) event.item).setText(sortedRows.get(event.index).toArray(String[]::new));
          }
        });
  }

  public Table getTable() {
    return table;
  }

  /** Listens for a click ({@code SWT.Selection}) or a double click on a row. */
  public void addRowListener(int eventType, Consumer<List<String>> listener) {
    table.addListener(eventType, _ -> getSelectedRow().ifPresent(listener));
  }

  public Optional<List<String>> getSelectedRow() {
    int index = table.getSelectionIndex();
    return index < 0 ? Optional.empty() : Optional.of(sortedRows.get(index));
  }

  /**
   * Selects the row whose first cell is {@code firstCell}, or none, and preserves the scroll
   * position.
   */
  public void selectRow(String firstCell) {
    int index = sortedRows.stream().map(List::getFirst).toList().indexOf(firstCell);
    if (index != table.getSelectionIndex()) {
      int topIndex = table.getTopIndex();
      table.setSelection(index);
      table.setTopIndex(topIndex);
    }
  }

  /** Returns whether the columns changed. */
  public boolean setContent(List<String> headers, List<List<String>> content) {
    boolean columnsChanged = !headers.equals(columns);
    if (columnsChanged) {
      table.setItemCount(0);
      Stream.of(table.getColumns()).forEach(TableColumn::dispose);
      columns = headers;
      for (String header : headers) {
        var column = new TableColumn(table, SWT.LEFT);
        column.setText(WidgetFactory.escapeMnemonics(header));
        column.addListener(
            SWT.Selection,
            _ ->
                sortByColumn(
                    table.indexOf(column),
                    !column.equals(table.getSortColumn()) || table.getSortDirection() != SWT.UP));
      }
    }
    if (columnsChanged || !content.equals(unsortedRows)) {
      unsortedRows = content;
      refreshRows();
      fitColumnWidths();
    }
    return columnsChanged;
  }

  public void sortByColumn(int column, boolean ascending) {
    table.setSortColumn(table.getColumn(column));
    table.setSortDirection(ascending ? SWT.UP : SWT.DOWN);
    refreshRows();
    table.setTopIndex(0);
  }

  private void refreshRows() {
    sortedRows = unsortedRows;
    if (table.getSortColumn() != null) {
      int column = table.indexOf(table.getSortColumn());
      sortedRows =
          unsortedRows.stream()
              .sorted(
                  Comparator.comparing(
                      row -> row.get(column),
                      table.getSortDirection() == SWT.UP ? CELL_ORDER : CELL_ORDER.reversed()))
              .toList();
    }
    table.deselectAll();
    table.setItemCount(sortedRows.size());
    table.clearAll();
  }

  private void fitColumnWidths() {
    var gc = new GC(table);
    for (int i = 0; i < columns.size(); i++) {
      int column = i;
      int width =
          unsortedRows.stream()
              .limit(WIDTH_SAMPLE_ROWS)
              .mapToInt(row -> gc.textExtent(row.get(column)).x + 22)
              .max()
              .orElse(0);
      table
          .getColumn(i)
          .setWidth(
              Math.clamp(
                  width,
                  Math.min(MAX_COLUMN_WIDTH, gc.textExtent(columns.get(i)).x + 42),
                  MAX_COLUMN_WIDTH));
    }
    gc.dispose();
  }
}
