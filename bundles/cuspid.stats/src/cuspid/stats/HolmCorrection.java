package cuspid.stats;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The Holm-Bonferroni correction for multiple comparisons. */
public final class HolmCorrection {
  private HolmCorrection() {}

  /**
   * Returns the adjusted p-values in input order. NaN values are preserved and do not count as
   * tests.
   */
  public static double[] adjustPValues(double... pValues) {
    List<Integer> ascendingIndices =
        IntStream.range(0, pValues.length)
            .filter(i -> !Double.isNaN(pValues[i]))
            .boxed()
            .sorted(Comparator.comparingDouble(i -> pValues[i]))
            .toList();
    double[] adjusted = pValues.clone();
    double runningMaximum = 0;
    int remainingCount = ascendingIndices.size();
    for (int i : ascendingIndices) {
      runningMaximum = Math.max(runningMaximum, Math.min(1, remainingCount * pValues[i]));
      adjusted[i] = runningMaximum;
      remainingCount--;
    }
    return adjusted;
  }
}
