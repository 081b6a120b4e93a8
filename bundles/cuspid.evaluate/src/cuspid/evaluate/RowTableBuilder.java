package cuspid.evaluate;

import cuspid.data.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a table row by row, taking each cell together with its column name. */
final class RowTableBuilder {
  private final List<String> columns = new ArrayList<>();
  private final List<List<String>> rows = new ArrayList<>();

  /**
   * Starts a row. The first row defines the columns; later rows use the same order and may be
   * shorter.
   */
  RowTableBuilder addRow() {
    rows.add(new ArrayList<>());
    return this;
  }

  RowTableBuilder putCell(String column, @Nullable Object value) {
    if (rows.size() == 1) {
      columns.add(column);
    }
    rows.getLast().addAll(Table.formatRow(new Object[] {value}));
    return this;
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  Table toTable() {
    rows.forEach(row -> row.addAll(Collections.nCopies(columns.size() - row.size(), "")));
    return new Table(columns, rows);
  }
}
