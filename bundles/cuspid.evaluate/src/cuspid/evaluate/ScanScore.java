package cuspid.evaluate;

import java.util.List;
import java.util.function.IntPredicate;

/**
 * The scores of one algorithm on one scan.
 *
 * @param spuriousNumbers FDI numbers of predicted crowns that match no reference tooth
 * @param readmeScores 3DTeethSeg scores as defined by its README
 * @param scriptScores 3DTeethSeg scores as computed by its evaluation script
 */
record ScanScore(
    List<ToothScore> teeth,
    List<Integer> spuriousNumbers,
    TeethSegChallengeMetrics.ChallengeScores readmeScores,
    TeethSegChallengeMetrics.ChallengeScores scriptScores) {

  /**
   * Returns the mean over the teeth that pass {@code fdiFilter} and have a defined metric; NaN if
   * there are none.
   */
  double computeMean(SegmentationMetric metric, IntPredicate fdiFilter) {
    return teeth.stream()
        .filter(tooth -> fdiFilter.test(tooth.fdi()))
        .mapToDouble(metric::getValue)
        .filter(value -> !Double.isNaN(value))
        .average()
        .orElse(Double.NaN);
  }

  double computeMean(SegmentationMetric metric) {
    return computeMean(metric, _ -> true);
  }

  long countOutcome(ToothMatching.MatchOutcome outcome) {
    return teeth.stream().filter(tooth -> tooth.outcome() == outcome).count();
  }
}
