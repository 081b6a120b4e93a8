package cuspid.io;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Table;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** A table with cell access by column name. Error messages quote the row. */
public record NamedColumnTable(Path file, Table table) {
  private static final Pattern NUMBER =
      Pattern.compile("\\d{1,40}(\\.0{1,20})?|\\d(\\.\\d{1,20})?e\\+\\d\\d");

  private static final Pattern MISSING_VALUE = Pattern.compile("(?i)|[-–—]|\\?+|#?n/?a|nan|null");

  /** Reads {@code file} with {@link TableFiles#readTable}. */
  public static NamedColumnTable readTable(Path file, String... expectedColumns) {
    return new NamedColumnTable(file, TableFiles.readTable(file, expectedColumns));
  }

  /** Creates a row from a map of column names to cells, such as a case's groups. */
  public static NamedRow createRow(Path file, Map<String, String> cells) {
    List<String> values = List.copyOf(cells.values());
    return new NamedRow(
        new NamedColumnTable(file, new Table(List.copyOf(cells.keySet()), List.of(values))),
        values);
  }

  /**
   * Normalizes a key for comparison: case-folded, with 007, 7 and 7.0 equal because spreadsheets
   * convert between them.
   */
  public static String normalizeKey(String name) {
    String folded = foldCase(name);
    return NUMBER.matcher(folded).matches()
        ? new BigDecimal(folded).stripTrailingZeros().toPlainString()
        : folded;
  }

  /**
   * Whether {@code cell} is empty, or a missing-value marker of manual entry, R, pandas or Excel.
   */
  public static boolean isMissing(String cell) {
    return MISSING_VALUE.matcher(cell).matches();
  }

  /** Normalises a name for comparison: Unicode NFKC, in lower case. */
  public static String foldCase(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
  }

  public List<NamedRow> getRows() {
    return table.rows().stream().map(cells -> new NamedRow(this, cells)).toList();
  }

  /**
   * One row. Each getter takes the accepted aliases of its column, with the canonical name first.
   */
  public record NamedRow(NamedColumnTable owner, List<String> cells) {
    /** Returns the cell, or an empty string if the column is absent. */
    public String getStringOrEmpty(String... columnNames) {
      int column = TableFiles.findColumn(owner.table, columnNames);
      return column < 0 ? "" : cells.get(column);
    }

    public String getString(String... columnNames) {
      if (TableFiles.findColumn(owner.table, columnNames) < 0) {
        throw new CuspidException(
            owner.file
                + ": missing column '"
                + columnNames[0]
                + "'; found columns: "
                + String.join(", ", owner.table.columns()));
      }
      return getStringOrEmpty(columnNames);
    }

    /** Throws if the cell is empty, as are those below the first of a range of merged cells. */
    public String getNonEmptyString(String... columnNames) {
      if (getString(columnNames).isEmpty()) {
        throw createException(columnNames[0] + " is empty; every row requires a value");
      }
      return getString(columnNames);
    }

    /** Parses the cell as a number; NaN for a missing value. */
    public double getDouble(String... columnNames) {
      String cell =
          getString(columnNames).replaceFirst("^[−–](?=[\\d.,])", "-").replaceAll("\\h", " ");
      if (isMissing(cell)) {
        return Double.NaN;
      }
      if (cell.endsWith("%")) {
        throw createException(
            columnNames[0] + " is a percentage; enter millimetres, as a plain number");
      }
      if (cell.matches("\\d{4}-\\d\\d-\\d\\d(T.*)?")) {
        throw createException(columnNames[0] + " is a date or a time; enter a plain number");
      }
      if (!cell.matches("(?i)[+-]?(\\d++([.,]\\d++)?|[.,]\\d++)(e[+-]?\\d+)?( ?mm)?")) {
        throw createException(columnNames[0] + " is not a number");
      }
      return Double.parseDouble(cell.replace(',', '.').replaceFirst("(?i)mm", ""));
    }

    /** Parses the FDI number in the column {@code tooth}. */
    public int getFdiNumber() {
      double number = getDouble("tooth", "fdi", "tooth number");
      if (number != (int) number || !Fdi.isTooth((int) number)) {
        throw createException("tooth is not a valid FDI number");
      }
      return (int) number;
    }

    public CuspidException createException(String message) {
      return new CuspidException(
          owner.file + ", in the row '" + String.join(", ", cells) + "': " + message);
    }
  }
}
