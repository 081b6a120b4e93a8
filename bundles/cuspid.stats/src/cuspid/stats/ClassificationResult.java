package cuspid.stats;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One classifier's predictions on one task, with the ground truth. */
public record ClassificationResult(List<String> classes, List<ClassPrediction> predictions) {
  /** The predicted class if the classifier failed or abstained. It counts as incorrect. */
  public static final int NO_PREDICTION = -1;

  /**
   * The prediction for one case. Classes are indices.
   *
   * @param probabilities one per class; empty if the classifier outputs none
   */
  public record ClassPrediction(
      String patient, int trueClass, int predictedClass, double[] probabilities) {
    public boolean isCorrect() {
      return trueClass == predictedClass;
    }
  }

  /** The classification metrics. All except accuracy are macro-averaged over the classes. */
  public enum ClassificationMetric {
    ACCURACY("Accuracy"),
    ROC_AUC("ROC-AUC"),
    RECALL("Recall"),
    PRECISION("Precision"),
    SPECIFICITY("Specificity"),
    F1("F1");

    private final String title;

    ClassificationMetric(String title) {
      this.title = title;
    }

    public String getTitle() {
      return title;
    }
  }

  /**
   * McNemar's exact test of two classifiers on the same cases. The cases of one patient are
   * permuted together, which gives the usual test if each patient has one.
   *
   * @param onlyFirstCorrect the number of cases that only the first classified correctly
   */
  public record McNemarResult(int onlyFirstCorrect, int onlySecondCorrect, double p) {}

  public ConfusionMatrix computeConfusionMatrix() {
    return computeConfusionMatrix(createUnitWeights());
  }

  /** Weights each case by {@code sampleWeights}, as in a bootstrap resample. */
  public ConfusionMatrix computeConfusionMatrix(int[] sampleWeights) {
    int[][] counts = new int[classes.size()][classes.size() + 1];
    for (int i = 0; i < sampleWeights.length; i++) {
      ClassPrediction prediction = predictions.get(i);
      counts[prediction.trueClass][
              prediction.predictedClass == NO_PREDICTION
                  ? classes.size()
                  : prediction.predictedClass] +=
          sampleWeights[i];
    }
    return new ConfusionMatrix(counts);
  }

  /** Returns the baseline that always predicts the majority class of these cases. */
  public ClassificationResult createMajorityBaseline() {
    ConfusionMatrix confusion = computeConfusionMatrix();
    int majorityClass =
        IntStream.range(0, classes.size())
            .boxed()
            .max(Comparator.comparingInt(confusion::getSupport))
            .orElseThrow();
    double[] constantScores = new double[classes.size()];
    return new ClassificationResult(
        classes,
        predictions.stream()
            .map(a -> new ClassPrediction(a.patient, a.trueClass, majorityClass, constantScores))
            .toList());
  }

  /**
   * Returns the one-vs-rest ROC curve of each class; empty for a classifier without probabilities.
   */
  public List<RocAnalysis.RocCurve> computeRocCurves() {
    return createRocAnalyses().stream().map(roc -> roc.computeCurve(createUnitWeights())).toList();
  }

  public double computeMetric(ClassificationMetric metric) {
    return computeMetrics(createRocAnalyses(), createUnitWeights())[metric.ordinal()];
  }

  /**
   * Returns the estimate and confidence interval of each {@link ClassificationMetric}, in
   * declaration order. Proportions get a {@link WilsonInterval}; ROC-AUC and F1 are bootstrapped.
   */
  public List<ClusterBootstrap.ConfidenceInterval> computeConfidenceIntervals(
      ClusterBootstrap bootstrap) {
    List<RocAnalysis> rocs = createRocAnalyses();
    List<ClusterBootstrap.ConfidenceInterval> resampled =
        bootstrap.estimateStatistics(
            predictions.stream().map(ClassPrediction::patient).toList(),
            sampleWeights -> computeMetrics(rocs, sampleWeights));
    return Stream.of(ClassificationMetric.values())
        .map(metric ->
            switch (metric) {
              case ACCURACY -> estimateAccuracy();
              case RECALL -> ClassProportion.SENSITIVITY.estimateMacroAverage(this);
              case PRECISION ->
                  ClassProportion.POSITIVE_PREDICTIVE_VALUE.estimateMacroAverage(this);
              case SPECIFICITY -> ClassProportion.SPECIFICITY.estimateMacroAverage(this);
              case ROC_AUC, F1 -> resampled.get(metric.ordinal());
            })
        .toList();
  }

  /** Returns the accuracy with its {@link WilsonInterval}. */
  public ClusterBootstrap.ConfidenceInterval estimateAccuracy() {
    return WilsonInterval.estimateProportion(
        predictions.stream()
            .map(p -> new ClusterBootstrap.PatientValue(p.patient, p.isCorrect() ? 1 : 0))
            .toList());
  }

  /** {@code other} must have predictions for the same cases in the same order. */
  public McNemarResult computeMcNemarTest(ClassificationResult other) {
    int onlyFirstCorrect = 0;
    int onlySecondCorrect = 0;
    Map<String, Integer> leadByPatient = new TreeMap<>();
    for (int i = 0; i < predictions.size(); i++) {
      boolean firstCorrect = predictions.get(i).isCorrect();
      boolean secondCorrect = other.predictions.get(i).isCorrect();
      onlyFirstCorrect += firstCorrect && !secondCorrect ? 1 : 0;
      onlySecondCorrect += secondCorrect && !firstCorrect ? 1 : 0;
      leadByPatient.merge(
          predictions.get(i).patient, Boolean.compare(firstCorrect, secondCorrect), Integer::sum);
    }
    return new McNemarResult(
        onlyFirstCorrect, onlySecondCorrect, computeSignFlipP(leadByPatient.values()));
  }

  /** Returns the exact two-sided p-value of the sum of {@code differences} under random signs. */
  private static double computeSignFlipP(Collection<Integer> differences) {
    int total = differences.stream().mapToInt(Math::abs).sum();
    int positiveSum = differences.stream().mapToInt(difference -> Math.max(0, difference)).sum();
    // The lower tail of the distribution of the sum of the positive differences.
    double[] probabilities = new double[Math.min(positiveSum, total - positiveSum) + 1];
    probabilities[0] = 1;
    for (int difference : differences) {
      int step = Math.abs(difference);
      for (int sum = probabilities.length - 1; sum >= 0; sum--) {
        probabilities[sum] =
            (probabilities[sum] + (sum >= step ? probabilities[sum - step] : 0)) / 2;
      }
    }
    return Math.min(1, 2 * Arrays.stream(probabilities).sum());
  }

  private double[] computeMetrics(List<RocAnalysis> rocs, int[] sampleWeights) {
    ConfusionMatrix confusion = computeConfusionMatrix(sampleWeights);
    return new double[] {
      confusion.computeAccuracy(),
      rocs.stream()
          .mapToDouble(roc -> roc.computeCurve(sampleWeights).computeAuc())
          .filter(Double::isFinite)
          .average()
          .orElse(Double.NaN),
      confusion.computeMacroAverage(confusion::computeRecall),
      confusion.computeMacroAverage(confusion::computePrecision),
      confusion.computeMacroAverage(confusion::computeSpecificity),
      confusion.computeMacroAverage(confusion::computeF1)
    };
  }

  private List<RocAnalysis> createRocAnalyses() {
    return predictions.stream().allMatch(prediction -> prediction.probabilities.length == 0)
        ? List.of()
        : IntStream.range(0, classes.size()).mapToObj(this::createRocAnalysis).toList();
  }

  /** A case without probabilities gets the worst possible score. */
  private RocAnalysis createRocAnalysis(int label) {
    double[] scores = new double[predictions.size()];
    boolean[] positive = new boolean[scores.length];
    for (int i = 0; i < scores.length; i++) {
      double[] probabilities = predictions.get(i).probabilities;
      positive[i] = predictions.get(i).trueClass == label;
      double worstScore = positive[i] ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      scores[i] = probabilities.length == 0 ? worstScore : probabilities[label];
    }
    return new RocAnalysis(scores, positive);
  }

  private int[] createUnitWeights() {
    return predictions.stream().mapToInt(_ -> 1).toArray();
  }
}
