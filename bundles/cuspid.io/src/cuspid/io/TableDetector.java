package cuspid.io;

import cuspid.data.CuspidException;
import cuspid.data.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Locates the header and data rows of a table among title, unit and repeated header rows. */
final class TableDetector {
  private static final Pattern NON_ALPHANUMERIC = Pattern.compile("[^\\p{L}\\p{N}]");
  static final int SAMPLE_ROW_COUNT = 50;

  /**
   * Matches the cells of a unit row below the header. The group is a unit other than millimetres.
   */
  private static final Pattern UNIT_CELL =
      Pattern.compile(
          "(?iu)[-–]?|[(\\[]?(?:mm|(%|percent|cm|in|inch|inches|µm|°|deg|degrees|years?))[)\\]]?");

  private TableDetector() {}

  record RawRow(long lineNumber, List<String> cells) {
    int countNonEmptyCells() {
      return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    String getCell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }
  }

  /**
   * Returns the rows of the sheet {@code sheetName}, or else of the only sheet that has a key
   * column and a value column. Without any expected column, it is the first sheet that has rows.
   */
  static List<RawRow> selectSheet(
      Map<String, List<List<String>>> sheets,
      Optional<String> sheetName,
      List<String> keyColumns,
      List<String> valueColumns) {
    if (sheetName.isPresent()) {
      return sheets.entrySet().stream()
          .filter(sheet -> sheet.getKey().equalsIgnoreCase(sheetName.get()))
          .map(sheet -> toRows(sheet.getValue()))
          .findFirst()
          .orElseThrow(() ->
              new CuspidException(
                  "no visible sheet is named "
                      + sheetName.get()
                      + "; found sheets: "
                      + String.join(", ", sheets.keySet())));
    }
    String[] keys = keyColumns.toArray(String[]::new);
    String[] values = valueColumns.toArray(String[]::new);
    String[] expectedColumns = Stream.of(keys, values).flatMap(Stream::of).toArray(String[]::new);
    TreeMap<Integer, Map<String, List<RawRow>>> sheetsByScore = new TreeMap<>();
    sheets.forEach((name, cells) -> {
      List<RawRow> rows = toRows(cells);
      if (!rows.isEmpty()) {
        int headerIndex = findHeaderIndex(rows, expectedColumns);
        List<String> header = rows.get(headerIndex).cells();
        int matchCount =
            (indexOf(header, keys) < 0 ? 0 : 1) + (indexOf(header, values) < 0 ? 0 : 1);
        int score = headerIndex < rows.size() - 1 ? 2 * matchCount : Math.min(matchCount, 1);
        sheetsByScore.computeIfAbsent(score, _ -> new LinkedHashMap<>()).put(name, rows);
      }
    });
    if (sheetsByScore.isEmpty()) {
      return List.of();
    }
    Map<String, List<RawRow>> candidates = sheetsByScore.lastEntry().getValue();
    if (candidates.size() > 1 && sheetsByScore.lastKey() > 1) {
      throw new CuspidException(
          "the sheets "
              + String.join(" and ", candidates.keySet())
              + " each hold such a table; name one with `sheet` where the node has that setting, or hide the others");
    }
    return candidates.values().iterator().next();
  }

  private static List<RawRow> toRows(List<List<String>> sheet) {
    List<RawRow> rows = new ArrayList<>();
    int width = sheet.stream().mapToInt(List::size).max().orElse(0);
    InputLimit.CELLS.checkCount((long) width * sheet.size());
    for (List<String> cells : sheet) {
      IntFunction<String> cell =
          i -> i < cells.size() ? TableFiles.normalizeCell(cells.get(i), ',') : "";
      rows.add(new RawRow(rows.size() + 1, IntStream.range(0, width).mapToObj(cell).toList()));
    }
    rows.removeIf(row -> row.countNonEmptyCells() == 0);
    return rows;
  }

  static Table extractTable(List<RawRow> rows, String... expectedColumns) {
    if (rows.isEmpty()) {
      throw new CuspidException("the table has no rows");
    }
    int headerIndex = findHeaderIndex(rows, expectedColumns);
    RawRow header = rows.get(headerIndex);
    int[] namedColumns =
        IntStream.range(0, header.cells().size())
            .filter(i -> !header.getCell(i).isEmpty())
            .toArray();
    Set<String> columnNames = new HashSet<>();
    for (int column : namedColumns) {
      if (!columnNames.add(header.getCell(column).toLowerCase(Locale.ROOT))) {
        throw new CuspidException("duplicate column name: " + header.getCell(column));
      }
    }
    InputLimit.CELLS.checkCount((long) namedColumns.length * rows.size());
    List<String> names = new ArrayList<>(header.cells());
    List<List<String>> body = new ArrayList<>();
    for (RawRow row : rows.subList(headerIndex + 1, rows.size())) {
      if (row.cells().stream().skip(header.cells().size()).anyMatch(cell -> !cell.isEmpty())) {
        throw new CuspidException(
            "line "
                + row.lineNumber()
                + " has more cells than the header; quote cells that contain the delimiter");
      }
      boolean isUnitRow =
          body.isEmpty() && row.cells().stream().allMatch(UNIT_CELL.asMatchPredicate());
      if (isUnitRow) {
        // The unit becomes part of the name, so that no reader takes the column for millimetres.
        for (int column : namedColumns) {
          Matcher unit = UNIT_CELL.matcher(row.getCell(column));
          if (unit.matches() && unit.group(1) != null) {
            names.set(column, names.get(column) + " (" + unit.group(1) + ")");
          }
        }
      } else if (!row.cells().equals(header.cells())) {
        body.add(Arrays.stream(namedColumns).mapToObj(row::getCell).toList());
      }
    }
    return new Table(Arrays.stream(namedColumns).mapToObj(names::get).toList(), body);
  }

  /**
   * Returns the first row with at least the median number of non-empty cells, preferring one that
   * contains an expected column name.
   */
  private static int findHeaderIndex(List<RawRow> rows, String... expectedColumns) {
    int[] nonEmptyCounts =
        rows.stream().limit(SAMPLE_ROW_COUNT).mapToInt(RawRow::countNonEmptyCells).toArray();
    int[] sorted = Arrays.stream(nonEmptyCounts).sorted().toArray();
    int typicalCount = Math.max(sorted[sorted.length / 2], Math.min(2, sorted[sorted.length - 1]));
    int[] candidateRows =
        IntStream.range(0, nonEmptyCounts.length)
            .filter(i -> nonEmptyCounts[i] >= typicalCount)
            .toArray();
    return IntStream.concat(Arrays.stream(candidateRows), IntStream.range(0, nonEmptyCounts.length))
        .filter(i -> indexOf(rows.get(i).cells(), expectedColumns) >= 0)
        .findFirst()
        .orElse(candidateRows[0]);
  }

  static int indexOf(List<String> cells, String... names) {
    List<String> keys = cells.stream().map(TableDetector::normalizeColumnName).toList();
    return Arrays.stream(names)
        .mapToInt(name -> keys.indexOf(normalizeColumnName(name)))
        .filter(index -> index >= 0)
        .findFirst()
        .orElse(-1);
  }

  private static String normalizeColumnName(String name) {
    // These units are not punctuation: "overbite (%)" is not the column "overbite".
    String spelledOut =
        name.toLowerCase(Locale.ROOT).replace("%", "percent").replace("°", "degrees");
    return NON_ALPHANUMERIC.matcher(spelledOut).replaceAll("");
  }
}
