package cuspid.external;

import cuspid.data.CuspidException;
import cuspid.io.InputFiles;
import cuspid.io.NamedColumnTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Parses tooth numbers from a vendor's file names. */
final class ToothFileNames {
  private static final Pattern NON_TOOTH_WORD =
      Pattern.compile("(?<!\\p{L})(gingiva[el]?|gums?|base|zahnfleisch|gencive)(?!\\p{L})");

  /** Palmer's notation in letters, such as UR6. */
  private static final Pattern PALMER =
      Pattern.compile("(?<!\\p{L})(ur|ul|ll|lr)[ _-]?([1-8])(?!\\d)");

  /** An FDI number with separated digits, such as 1.6, as the last number in the name. */
  private static final Pattern SEPARATED_FDI =
      Pattern.compile("(?<![\\d.])([1-8])[.-]([1-8])(?=\\D*$)");

  private static final Pattern PREFIXED_NUMBER =
      Pattern.compile("(?:tooth|teeth|fdi|crown|zahn|dente?|diente|#)[ _.-]*0*(\\d\\d?)(?!\\d)");

  private static final Pattern NUMBER = Pattern.compile("0*(\\d+)");

  private ToothFileNames() {}

  /** Returns the number of each tooth file, in the vendor's numbering scheme. */
  static Map<Path, Integer> parseNumbers(List<Path> files, String caseId) {
    Map<Path, Integer> numbers = new LinkedHashMap<>();
    Map<Path, List<String>> unprefixed = new LinkedHashMap<>();
    List<String> stems = new ArrayList<>();
    for (Path file : files) {
      String name =
          stripCaseId(
              NamedColumnTable.foldCase(InputFiles.getStem(file)),
              NamedColumnTable.foldCase(caseId));
      Matcher palmer = PALMER.matcher(name);
      name = SEPARATED_FDI.matcher(name).replaceFirst("$1$2");
      Matcher prefixed = PREFIXED_NUMBER.matcher(name);
      if (NON_TOOTH_WORD.matcher(name).find()) {
        continue;
      }
      if (NUMBER.matcher(name).find()) {
        stems.add(name);
      }
      if (palmer.find()) {
        int quadrant = List.of("ur", "ul", "ll", "lr").indexOf(palmer.group(1)) + 1;
        numbers.put(file, 10 * quadrant + Integer.parseInt(palmer.group(2)));
      } else if (prefixed.find()) {
        numbers.put(file, Integer.parseInt(prefixed.group(1)));
      } else {
        unprefixed.put(file, NUMBER.matcher(name).results().map(r -> r.group(1)).toList());
      }
    }
    // A name without a tooth number, or with only numbers common to all names, is the full scan's.
    unprefixed
        .values()
        .removeIf(candidates ->
            candidates.stream().allMatch(n -> isUnrelatedNumber(n, candidates, stems)));
    if (!unprefixed.isEmpty()) {
      numbers.putAll(parseVaryingNumbers(unprefixed));
    }
    numbers.values().removeIf(number -> number == 0);
    return numbers;
  }

  /** Removes the case id prefix, unless it is the entire name. */
  private static String stripCaseId(String name, String caseId) {
    return name.replaceFirst("^" + Pattern.quote(caseId) + "[ _.-]", "");
  }

  private static boolean isUnrelatedNumber(
      String number, List<String> nameNumbers, List<String> stems) {
    Pattern exactNumber = Pattern.compile("(?<!\\d)0*" + number + "(?!\\d)");
    boolean shared = stems.size() > 1 && stems.stream().allMatch(exactNumber.asPredicate());
    return number.length() > 2
        || (shared && nameNumbers.indexOf(number) == nameNumbers.lastIndexOf(number));
  }

  /** Dates and order numbers are constant across {@code names}; the tooth number varies. */
  private static Map<Path, Integer> parseVaryingNumbers(Map<Path, List<String>> names) {
    int[] counts = names.values().stream().mapToInt(List::size).distinct().toArray();
    List<Integer> indices =
        new ArrayList<>(IntStream.range(0, counts.length == 1 ? counts[0] : 0).boxed().toList());
    indices.removeIf(i -> names.values().stream().anyMatch(n -> n.get(i).length() > 2));
    if (indices.size() > 1) {
      indices.removeIf(i -> names.values().stream().map(n -> n.get(i)).distinct().count() == 1);
    }
    if (indices.size() != 1) {
      throw new CuspidException(
          "cannot determine the tooth number in the name of "
              + names.keySet().iterator().next()
              + ": use a name such as tooth_16");
    }
    Map<Path, Integer> numbers = new LinkedHashMap<>();
    names.forEach((file, nameNumbers) ->
        numbers.put(file, Integer.parseInt(nameNumbers.get(indices.getFirst()))));
    return numbers;
  }
}
