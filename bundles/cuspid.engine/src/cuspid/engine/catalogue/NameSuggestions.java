package cuspid.engine.catalogue;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Remedies for an unknown name. */
public final class NameSuggestions {
  private NameSuggestions() {}

  /** Suggests the nearest known name, or else lists all of them. */
  public static String suggestOrList(String unknownName, List<String> knownNames) {
    return suggestNearest(unknownName, knownNames)
        .orElse(
            knownNames.isEmpty()
                ? "There are none."
                : "Choose from " + String.join(", ", knownNames) + ".");
  }

  /** Suggests the nearest known name, if its edit distance is small. */
  public static Optional<String> suggestNearest(String unknownName, List<String> knownNames) {
    String lowerCaseName = unknownName.toLowerCase(Locale.ROOT);
    int maxDistance = Math.min(2, (lowerCaseName.length() + 1) / 3);
    return knownNames.stream()
        .filter(name -> Math.abs(name.length() - lowerCaseName.length()) <= maxDistance)
        .filter(name ->
            computeEditDistance(lowerCaseName, name.toLowerCase(Locale.ROOT)) <= maxDistance)
        .min(
            Comparator.comparingInt(
                name -> computeEditDistance(lowerCaseName, name.toLowerCase(Locale.ROOT))))
        .map(name -> "Did you mean " + name + "?");
  }

  /** Levenshtein distance. */
  private static int computeEditDistance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int substitutionCost = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(substitutionCost, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
