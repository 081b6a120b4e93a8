package cuspid.stats;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** One-vs-rest receiver operating characteristic analysis. */
public final class RocAnalysis {
  private final double[] scores;
  private final boolean[] positive;
  private final int[] descendingOrder;

  /**
   * The operating points, from (0, 0) to (1, 1). They are NaN unless both positive and negative
   * cases occur.
   */
  public record RocCurve(double[] falsePositiveRate, double[] truePositiveRate) {
    public double computeAuc() {
      double area = falsePositiveRate.length < 2 ? Double.NaN : 0;
      for (int i = 1; i < falsePositiveRate.length; i++) {
        double width = falsePositiveRate[i] - falsePositiveRate[i - 1];
        area += width * (truePositiveRate[i] + truePositiveRate[i - 1]) / 2;
      }
      return area;
    }
  }

  public RocAnalysis(double[] scores, boolean[] positive) {
    this.scores = scores.clone();
    this.positive = positive.clone();
    descendingOrder =
        IntStream.range(0, scores.length)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> -scores[i]))
            .mapToInt(i -> i)
            .toArray();
  }

  /**
   * Returns the curve with each case weighted by {@code sampleWeights}. Tied scores form one step.
   */
  public RocCurve computeCurve(int[] sampleWeights) {
    double[] falsePositives = new double[descendingOrder.length + 1];
    double[] truePositives = new double[descendingOrder.length + 1];
    int lastIndex = 0;
    for (int i = 0; i < descendingOrder.length; i++) {
      int caseIndex = descendingOrder[i];
      if (i == 0 || scores[caseIndex] != scores[descendingOrder[i - 1]]) {
        lastIndex++;
        falsePositives[lastIndex] = falsePositives[lastIndex - 1];
        truePositives[lastIndex] = truePositives[lastIndex - 1];
      }
      (positive[caseIndex] ? truePositives : falsePositives)[lastIndex] += sampleWeights[caseIndex];
    }
    return new RocCurve(toRates(falsePositives, lastIndex), toRates(truePositives, lastIndex));
  }

  private static double[] toRates(double[] counts, int lastIndex) {
    return Arrays.stream(counts, 0, lastIndex + 1)
        .map(count -> count / counts[lastIndex])
        .toArray();
  }
}
