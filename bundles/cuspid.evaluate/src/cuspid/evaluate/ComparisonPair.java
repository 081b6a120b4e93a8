package cuspid.evaluate;

import java.util.ArrayList;
import java.util.List;

/** Two items to compare. */
record ComparisonPair<T>(T a, T b) {
  /** Returns all 2-combinations of {@code items}, in order. */
  static <T> List<ComparisonPair<T>> listCombinations(List<T> items) {
    List<ComparisonPair<T>> pairs = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      for (T other : items.subList(i + 1, items.size())) {
        pairs.add(new ComparisonPair<>(items.get(i), other));
      }
    }
    return pairs;
  }
}
