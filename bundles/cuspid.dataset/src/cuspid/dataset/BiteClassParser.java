package cuspid.dataset;

import cuspid.data.BiteClasses;
import cuspid.data.BiteTrait;
import cuspid.data.CuspidException;
import cuspid.data.Table;
import cuspid.io.NamedColumnTable;
import cuspid.io.TableFiles;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Parses occlusion classes from table cells, in the terminology of Cuspid or of Bits2Bites. */
public final class BiteClassParser {
  private static final Set<String> UNKNOWN_VALUES = Set.of("", "unknown", "na", "n", "nan", "null");
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "1",
          "i",
          "2",
          "ii",
          "3",
          "iii",
          "centred",
          "centered",
          "crossbite",
          "cross",
          "scissors",
          "scissor",
          "reverse",
          "inverted",
          "deepbite",
          "deep",
          "openbite",
          "open");

  private BiteClassParser() {}

  /** Returns the trait that {@code column} names. */
  public static Optional<BiteTrait> findTrait(String column) {
    Table header = new Table(List.of(column), List.of());
    return Stream.of(BiteTrait.values())
        .filter(trait -> TableFiles.findColumn(header, getColumnNames(trait)) == 0)
        .findFirst();
  }

  /**
   * Parses {@code cells}, keyed by column name. An absent cell or the value Unknown gives no class.
   */
  public static BiteClasses parseClasses(Map<String, String> cells) {
    Map<BiteTrait, Integer> classIndices = new EnumMap<>(BiteTrait.class);
    cells.forEach((column, cell) ->
        findTrait(column)
            .ifPresent(trait -> {
              if (classIndices.put(trait, parseClassIndex(trait, column, cell)) != null) {
                throw new CuspidException("two columns specify the trait " + trait.getKey());
              }
            }));
    return BiteTrait.toBiteClasses(trait -> classIndices.getOrDefault(trait, BiteTrait.UNKNOWN));
  }

  private static String[] getColumnNames(BiteTrait trait) {
    return switch (trait) {
      case RIGHT, LEFT ->
          new String[] {
            trait.getKey(),
            trait.getKey() + " class",
            trait.getKey() + " sagittal",
            trait.getTitle()
          };
      case ANTERIOR -> new String[] {"anterior", "anterior bite"};
      case TRANSVERSE ->
          new String[] {"transverse", "transverse bite", "transversal", "transversal bite"};
      case MIDLINE -> new String[] {"midline", "midlines", "median line", "median lines"};
    };
  }

  /**
   * The first token determines the class: "Class II Full" is II, and "Cross Bite 15-16" is cross.
   */
  private static int parseClassIndex(BiteTrait trait, String column, String cell) {
    List<String> tokens =
        Stream.of(NamedColumnTable.foldCase(cell).split("[^\\p{L}\\p{N}]+"))
            .filter(token -> !token.isEmpty() && !token.equals("class"))
            .map(token -> SYNONYMS.getOrDefault(token, token))
            .toList();
    String token = tokens.isEmpty() ? "" : tokens.getFirst();
    if (trait == BiteTrait.TRANSVERSE && token.equals("scissor") && tokens.contains("cross")) {
      token = "cross";
    } else if (trait == BiteTrait.MIDLINE && token.equals("normal")) {
      token = "centered";
    }
    List<String> classNames =
        trait.getClassNames().stream().map(NamedColumnTable::foldCase).toList();
    int index = classNames.indexOf(token);
    // The 1 in II/1 is a division, and a crossbite takes precedence over a scissor bite.
    if (trait != BiteTrait.TRANSVERSE
        && index >= 0
        && Stream.of(NamedColumnTable.foldCase(cell).split("\\P{L}+"))
            .anyMatch(other -> classNames.contains(other) && classNames.indexOf(other) != index)) {
      throw new CuspidException(
          "'" + cell + "' in the column " + column + " contains two classes; keep one");
    }
    if (index < 0 && !UNKNOWN_VALUES.contains(token)) {
      throw new CuspidException(
          "'"
              + cell
              + "' in the column "
              + column
              + " is not one of "
              + String.join(", ", trait.getClassNames())
              + " or unknown");
    }
    return index < 0 ? BiteTrait.UNKNOWN : index;
  }
}
