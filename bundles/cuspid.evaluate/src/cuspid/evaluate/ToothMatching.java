package cuspid.evaluate;

import cuspid.stats.HungarianAlgorithm;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Matches an algorithm's predicted crowns to the reference teeth, which are identified by index.
 */
final class ToothMatching {
  /** The Dice above which a predicted crown detects a tooth. */
  static final double DETECTION_DICE_THRESHOLD = 0.5;

  /** The minimum fraction of a tooth that a crown must cover to count as a fragment of it. */
  static final double MIN_FRAGMENT_FRACTION = 0.2;

  private final List<LabelledCrown> referenceTeeth;
  private final List<LabelledCrown> predictedCrowns;

  /** For each reference tooth, its overlap area with each predicted FDI number. */
  private final double[][] overlapAreas;

  private final int[] assignment;

  /** The outcome for a reference tooth, in order of precedence. */
  enum MatchOutcome {
    MERGED,
    SPLIT,
    MISSED,
    MISNUMBERED,
    CORRECT
  }

  ToothMatching(List<LabelledCrown> referenceTeeth, byte[] labels, double[] faceAreas) {
    this.referenceTeeth = referenceTeeth;
    predictedCrowns = LabelledCrown.extractAll(labels, faceAreas);
    overlapAreas =
        referenceTeeth.stream()
            .map(tooth -> tooth.computeOverlapAreas(labels, faceAreas))
            .toArray(double[][]::new);
    double[][] cost = new double[referenceTeeth.size()][];
    Arrays.setAll(
        cost, tooth -> predictedCrowns.stream().mapToDouble(c -> -computeDice(tooth, c)).toArray());
    assignment = HungarianAlgorithm.solveAssignment(cost);
  }

  double computeDice(int tooth, LabelledCrown crown) {
    return referenceTeeth.get(tooth).computeDice(crown, overlapAreas[tooth][crown.fdi()]);
  }

  /** Returns the predicted crown with the tooth's FDI number, regardless of overlap. */
  Optional<LabelledCrown> findSameNumberCrown(int tooth) {
    return predictedCrowns.stream()
        .filter(crown -> crown.fdi() == referenceTeeth.get(tooth).fdi())
        .findFirst();
  }

  /**
   * Returns the tooth's crown in the one-to-one assignment that maximises total Dice, regardless of
   * number.
   */
  Optional<LabelledCrown> findAssignedCrown(int tooth) {
    return assignment[tooth] == HungarianAlgorithm.UNASSIGNED
        ? Optional.empty()
        : Optional.of(predictedCrowns.get(assignment[tooth]));
  }

  /**
   * Returns the crown that detects the tooth. A crown detects at most one tooth, preferably the one
   * with its number.
   */
  Optional<LabelledCrown> findDetectingCrown(int tooth) {
    return findSameNumberCrown(tooth)
        .filter(crown -> detectsTooth(crown, tooth))
        .or(() ->
            findAssignedCrown(tooth)
                .filter(crown -> detectsTooth(crown, tooth) && !detectsSameNumberTooth(crown)));
  }

  MatchOutcome classifyOutcome(int tooth) {
    if (predictedCrowns.stream()
        .anyMatch(crown -> coversTooth(crown, tooth) && countCoveredTeeth(crown) > 1)) {
      return MatchOutcome.MERGED;
    }
    if (predictedCrowns.stream().filter(crown -> isFragment(crown, tooth)).count() > 1) {
      return MatchOutcome.SPLIT;
    }
    return findDetectingCrown(tooth)
        .map(crown ->
            crown.fdi() == referenceTeeth.get(tooth).fdi()
                ? MatchOutcome.CORRECT
                : MatchOutcome.MISNUMBERED)
        .orElse(MatchOutcome.MISSED);
  }

  /**
   * Returns the crowns, including label noise, that detect no tooth and lie mostly outside the
   * reference teeth.
   */
  List<LabelledCrown> findUnmatchedCrowns() {
    return predictedCrowns.stream()
        .filter(crown ->
            getToothIndices()
                .noneMatch(tooth -> detectsTooth(crown, tooth) || coversTooth(crown, tooth)))
        .filter(crown ->
            getToothIndices().mapToDouble(t -> overlapAreas[t][crown.fdi()]).sum()
                < crown.area() / 2)
        .toList();
  }

  private boolean detectsTooth(LabelledCrown crown, int tooth) {
    return computeDice(tooth, crown) > DETECTION_DICE_THRESHOLD;
  }

  private boolean detectsSameNumberTooth(LabelledCrown crown) {
    return getToothIndices()
        .anyMatch(t -> referenceTeeth.get(t).fdi() == crown.fdi() && detectsTooth(crown, t));
  }

  private boolean coversTooth(LabelledCrown crown, int tooth) {
    return overlapAreas[tooth][crown.fdi()] > referenceTeeth.get(tooth).area() / 2;
  }

  private long countCoveredTeeth(LabelledCrown crown) {
    return getToothIndices().filter(tooth -> coversTooth(crown, tooth)).count();
  }

  private boolean isFragment(LabelledCrown crown, int tooth) {
    double area = overlapAreas[tooth][crown.fdi()];
    return crown.isTooth()
        && area > crown.area() / 2
        && area >= MIN_FRAGMENT_FRACTION * referenceTeeth.get(tooth).area();
  }

  private IntStream getToothIndices() {
    return IntStream.range(0, referenceTeeth.size());
  }
}
