package cuspid.data;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Named columns of text. Numbers are written with a decimal point; a missing value is an empty
 * cell, as in CSV.
 */
public record Table(List<String> columns, List<List<String>> rows) {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  /** Parses a cell as a decimal number; empty for any other text. */
  public static OptionalDouble parseNumber(String cell) {
    return NUMBER.matcher(cell).matches()
        ? OptionalDouble.of(Double.parseDouble(cell))
        : OptionalDouble.empty();
  }

  /** Formats values of any type as a row; null and NaN become empty cells. */
  public static List<String> formatRow(@Nullable Object... values) {
    return Arrays.stream(values)
        .map(value ->
            value == null || value instanceof Double d && d.isNaN() ? "" : value.toString())
        .toList();
  }

  /**
   * Appends the column {@code patient} to a table that has a column {@code case} and none for the
   * patient. It is empty where {@code cases} name no patient.
   */
  public Table withPatients(List<Case> cases) {
    int caseColumn = findColumn("case");
    if (caseColumn < 0 || findColumn("patient") >= 0) {
      return this;
    }
    Map<String, String> patientsByCase = new HashMap<>();
    cases.forEach(subject ->
        patientsByCase.putIfAbsent(subject.id(), MissingValues.nullToEmpty(subject.patient())));
    return withColumn("patient", row -> patientsByCase.getOrDefault(row.get(caseColumn), ""));
  }

  /** Appends a column, whose cell {@code toCell} computes from each row. */
  public Table withColumn(String name, Function<List<String>, String> toCell) {
    return new Table(
        appendCell(columns, name),
        rows.stream().map(row -> appendCell(row, toCell.apply(row))).toList());
  }

  /** Returns the index of the column {@code name} in any letter case, or -1. */
  public int findColumn(String name) {
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  private static List<String> appendCell(List<String> cells, String cell) {
    return Stream.concat(cells.stream(), Stream.of(cell)).toList();
  }

  /** Appends the column {@code caveat}, unless {@code caveat} is empty. */
  public Table withCaveat(String caveat) {
    return caveat.isEmpty() ? this : withColumn("caveat", _ -> caveat);
  }

  /** Appends a caveat if any of {@code cases} is marked as simulated. */
  public Table withSimulationCaveat(List<Case> cases) {
    long count = cases.stream().filter(Case::isMarkedSimulated).count();
    return count == 0
        ? this
        : withCaveat((count == cases.size() ? "The" : "Some of the") + " cases are simulated.");
  }
}
