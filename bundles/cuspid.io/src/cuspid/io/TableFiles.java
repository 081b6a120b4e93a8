package cuspid.io;

import cuspid.data.CuspidException;
import cuspid.data.Table;
import cuspid.io.TableDetector.RawRow;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;

/** Lenient reader for CSV and XLSX tables, and CSV writer. */
public final class TableFiles {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern DECIMAL_COMMA = Pattern.compile("[+-]?\\d+,\\d+([eE][+-]?\\d+)?");
  private static final Pattern DELIMITER_DIRECTIVE = Pattern.compile("(?i)sep=([,;\t|])\\R");
  private static final Pattern SURROUNDING_WHITESPACE =
      Pattern.compile("^[\\h\\v]+|(?<![\\h\\v])[\\h\\v]+$");

  /** A grade such as + or +/- has no operand, so a spreadsheet shows it as text. */
  private static final Pattern SIGNS = Pattern.compile("[+-][+/-]*");

  /** The number of characters from which the delimiter is detected. */
  private static final int SAMPLE_LENGTH = 1 << 18;

  private TableFiles() {}

  /**
   * Reads a table with delimiter detection, skipping title rows, empty rows and unnamed columns.
   *
   * @param expectedColumns column names that distinguish the header from a title row above it; the
   *     key column first
   */
  public static Table readTable(Path file, String... expectedColumns) {
    List<String> names = List.of(expectedColumns);
    int keyCount = Math.min(1, names.size());
    return readTable(
        file, Optional.empty(), names.subList(0, keyCount), names.subList(keyCount, names.size()));
  }

  /**
   * Reads a table that has one of {@code keyColumns} and any of {@code valueColumns}.
   *
   * @param sheet the workbook's sheet; if empty, only one sheet may have those columns
   */
  public static Table readTable(
      Path file, Optional<String> sheet, List<String> keyColumns, List<String> valueColumns) {
    String[] expectedColumns =
        Stream.concat(keyColumns.stream(), valueColumns.stream()).toArray(String[]::new);
    return InputFiles.parseFile(
        file,
        InputLimit.TABLE_BYTES,
        _ ->
            switch (InputFiles.getExtension(file)) {
              case "xlsx", "xlsm" ->
                  TableDetector.extractTable(
                      TableDetector.selectSheet(
                          XlsxReader.readSheets(file), sheet, keyColumns, valueColumns),
                      expectedColumns);
              case "xls", "ods", "numbers" ->
                  throw new CuspidException(
                      "unsupported spreadsheet format; save it as XLSX or CSV");
              default -> TableDetector.extractTable(readRows(file), expectedColumns);
            });
  }

  /** Returns whether {@code file} has the extension of a table format. */
  public static boolean isTable(Path file) {
    return List.of("csv", "tsv", "xlsx", "xlsm", "xls", "ods")
        .contains(InputFiles.getExtension(file));
  }

  /**
   * Returns the index of the first of {@code names} in the header, ignoring case and punctuation,
   * or -1.
   */
  public static int findColumn(Table table, String... names) {
    return TableDetector.indexOf(table.columns(), names);
  }

  /**
   * Writes UTF-8 CSV. Cells that a spreadsheet would evaluate as formulas are prefixed with an
   * apostrophe.
   */
  public static void writeCsv(Table table, OutputStream out) throws IOException {
    StringBuilder text = new StringBuilder();
    try (CSVPrinter printer =
        new CSVPrinter(text, CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get())) {
      printer.printRecord(table.columns().stream().map(TableFiles::escapeFormula));
      for (List<String> row : table.rows()) {
        printer.printRecord(row.stream().map(TableFiles::escapeFormula));
      }
    }
    out.write(text.toString().getBytes(StandardCharsets.UTF_8));
  }

  private static String escapeFormula(String cell) {
    return isFormula(cell) ? "'" + cell : cell;
  }

  private static boolean isFormula(String cell) {
    String stripped = cell.stripLeading();
    return !stripped.isEmpty()
        && "=+-@".indexOf(stripped.charAt(0)) >= 0
        && !NUMBER.matcher(stripped).matches()
        && !SIGNS.matcher(stripped).matches();
  }

  private static List<RawRow> readRows(Path file) throws IOException {
    String sample = readSample(file);
    Matcher directive = DELIMITER_DIRECTIVE.matcher(sample);
    boolean hasDirective = directive.lookingAt();
    char delimiter = hasDirective ? sample.charAt(directive.start(1)) : detectDelimiter(sample);
    checkCellCount(file, delimiter);
    String text = InputFiles.readText(file);
    return parseRows(
        hasDirective ? text.substring(directive.end(1)) : text, delimiter, Long.MAX_VALUE);
  }

  private static String readSample(Path file) throws IOException {
    try (Reader reader = Files.newBufferedReader(file)) {
      char[] buffer = new char[SAMPLE_LENGTH];
      String sample = new String(buffer, 0, Math.max(0, reader.read(buffer)));
      return sample.startsWith("\uFEFF") ? sample.substring(1) : sample;
    }
  }

  /** Counts in constant memory, so that a table over the limit is rejected with any heap size. */
  private static void checkCellCount(Path file, char delimiter) throws IOException {
    try (Reader reader = Files.newBufferedReader(file)) {
      char[] buffer = new char[1 << 16];
      long cellCount = 0;
      boolean quoted = false;
      char previous = '\n';
      for (int length = reader.read(buffer); length >= 0; length = reader.read(buffer)) {
        for (int i = 0; i < length; i++) {
          char character = buffer[i];
          boolean startsLine = isLineBreak(previous) && !isLineBreak(character);
          if (!quoted) {
            cellCount += (startsLine ? 1 : 0) + (character == delimiter ? 1 : 0);
          }
          // A quote within an unquoted cell, such as an inch mark, is literal.
          if (character == '"'
              && (quoted || startsLine || previous == delimiter || previous == '"')) {
            quoted = !quoted;
          }
          previous = character;
        }
        InputLimit.CELLS.checkCount(cellCount);
      }
    }
  }

  private static boolean isLineBreak(char character) {
    return character == '\n' || character == '\r';
  }

  /**
   * Returns the delimiter that splits the most rows. The comma loses ties, because it may be a
   * decimal separator.
   */
  private static char detectDelimiter(String text) {
    char bestDelimiter = ',';
    long maxSplitRowCount = 0;
    for (char delimiter : new char[] {'\t', ';', '|', ','}) {
      long splitRowCount;
      try {
        splitRowCount =
            parseRows(text, delimiter, TableDetector.SAMPLE_ROW_COUNT).stream()
                .filter(r -> r.cells().size() > 1)
                .count();
      } catch (IOException malformedQuotes) {
        splitRowCount = 0;
      }
      if (splitRowCount > maxSplitRowCount) {
        bestDelimiter = delimiter;
        maxSplitRowCount = splitRowCount;
      }
    }
    return bestDelimiter;
  }

  private static List<RawRow> parseRows(String text, char delimiter, long maxRowCount)
      throws IOException {
    CSVFormat format =
        CSVFormat.DEFAULT.builder().setDelimiter(delimiter).setIgnoreSurroundingSpaces(true).get();
    List<RawRow> rows = new ArrayList<>();
    long cellCount = 0;
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (CSVRecord record : parser) {

        List<String> cells = record.stream().map(cell -> normalizeCell(cell, delimiter)).toList();
        RawRow row = new RawRow(parser.getCurrentLineNumber(), cells);
        // Skip the Markdown code fence around a table copied from a chat or a README.
        if (row.countNonEmptyCells() > 0 && !row.getCell(0).startsWith("```")) {
          cellCount = InputLimit.CELLS.checkCount(cellCount + cells.size());
          rows.add(row);
        }
        if (rows.size() == maxRowCount) {
          break;
        }
      }
    } catch (UncheckedIOException e) {
      // The sample may end within a quoted cell.
      if (maxRowCount < Long.MAX_VALUE && String.valueOf(e.getMessage()).contains("EOF")) {
        return rows;
      }
      throw new IOException("unterminated or malformed quoted cell: " + e.getMessage(), e);
    }
    return rows;
  }

  static String normalizeCell(String raw, char delimiter) {
    String cell = SURROUNDING_WHITESPACE.matcher(raw).replaceAll("");
    if (cell.startsWith("'") && isFormula(cell.substring(1))) {
      return cell.substring(1);
    }
    // Spreadsheets use the semicolon delimiter exactly in locales with a decimal comma.
    return delimiter == ';' && DECIMAL_COMMA.matcher(cell).matches()
        ? cell.replace(',', '.')
        : cell;
  }
}
