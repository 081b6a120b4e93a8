package cuspid.dataset;

import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Table;
import cuspid.io.NamedColumnTable;
import cuspid.io.TableFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A metadata table that assigns patients and groups to cases. Rows are keyed by {@code case}, or
 * else by {@code patient}; every other column is a grouping variable.
 */
public final class CaseTable {
  /** Explains {@link NamedColumnTable#normalizeKey} in error messages. */
  public static final String ID_RULE =
      "Ids that differ only in letter case or leading zeros are one id";

  private static final String[] CASE_COLUMN_NAMES = {
    "case", "case id", "scan", "scan id", "file", "file name", "id", "photo", "photograph", "image"
  };
  private static final String[] PATIENT_COLUMN_NAMES = {
    "patient", "patient id", "id patient", "subject", "subject id"
  };

  private static final String[] TIME_POINT = {"time point", "timepoint", "visit"};

  private final Path file;
  private final String exampleSuffix;
  private final List<String> columns;
  private final int caseColumn;
  private final int patientColumn;
  private final int timePointColumn;
  private final Map<String, List<List<String>>> rowsByKey = new HashMap<>();

  /** The data set's own spelling of each patient id, on which the leakage check relies. */
  private final Map<String, String> datasetPatientIds = new HashMap<>();

  /** {@code table} is the result of {@link #readRows}. */
  public CaseTable(Path file, Table table, List<Case> cohort) {
    this.file = file;
    exampleSuffix = cohort.isEmpty() ? "" : ", such as " + cohort.getFirst().id();
    for (Case subject : cohort) {
      String patient = subject.patient();
      if (patient != null) {
        datasetPatientIds.putIfAbsent(NamedColumnTable.normalizeKey(patient), patient);
      }
    }
    columns = table.columns();
    caseColumn = TableFiles.findColumn(table, CASE_COLUMN_NAMES);
    patientColumn = findPatientColumn(table);
    timePointColumn = TableFiles.findColumn(table, TIME_POINT);
    // "Severe" and "severe." are the same group; the first spelling is canonical.
    Map<String, String> canonicalValues = new HashMap<>();
    // Next to a plus sign, a dash is the opposite group rather than a missing value.
    Set<Integer> signColumns =
        IntStream.range(0, columns.size())
            .filter(
                column -> table.rows().stream().anyMatch(row -> row.get(column).matches("\\++")))
            .boxed()
            .collect(Collectors.toSet());
    for (List<String> row : table.rows()) {
      List<String> cells = new ArrayList<>(row);
      for (int column = 0; column < cells.size(); column++) {
        String cell = cells.get(column);
        if (signColumns.contains(column) && cell.matches("[-–−]")) {
          cells.set(column, "-");
        } else if (column != getKeyColumn()) {
          String key =
              NamedColumnTable.normalizeKey(
                  cell.endsWith(".") ? cell.substring(0, cell.length() - 1) : cell);
          // A spreadsheet error, such as #REF!, names neither a group nor a patient.
          boolean missing = NamedColumnTable.isMissing(key) || key.matches("#[a-z/0]+[!?]");
          cells.set(
              column,
              missing ? "" : canonicalValues.computeIfAbsent(column + ":" + key, _ -> cell));
        }
      }
      rowsByKey
          .computeIfAbsent(
              NamedColumnTable.normalizeKey(cells.get(getKeyColumn())), _ -> new ArrayList<>())
          .add(cells);
    }
  }

  /**
   * Reads the table for {@code cohort}, whose cases have the metadata of their directory layout.
   */
  public static CaseTable readForCohort(Path file, List<Case> cohort) {
    return new CaseTable(file, readRows(file, Optional.empty(), List.of()), cohort);
  }

  /**
   * Reads a table keyed by case or patient.
   *
   * @param valueColumns additional column names that identify the sheet and its header row
   */
  public static Table readRows(Path file, Optional<String> sheet, List<String> valueColumns) {
    Table table =
        TableFiles.readTable(
            file,
            sheet,
            Stream.of(CASE_COLUMN_NAMES, PATIENT_COLUMN_NAMES).flatMap(Stream::of).toList(),
            valueColumns);
    if (findKeyColumn(table) < 0) {
      throw new CuspidException(
          file
              + ": missing column 'case' or 'patient'; found columns: "
              + String.join(", ", table.columns()));
    }
    return table;
  }

  /** Returns the index of the case column, or else of the patient column. */
  public static int findKeyColumn(Table table) {
    return TableFiles.findColumn(table, CASE_COLUMN_NAMES) < 0
        ? TableFiles.findColumn(table, PATIENT_COLUMN_NAMES)
        : TableFiles.findColumn(table, CASE_COLUMN_NAMES);
  }

  /**
   * Returns {@code subject} with the metadata of its row; empty if no row matches.
   *
   * @param fileName an alternative key for the row
   */
  public Optional<Case> findCaseWithMetadata(Case subject, String fileName) {
    List<String> names =
        caseColumn < 0 ? List.of(subject.getPatientOrId()) : List.of(subject.id(), fileName);
    return names.stream()
        .flatMap(name -> findRow(name).stream())
        .findFirst()
        .map(row -> applyRow(subject, row));
  }

  /** Throws if {@code matchCount}, the number of cases with a row, is 0. */
  public void requireMatchingRows(int matchCount) {
    if (matchCount == 0) {
      throw new CuspidException(file + ": no row matches any case" + exampleSuffix);
    }
  }

  private Optional<List<String>> findRow(String name) {
    List<List<String>> rows =
        rowsByKey.getOrDefault(NamedColumnTable.normalizeKey(name), List.of());
    long variantCount = countDistinctRows(rows, getKeyColumn());
    if (variantCount > 1) {
      throw new CuspidException(
          file + ": " + name + " has " + variantCount + " conflicting rows; keep one. " + ID_RULE);
    }
    return rows.stream().findFirst();
  }

  /** Counts the rows that differ in any column but {@code keyColumn}. */
  public static long countDistinctRows(List<List<String>> rows, int keyColumn) {
    return rows.stream()
        .map(row -> List.of(row.subList(0, keyColumn), row.subList(keyColumn + 1, row.size())))
        .distinct()
        .count();
  }

  /** Returns the index of the patient column, or -1. */
  public static int findPatientColumn(Table table) {
    return TableFiles.findColumn(table, PATIENT_COLUMN_NAMES);
  }

  private Case applyRow(Case subject, List<String> row) {
    Map<String, String> groups = new LinkedHashMap<>(subject.groups());
    for (int column = 0; column < columns.size(); column++) {
      if (column != caseColumn && column != patientColumn && !row.get(column).isEmpty()) {
        groups.put(columns.get(column), row.get(column));
      }
    }
    String patientCell = patientColumn < 0 ? "" : row.get(patientColumn);
    String patient =
        patientCell.isEmpty()
            ? subject.patient()
            : datasetPatientIds.getOrDefault(
                NamedColumnTable.normalizeKey(patientCell), patientCell);
    Case annotated = subject.withPatient(patient).withGroups(Collections.unmodifiableMap(groups));
    String timePoint = timePointColumn < 0 ? "" : row.get(timePointColumn);
    return timePoint.isEmpty() ? annotated : annotated.withTimePoint(timePoint);
  }

  private int getKeyColumn() {
    return caseColumn < 0 ? patientColumn : caseColumn;
  }
}
