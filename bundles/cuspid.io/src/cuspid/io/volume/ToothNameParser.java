package cuspid.io.volume;

import cuspid.data.Fdi;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Identifies the tooth in the name of a label or segment. */
final class ToothNameParser {
  private static final Pattern WORD_BOUNDARY =
      Pattern.compile("[^\\p{L}\\d]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{L})(?=\\d)");
  private static final String QUALIFIER =
      "(?:tooth|teeth|zahn|dent|fdi|t|no|nr|pulp|root|canal|crown|enamel|dentine?)";
  private static final Pattern NUMBERED_NAME =
      Pattern.compile("(?:" + QUALIFIER + " ){0,3}(\\d\\d?)(?: " + QUALIFIER + "){0,3}");
  private static final Pattern PALMER_NAME =
      Pattern.compile("([ul])([rl]) ([1-8])(?: " + QUALIFIER + "){0,3}");
  private static final Pattern OTHER_STRUCTURE =
      Pattern.compile(
          "implant|bracket|pontic|bridge|abutment|socket|ligament|pdl|bone|lesion|cyst|gingiva|^crown \\d+$|^canal \\d+$");

  /** In mesial to distal order. */
  private static final List<Pattern> TOOTH_TYPES =
      Stream.of(
              "central incisor",
              "lateral incisor",
              "canine",
              "(first|1st) premolar",
              "(second|2nd) premolar",
              "(first|1st) (primary |deciduous )?molar",
              "(second|2nd) (primary |deciduous )?molar",
              "(third|3rd) molar|wisdom")
          .map(Pattern::compile)
          .toList();

  private ToothNameParser() {}

  /**
   * Returns the number in a name such as {@code tooth 23}, which may be in any scheme; else the FDI
   * number of a name in words; else 0. A pulp maps to its tooth.
   */
  static int parseTooth(String name) {
    int number = parseNumber(name);
    return number > 0 ? number : parseDescription(name);
  }

  /** Returns the number in a name such as {@code 23} or {@code pulp 23}, or 0. */
  static int parseNumber(String name) {
    String words = normalizeName(name);
    Matcher matcher = NUMBERED_NAME.matcher(words);
    return matcher.matches() && !OTHER_STRUCTURE.matcher(words).find()
        ? Integer.parseInt(matcher.group(1))
        : 0;
  }

  static boolean isPulp(String name) {
    return normalizeName(name).matches(".*(pulp|canal).*");
  }

  /** Whether {@code name} has an FDI number or a tooth type, and names no other structure. */
  static boolean mentionsTooth(String name) {
    String words = normalizeName(name);
    return !OTHER_STRUCTURE.matcher(words).find()
        && Stream.of(words.split(" "))
            .anyMatch(word ->
                word.matches("incisor|canine|(pre)?molar")
                    || word.matches("\\d\\d") && Fdi.isTooth(Integer.parseInt(word)));
  }

  private static int parseDescription(String name) {
    String words = normalizeName(name);
    Matcher palmer = PALMER_NAME.matcher(words);
    if (palmer.matches()) {
      return 10 * getQuadrant("u".equals(palmer.group(1)), "r".equals(palmer.group(2)))
          + Integer.parseInt(palmer.group(3));
    }
    boolean upper = words.contains("upper") || words.contains("maxillary");
    boolean lower = words.contains("lower") || words.contains("mandibular");
    boolean right = words.contains("right");
    if (upper == lower
        || right == words.contains("left")
        || OTHER_STRUCTURE.matcher(words).find()) {
      return 0;
    }
    boolean primary = words.contains("primary") || words.contains("deciduous");
    int quadrant = getQuadrant(upper, right) + (primary ? 4 : 0);
    for (int type = 1; type <= TOOTH_TYPES.size(); type++) {
      if (TOOTH_TYPES.get(type - 1).matcher(words).find()) {
        return 10 * quadrant + (primary && type > 5 ? type - 2 : type);
      }
    }
    return 0;
  }

  private static int getQuadrant(boolean upper, boolean right) {
    return upper ? right ? 1 : 2 : right ? 4 : 3;
  }

  private static String normalizeName(String name) {
    return WORD_BOUNDARY.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
  }
}
