package cuspid.report;

import cuspid.data.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Converts a formatted table for its CSV file: one plain value in each cell, and further columns
 * for what a formatted cell combines with it, such as an interval.
 */
final class PlainTables {
  /** Columns of identifiers, which are the user's text and stay unchanged. */
  private static final Pattern ID_COLUMN = Pattern.compile("(?i)cases?|patient|scan");

  private static final String NUMBER = "(-?\\d+(?:\\.\\d+)?)";
  private static final String RANGE = NUMBER + " to " + NUMBER;

  /** Each formatted cell, with the column suffix of each group. The value itself has none. */
  private static final List<CellFormat> FORMATS =
      List.of(
          CellFormat.of(NUMBER + "\\*?", ""),
          CellFormat.of("<(0\\.0+1)\\*?", "upper bound"),
          CellFormat.of("p = " + NUMBER + "\\*?", "p"),
          CellFormat.of("p < " + NUMBER + "\\*?", "p upper bound"),
          CellFormat.of(NUMBER + "%", "percent"),
          CellFormat.of(NUMBER + " \\(" + RANGE + "\\)", "", "low", "high"),
          CellFormat.of(NUMBER + " \\(" + NUMBER + "%\\)", "", "percent"),
          CellFormat.of(NUMBER + " ± " + NUMBER, "", "SD"),
          CellFormat.of(NUMBER + ", " + NUMBER, "", "second"),
          CellFormat.of(RANGE, "low", "high"));

  private record CellFormat(Pattern pattern, List<String> suffixes) {
    static CellFormat of(String regex, String... suffixes) {
      return new CellFormat(Pattern.compile(regex), List.of(suffixes));
    }

    Optional<Map<String, String>> parseCell(String cell) {
      Matcher matcher = pattern.matcher(cell);
      if (!matcher.matches()) {
        return Optional.empty();
      }
      Map<String, String> values = new LinkedHashMap<>();
      for (int i = 0; i < suffixes.size(); i++) {
        values.put(suffixes.get(i), matcher.group(i + 1));
      }
      return Optional.of(values);
    }
  }

  private PlainTables() {}

  static Table toPlainValues(Table table) {
    List<String> columns = new ArrayList<>();
    List<List<String>> rows = new ArrayList<>();
    table.rows().forEach(_ -> rows.add(new ArrayList<>()));
    for (int column = 0; column < table.columns().size(); column++) {
      String name = toPlainText(table.columns().get(column));
      SequencedSet<String> suffixes = new LinkedHashSet<>(List.of(""));
      List<Map<String, String>> cells = new ArrayList<>();
      for (List<String> row : table.rows()) {
        String cell = row.get(column);
        cells.add(
            ID_COLUMN.matcher(name).matches() ? Map.of("", cell) : splitCell(cell, column == 0));
        suffixes.addAll(cells.getLast().keySet());
      }
      for (String suffix : suffixes) {
        columns.add((name + " " + suffix).strip());
        for (int row = 0; row < rows.size(); row++) {
          rows.get(row).add(cells.get(row).getOrDefault(suffix, ""));
        }
      }
    }
    return new Table(columns, rows);
  }

  /** The first column labels the rows, so a range there is a name. */
  private static Map<String, String> splitCell(String cell, boolean isRowLabel) {
    String text = toPlainText(cell);
    return FORMATS.stream()
        .filter(_ -> !isRowLabel)
        .flatMap(format -> format.parseCell(text).stream())
        .findFirst()
        .orElse(Map.of("", text));
  }

  private static String toPlainText(String text) {
    return text.equals("–")
        ? ""
        : text.replaceAll("(?<=\\d)–(?=[−\\d])", " to ")
            .replaceAll("[−–]", "-")
            .replace("≥", ">=")
            .replace("≤", "<=")
            .replace('\n', ' ');
  }
}
