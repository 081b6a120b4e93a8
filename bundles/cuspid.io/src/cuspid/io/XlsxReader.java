package cuspid.io;

import cuspid.data.CuspidException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** Reads the cells of an XLSX file as strings. */
final class XlsxReader {
  /** Excel's display precision: a formula result of 3.5000000000000004 is read as 3.5. */
  private static final MathContext EXCEL_PRECISION = new MathContext(15);

  private static final int MAX_SCALE = 400;

  /** The last date that a spreadsheet shows, in the year 9999. */
  private static final BigDecimal MAX_DAY_NUMBER = BigDecimal.valueOf(2_958_465);

  /** The parts of a number format that are shown as they are, or not at all. */
  private static final Pattern FORMAT_LITERAL = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^]]*]");

  private static final Pattern FORMAT_UNIT =
      Pattern.compile("(?i)%|°|(?<![a-z])(cm|in|inch)(?![a-z])");
  private static final Pattern DATE_FORMAT = Pattern.compile("(?i)[dmyh]");

  private XlsxReader() {}

  /** Returns the rows of each visible sheet, by sheet name. A formula yields its cached result. */
  static Map<String, List<List<String>>> readSheets(Path file) throws IOException {
    checkDecompressedSize(file);
    Map<String, List<List<String>>> sheets = new LinkedHashMap<>();
    try (var workbook = new ReadableWorkbook(file.toFile(), new ReadingOptions(true, false))) {
      List<Sheet> visibleSheets =
          workbook
              .getSheets()
              .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
              .toList();
      checkCellCount(visibleSheets);
      for (Sheet sheet : visibleSheets) {
        try (Stream<Row> rows = sheet.openStream()) {
          sheets.put(sheet.getName(), rows.map(XlsxReader::formatRow).toList());
        }
      }
    } catch (CuspidException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new CuspidException("the workbook is corrupt: " + e.getMessage(), e);
    }
    return sheets;
  }

  private static String formatCell(Cell cell) {
    return switch (cell.getValue()) {
      case BigDecimal number when Math.abs(number.scale()) < MAX_SCALE ->
          formatNumber(number.round(EXCEL_PRECISION), cell);
      // A formula without a cached result must not be read as an empty cell.
      case null -> cell.getFormula() == null ? "" : "=" + cell.getFormula();
      case Object value -> value.toString();
    };
  }

  /** Keeps what the cell's number format adds to its meaning: a unit, a date, or leading zeros. */
  private static String formatNumber(BigDecimal number, Cell cell) {
    String format = Objects.requireNonNullElse(cell.getDataFormatString(), "");
    String codes = FORMAT_LITERAL.matcher(format).replaceAll("");
    if (codes.contains("%")) {
      return number.movePointRight(2).stripTrailingZeros().toPlainString() + "%";
    }
    if (DATE_FORMAT.matcher(codes).find()
        && number.signum() >= 0
        && number.compareTo(MAX_DAY_NUMBER) <= 0) {
      return cell.asDate().toString().replaceFirst("T00:00$", "");
    }
    String digits = number.stripTrailingZeros().toPlainString();
    if (codes.matches("0+") && digits.matches("\\d+")) {
      return "0".repeat(Math.max(0, codes.length() - digits.length())) + digits;
    }
    Matcher unit = FORMAT_UNIT.matcher(format.replace("\\", ""));
    return unit.find() ? digits + " " + unit.group() : digits;
  }

  /** Streams the rows, so that a workbook over the limit is rejected with any heap size. */
  private static void checkCellCount(List<Sheet> sheets) throws IOException {
    long cellCount = 0;
    for (Sheet sheet : sheets) {
      try (Stream<Row> rows = sheet.openStream()) {
        for (var iterator = rows.iterator(); iterator.hasNext(); ) {
          cellCount = InputLimit.CELLS.checkCount(cellCount + 1 + iterator.next().getCellCount());
        }
      }
    }
  }

  private static List<String> formatRow(Row row) {
    return IntStream.range(0, row.getCellCount())
        .mapToObj(i -> row.getOptionalCell(i).map(XlsxReader::formatCell).orElse(""))
        .toList();
  }

  /** Measures the actual decompressed size, because ZIP headers may understate it. */
  private static void checkDecompressedSize(Path file) throws IOException {
    try (var zip = new ZipFile(file.toFile())) {
      byte[] buffer = new byte[1 << 16];
      long size = 0;
      for (ZipEntry entry : Collections.list(zip.entries())) {
        try (InputStream in = zip.getInputStream(entry)) {
          for (int count = 0; count >= 0; count = in.read(buffer)) {
            size = InputLimit.WORKBOOK_BYTES.checkCount(size + count);
          }
        }
      }
    } catch (ZipException e) {
      throw new CuspidException(
          "not an XLSX workbook, or corrupt or password-protected; save it as XLSX or CSV", e);
    }
  }
}
