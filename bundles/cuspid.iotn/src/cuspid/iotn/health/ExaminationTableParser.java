package cuspid.iotn.health;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Table;
import cuspid.dataset.PhotoLabels;
import cuspid.io.NamedColumnTable;
import cuspid.io.TableFiles;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recognises the columns of a table of measurements and parses its cells. */
final class ExaminationTableParser {
  private static final String[] ABSENT_TEETH_COLUMN = {"absent_teeth"};
  private static final String[] EXTRACTED_TEETH_COLUMN = {"extracted_teeth", "extracted"};
  private static final Pattern YES = Pattern.compile("yes|y|true|1(\\.0+)?|x|present|competent");
  private static final Pattern NO = Pattern.compile("no|n|false|0(\\.0+)?|none|absent|incompetent");

  private static final int TEETH_PER_QUADRANT = 8;

  /** Well above the height of an incisor's crown. Overbite is often recorded in percent. */
  private static final double MAX_OVERBITE_MM = 15;

  /** The signs that indicate a trait on their own, other than signed lengths and hypodontia. */
  private static final Set<ClinicalSign> TRAIT_SIGNS =
      EnumSet.of(
          ClinicalSign.DISPLACEMENT,
          ClinicalSign.CROSSBITE,
          ClinicalSign.SCISSOR_BITE,
          ClinicalSign.MOLARS_NOT_CLASS_I,
          ClinicalSign.IMPEDED_ERUPTION,
          ClinicalSign.CLEFT,
          ClinicalSign.SUBMERGED,
          ClinicalSign.TIPPED,
          ClinicalSign.SUPERNUMERARY);

  /** A column whose name contains one of these stems is assumed to be intended for grading. */
  private static final Map<String, ClinicalSign> STEMS =
      Map.of(
          "overjet", ClinicalSign.OVERJET,
          "overbite", ClinicalSign.OVERBITE,
          "displacement", ClinicalSign.DISPLACEMENT,
          "crossbite", ClinicalSign.CROSSBITE,
          "scissor", ClinicalSign.SCISSOR_BITE,
          "hypodontia", ClinicalSign.HYPODONTIA,
          "impeded", ClinicalSign.IMPEDED_ERUPTION,
          "cleft", ClinicalSign.CLEFT,
          "supernumerar", ClinicalSign.SUPERNUMERARY,
          "submerged", ClinicalSign.SUBMERGED);

  private final List<ClinicalSign> signs;
  private final List<String> unrecognisedColumns = new ArrayList<>();

  /** Rejects a table in which a trait would be ignored because of an unrecognised header. */
  ExaminationTableParser(NamedColumnTable columns) {
    Table table = columns.table();
    signs =
        Stream.of(ClinicalSign.values())
            .filter(sign -> TableFiles.findColumn(table, sign.getColumnAliases()) >= 0)
            .toList();
    List<Integer> recognisedIndices =
        getColumnAliases().map(names -> TableFiles.findColumn(table, names)).toList();
    IntStream.range(0, table.columns().size())
        .filter(column -> !recognisedIndices.contains(column))
        .forEach(column -> unrecognisedColumns.add(table.columns().get(column)));
    for (String name : unrecognisedColumns) {
      String normalisedName = NamedColumnTable.foldCase(name).replaceAll("[^a-z]", "");
      STEMS.forEach((stem, sign) -> {
        if (normalisedName.contains(stem) && !signs.contains(sign)) {
          throw new CuspidException(
              columns.file()
                  + ": the column "
                  + name
                  + " is not recognised; is it "
                  + sign.getColumnName()
                  + "?");
        }
      });
    }
  }

  /** The accepted header names of each supported column. */
  static Stream<String[]> getColumnAliases() {
    return Stream.concat(
        Stream.of(ClinicalSign.values()).map(ClinicalSign::getColumnAliases),
        Stream.of(ABSENT_TEETH_COLUMN, EXTRACTED_TEETH_COLUMN, PhotoLabels.getGradeColumnNames()));
  }

  /** The columns that are not parsed. */
  List<String> getUnrecognisedColumns() {
    return unrecognisedColumns;
  }

  ClinicalExamination parseRow(NamedColumnTable.NamedRow row) {
    Map<ClinicalSign, Double> values = new EnumMap<>(ClinicalSign.class);
    for (ClinicalSign sign : signs) {
      parseValue(row, sign).ifPresent(value -> values.put(sign, value));
    }
    if (!values.isEmpty()) {
      markUnknownSigns(row, values);
    }
    if (values.getOrDefault(ClinicalSign.TRAUMA, 0.0) == 1
        && values.getOrDefault(ClinicalSign.GINGIVAL_CONTACT, 1.0) == 0) {
      throw row.createException("gingival_trauma is yes, but gingival_contact is no");
    }
    return new ClinicalExamination(
        values,
        parseTeeth(row, ABSENT_TEETH_COLUMN),
        parseTeeth(row, EXTRACTED_TEETH_COLUMN),
        PhotoLabels.parseGrade(row, PhotoLabels.getGradeColumnNames()).orElse(null),
        List.of());
  }

  /**
   * A trait with a column but no value is unknown, and not absent. An unknown qualifier, such as
   * lip competence, already widens the grade of its trait.
   */
  private void markUnknownSigns(NamedColumnTable.NamedRow row, Map<ClinicalSign, Double> values) {
    markUnknownLength(values, ClinicalSign.OVERJET, ClinicalSign.REVERSE_OVERJET);
    markUnknownLength(values, ClinicalSign.OVERBITE, ClinicalSign.OPEN_BITE);
    signs.stream()
        .filter(TRAIT_SIGNS::contains)
        .forEach(sign -> values.putIfAbsent(sign, ClinicalExamination.UNKNOWN_VALUE));
    // An empty list of absent teeth means none.
    String absentTeeth = NamedColumnTable.foldCase(row.getStringOrEmpty(ABSENT_TEETH_COLUMN));
    if (signs.contains(ClinicalSign.HYPODONTIA)
        || absentTeeth.length() > 1 && isBlank(absentTeeth)
        || absentTeeth.equals("?")) {
      values.putIfAbsent(ClinicalSign.HYPODONTIA, ClinicalExamination.UNKNOWN_PRESENCE);
    }
  }

  /** A positive value in the column {@code negated} determines the {@code signed} length. */
  private void markUnknownLength(
      Map<ClinicalSign, Double> values, ClinicalSign signed, ClinicalSign negated) {
    boolean hasBlankCell =
        signs.contains(signed) || signs.contains(negated) && !values.containsKey(negated);
    if (hasBlankCell && values.getOrDefault(negated, 0.0) == 0) {
      values.putIfAbsent(signed, ClinicalExamination.UNKNOWN_VALUE);
    }
  }

  private static boolean isBlank(String cell) {
    return NamedColumnTable.isMissing(cell) || cell.equals("unknown");
  }

  private static Optional<Double> parseValue(NamedColumnTable.NamedRow row, ClinicalSign sign) {
    String cell = NamedColumnTable.foldCase(row.getStringOrEmpty(sign.getColumnAliases()));
    if (isBlank(cell)) {
      return Optional.empty();
    }
    if (sign.valueType == ClinicalSign.SignValueType.SIGNED
        || sign.valueType == ClinicalSign.SignValueType.LENGTH) {
      Optional<Double> length = PhotoLabels.parseMillimetres(row, sign.getColumnAliases());
      if (sign.valueType == ClinicalSign.SignValueType.LENGTH && length.orElse(0.0) < 0) {
        throw row.createException(sign.getColumnName() + " cannot be negative");
      }
      if (sign == ClinicalSign.OVERBITE && length.orElse(0.0) > MAX_OVERBITE_MM) {
        throw row.createException("overbite_mm exceeds 15 mm; it may be a percentage");
      }
      return length;
    }
    String token = cell.replaceFirst("\\.$", "");
    if (NO.matcher(token).matches()) {
      return Optional.of(0.0);
    }
    if (sign.valueType == ClinicalSign.SignValueType.COUNT && Character.isDigit(cell.charAt(0))) {
      double count = row.getDouble(sign.getColumnAliases());
      if (count != Math.rint(count) || count > TEETH_PER_QUADRANT) {
        throw row.createException(
            sign.getColumnName() + " is not the number of teeth missing in one quadrant");
      }
      return Optional.of(count);
    }
    if (YES.matcher(token).matches()) {
      return Optional.of(
          sign.valueType == ClinicalSign.SignValueType.COUNT
              ? ClinicalExamination.UNKNOWN_VALUE
              : 1);
    }
    if (sign.valueType == ClinicalSign.SignValueType.FLAG_OR_TEETH && cell.matches("\\d\\d.*")) {
      return Optional.of(parseTeeth(row, sign.getColumnAliases()).isEmpty() ? 0.0 : 1.0);
    }
    throw row.createException(sign.getColumnName() + " is neither yes nor no");
  }

  private static List<Integer> parseTeeth(NamedColumnTable.NamedRow row, String... column) {
    String cell = NamedColumnTable.foldCase(row.getStringOrEmpty(column));
    if (isBlank(cell) || NO.matcher(cell).matches()) {
      return List.of();
    }
    // A spreadsheet that parses 14,24 as a number saves it as 14.24.
    List<String> tokens = List.of(cell.split("[\\s,;.+/]+"));
    if (!tokens.stream()
        .allMatch(
            candidate -> candidate.matches("\\d\\d") && Fdi.isTooth(Integer.parseInt(candidate)))) {
      throw row.createException(column[0] + " is not a list of FDI numbers, such as 14 24");
    }
    return tokens.stream().map(Integer::valueOf).distinct().toList();
  }
}
