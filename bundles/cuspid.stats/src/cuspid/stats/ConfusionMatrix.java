package cuspid.stats;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A confusion matrix. A ratio with a zero denominator is NaN. Macro averages follow scikit-learn
 * with {@code zero_division=nan}: they cover the classes that occur in the ground truth or the
 * predictions, and omit an undefined ratio.
 *
 * @param counts one row per true class, with one column per predicted class and a last column for
 *     no prediction
 */
public record ConfusionMatrix(int[][] counts) {
  public int getClassCount() {
    return counts.length;
  }

  public int getTotalCount() {
    return IntStream.range(0, getClassCount()).map(this::getSupport).sum();
  }

  /** Returns the number of cases whose true class is {@code label}. */
  public int getSupport(int label) {
    return Arrays.stream(counts[label]).sum();
  }

  /**
   * Returns the number of predictions of {@code label}; the index {@link #getClassCount} denotes no
   * prediction.
   */
  public int getPredictedCount(int label) {
    return Arrays.stream(counts).mapToInt(row -> row[label]).sum();
  }

  public double computeAccuracy() {
    return IntStream.range(0, getClassCount()).map(this::getTruePositives).sum()
        / (double) getTotalCount();
  }

  /** Sensitivity. */
  public double computeRecall(int label) {
    return getTruePositives(label) / (double) getSupport(label);
  }

  /** The positive predictive value. */
  public double computePrecision(int label) {
    return getTruePositives(label) / (double) getPredictedCount(label);
  }

  /**
   * A case without a prediction is not a true negative; otherwise failures would increase the
   * specificity.
   */
  public double computeSpecificity(int label) {
    return getTrueNegatives(label) / (double) (getTotalCount() - getSupport(label));
  }

  public double computeF1(int label) {
    return 2.0 * getTruePositives(label) / (getSupport(label) + getPredictedCount(label));
  }

  /** Returns the macro average of a {@code metric} such as {@link #computeF1}. */
  public double computeMacroAverage(IntToDoubleFunction metric) {
    return SampleSummary.of(getOccurringClasses().mapToDouble(metric).toArray()).mean();
  }

  IntStream getOccurringClasses() {
    return IntStream.range(0, getClassCount())
        .filter(label -> getSupport(label) + getPredictedCount(label) > 0);
  }

  private int getTruePositives(int label) {
    return counts[label][label];
  }

  private int getTrueNegatives(int label) {
    return IntStream.range(0, getClassCount())
        .filter(other -> other != label)
        .map(other -> getSupport(other) - counts[other][label] - counts[other][getClassCount()])
        .sum();
  }
}
