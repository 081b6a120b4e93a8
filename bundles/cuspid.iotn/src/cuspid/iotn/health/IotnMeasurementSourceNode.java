package cuspid.iotn.health;

import cuspid.api.CaseContext;
import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Table;
import cuspid.dataset.CaseTable;
import cuspid.dataset.DatasetDetector;
import cuspid.io.NamedColumnTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table of measurements with one case per row. */
public final class IotnMeasurementSourceNode
    implements SourceNode<IotnMeasurementSourceNode.Settings> {
  static final Output<ClinicalExamination> EXAMINATION =
      Output.of("examination", ClinicalExamination.class);

  private static final Pattern SUMMARY_ROW_PATTERN =
      Pattern.compile("(?i)((grand )?totals?|sum|mean|average|median|sd):?");

  record Settings(
      @Setting(help = "A CSV or XLSX table with case, overjet_mm, overbite_mm and other traits")
          Path table,
      @Setting(help = "The sheet to read, if several of the workbook's hold measurements")
          Optional<String> sheet) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "iotn.measurements", Settings.class, "Reads manually entered measurements for the IOTN")
        .out(EXAMINATION);
  }

  @Override
  public List<Problem> check(Settings settings) {
    try {
      NamedColumnTable columns = readTable(settings.table(), settings.sheet());
      if (new ExaminationTableParser(columns).getUnrecognisedColumns().size()
          == columns.table().columns().size()) {
        throw new CuspidException(
            settings.table()
                + ": none of its columns is a trait: "
                + String.join(", ", columns.table().columns()));
      }
      return List.of();
    } catch (CuspidException e) {
      return List.of(
          new Problem(
              "table",
              String.valueOf(e.getMessage()),
              "See docs/iotn.md for the columns, and for --sheet."));
    }
  }

  @Override
  public List<Item> list(Settings settings, Context context) {
    NamedColumnTable columns = readTable(settings.table(), settings.sheet());
    var parser = new ExaminationTableParser(columns);
    int nameColumn = CaseTable.findKeyColumn(columns.table());
    List<String> unrecognisedColumns = new ArrayList<>(parser.getUnrecognisedColumns());
    unrecognisedColumns.remove(columns.table().columns().get(nameColumn));
    int patientColumn = CaseTable.findPatientColumn(columns.table());
    if (patientColumn >= 0) {
      unrecognisedColumns.remove(columns.table().columns().get(patientColumn));
    }
    if (!unrecognisedColumns.isEmpty()) {
      context.note(
          "these columns are not traits and were ignored: "
              + String.join(", ", unrecognisedColumns));
    }
    Map<String, List<NamedColumnTable.NamedRow>> rowsByCase = new LinkedHashMap<>();
    Map<String, String> idsByKey = new HashMap<>();
    List<NamedColumnTable.NamedRow> rows = columns.getRows();
    for (int i = 0; i < rows.size(); i++) {
      String id = rows.get(i).cells().get(nameColumn);
      if (SUMMARY_ROW_PATTERN.matcher(id).matches()) {
        context.note("the row " + id + " is a summary row and was skipped");
        continue;
      }
      String caseId =
          id.isEmpty()
              ? "row " + (i + 1)
              : idsByKey.computeIfAbsent(NamedColumnTable.normalizeKey(id), _ -> id);
      rowsByCase.computeIfAbsent(caseId, _ -> new ArrayList<>()).add(rows.get(i));
    }
    String dataSet = DatasetDetector.createDatasetName(settings.table(), settings.table());
    List<Item> items = new ArrayList<>();
    rowsByCase.forEach((id, caseRows) ->
        items.add(
            new Item(
                new Case(id, findPatient(caseRows.getFirst(), patientColumn), dataSet, Map.of()),
                List.of(),
                caseContext -> readCase(caseRows, nameColumn, parser, caseContext))));
    return items;
  }

  private static @Nullable String findPatient(NamedColumnTable.NamedRow row, int patientColumn) {
    return patientColumn < 0 || NamedColumnTable.isMissing(row.cells().get(patientColumn))
        ? null
        : row.cells().get(patientColumn);
  }

  private static void readCase(
      List<NamedColumnTable.NamedRow> rows,
      int nameColumn,
      ExaminationTableParser parser,
      CaseContext context) {
    NamedColumnTable.NamedRow row = rows.getFirst();
    if (row.cells().get(nameColumn).isEmpty()) {
      throw row.createException("the case name is empty");
    }
    if (CaseTable.countDistinctRows(
            rows.stream().map(NamedColumnTable.NamedRow::cells).toList(), nameColumn)
        > 1) {
      throw row.createException(
          "another row has the same case name and different values; keep one, or rename it. "
              + CaseTable.ID_RULE);
    }
    context.put(EXAMINATION, parser.parseRow(row));
  }

  private static NamedColumnTable readTable(Path file, Optional<String> sheet) {
    Table table =
        CaseTable.readRows(
            file, sheet, ExaminationTableParser.getColumnAliases().flatMap(Stream::of).toList());
    if (table.rows().isEmpty()) {
      throw new CuspidException(file + ": it has a header but no rows");
    }
    return new NamedColumnTable(file, table);
  }
}
