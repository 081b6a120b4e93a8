package cuspid.stats;

import cuspid.stats.ClassificationResult.ClassPrediction;
import cuspid.stats.ClusterBootstrap.ConfidenceInterval;
import cuspid.stats.ClusterBootstrap.PatientValue;
import java.util.ArrayList;
import java.util.List;

/**
 * The one-vs-rest metrics that are proportions of cases, as {@link ConfusionMatrix} defines them.
 */
public enum ClassProportion {
  SENSITIVITY,
  SPECIFICITY,
  POSITIVE_PREDICTIVE_VALUE,
  NEGATIVE_PREDICTIVE_VALUE;

  /** Returns the metric of the class {@code label}, with its {@link WilsonInterval}. */
  public ConfidenceInterval estimateForClass(ClassificationResult result, int label) {
    List<PatientValue> trials = new ArrayList<>();
    for (ClassPrediction prediction : result.predictions()) {
      boolean isPositive = prediction.trueClass() == label;
      boolean isPredictedPositive = prediction.predictedClass() == label;
      boolean isPredictedNegative =
          !isPredictedPositive && prediction.predictedClass() != ClassificationResult.NO_PREDICTION;
      boolean isTrial =
          switch (this) {
            case SENSITIVITY -> isPositive;
            case SPECIFICITY -> !isPositive;
            case POSITIVE_PREDICTIVE_VALUE -> isPredictedPositive;
            case NEGATIVE_PREDICTIVE_VALUE -> isPredictedNegative;
          };
      if (isTrial) {
        boolean isSuccess = isPositive ? isPredictedPositive : isPredictedNegative;
        trials.add(new PatientValue(prediction.patient(), isSuccess ? 1 : 0));
      }
    }
    return WilsonInterval.estimateProportion(trials);
  }

  /** Averages over the classes of the ground truth or the predictions for which it is defined. */
  public ConfidenceInterval estimateMacroAverage(ClassificationResult result) {
    return WilsonInterval.computeMacroAverage(
        result
            .computeConfusionMatrix()
            .getOccurringClasses()
            .mapToObj(label -> estimateForClass(result, label))
            .toList());
  }
}
