package cuspid.dataset;

import cuspid.data.AestheticGrade;
import cuspid.data.Overjet;
import cuspid.data.PhotoView;
import cuspid.io.NamedColumnTable;
import java.util.Optional;

/** Parses the grade and overjet columns shared by label tables and measurement tables. */
public final class PhotoLabels {
  private static final String[] GRADE_COLUMN_NAMES = {
    "ac", "iotn ac", "ac grade", "aesthetic grade", "aesthetic component", "aesthetic"
  };
  private static final String[] OVERJET_COLUMN_NAMES = {"overjet_mm", "overjet", "oj", "oj mm"};

  /** The anatomical maximum; a larger value is in another unit, or is a code or a date. */
  public static final double MAX_LENGTH_MM = 30;

  private PhotoLabels() {}

  public static String[] getGradeColumnNames() {
    return GRADE_COLUMN_NAMES.clone();
  }

  public static String[] getOverjetColumnNames() {
    return OVERJET_COLUMN_NAMES.clone();
  }

  /** Returns empty if the cell is empty or the column is absent. */
  public static Optional<AestheticGrade> parseGrade(
      NamedColumnTable.NamedRow row, String... columnNames) {
    return parseNumber(row, columnNames)
        .map(number -> {
          if (number != Math.rint(number) || number < 1 || number > AestheticGrade.MAX_GRADE) {
            throw row.createException(columnNames[0] + " is not an integer grade from 1 to 10");
          }
          return AestheticGrade.of(number.intValue());
        });
  }

  public static Optional<Overjet> parseOverjet(NamedColumnTable.NamedRow row) {
    return parseMillimetres(row, OVERJET_COLUMN_NAMES).map(Overjet::new);
  }

  /** Reads the column {@code view}. Any other text there is only a group, and gives no view. */
  public static Optional<PhotoView> findView(NamedColumnTable.NamedRow row) {
    return PhotoView.parse(row.getStringOrEmpty("view"));
  }

  /** Parses a signed intraoral length. */
  public static Optional<Double> parseMillimetres(
      NamedColumnTable.NamedRow row, String... columnNames) {
    Optional<Double> number = parseNumber(row, columnNames);
    if (Math.abs(number.orElse(0.0)) > MAX_LENGTH_MM) {
      throw row.createException(
          columnNames[0]
              + " exceeds 30 mm; it may be a code, or a number that a spreadsheet converted to a date");
    }
    return number;
  }

  private static Optional<Double> parseNumber(
      NamedColumnTable.NamedRow row, String... columnNames) {
    return row.getStringOrEmpty(columnNames).isEmpty()
        ? Optional.empty()
        : Optional.of(row.getDouble(columnNames)).filter(number -> !number.isNaN());
  }
}
