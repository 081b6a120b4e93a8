package cuspid.dental.labels;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.dental.arch.ArchCurve;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Assigns increasing arch positions to teeth with a hidden Markov model. It combines each tooth's
 * shape likelihood with the spacing of neighbours and a prior on missing teeth, so numbering is
 * robust to open gaps and closed extraction spaces.
 */
public final class ToothNumbering {
  /** The position of a rejected candidate. */
  public static final int NO_TOOTH = -1;

  /** The maximum number of consecutive rejected candidates. */
  private static final int MAX_CONSECUTIVE_SKIPS = 4;

  /** Crowded teeth within this arc length of each other may be in either order. */
  private static final double CROWDING_DISTANCE_MM = 3;

  private final Jaw jaw;
  private final ArchPrior prior;
  private final List<ToothCandidate> teeth;

  /**
   * A tooth candidate.
   *
   * @param x with {@code y}, its centre in the arch frame
   * @param likelihoods the unnormalised likelihood of each arch position
   * @param falsePositiveLikelihood the likelihood that it is not a tooth, or a duplicate detection
   */
  public record ToothCandidate(
      double x, double y, double[] likelihoods, double falsePositiveLikelihood) {}

  /**
   * The position assigned to a candidate.
   *
   * @param position an arch position, or {@link #NO_TOOTH}
   * @param probability the marginal probability of that position over all monotonic numberings
   */
  public record PositionAssignment(int position, double probability) {}

  private ToothNumbering(Jaw jaw, ArchPrior prior, List<ToothCandidate> teeth) {
    this.jaw = jaw;
    this.prior = prior;
    this.teeth = teeth;
  }

  /**
   * The most likely numbering with at least one tooth: one assignment per candidate, in input
   * order.
   */
  public static List<PositionAssignment> assignPositions(Jaw jaw, List<ToothCandidate> candidates) {
    return findBestSolution(jaw, candidates).assignments;
  }

  /** The weight of the most likely numbering, for comparing two poses of the same teeth. */
  public static double computeBestWeight(Jaw jaw, List<ToothCandidate> candidates) {
    return findBestSolution(jaw, candidates).weight;
  }

  private static NumberingSolution findBestSolution(Jaw jaw, List<ToothCandidate> candidates) {
    double[] arcLengths =
        candidates.stream()
            .mapToDouble(candidate -> ArchCurve.projectToArcLength(candidate.x, candidate.y))
            .toArray();
    List<Integer> order = new ArrayList<>(IntStream.range(0, arcLengths.length).boxed().toList());
    order.sort(Comparator.comparingDouble(i -> arcLengths[i]));
    NumberingSolution best = solveForOrder(jaw, candidates, order);
    for (int i = 1; i < order.size(); i++) {
      if (Math.abs(arcLengths[order.get(i)] - arcLengths[order.get(i - 1)])
          < CROWDING_DISTANCE_MM) {
        Collections.swap(order, i - 1, i);
        NumberingSolution swapped = solveForOrder(jaw, candidates, order);
        if (swapped.weight > 3 * best.weight) {
          best = swapped;
        } else {
          Collections.swap(order, i - 1, i);
        }
      }
    }
    List<PositionAssignment> assignments = best.assignments;
    return new NumberingSolution(
        IntStream.range(0, arcLengths.length)
            .mapToObj(i -> assignments.get(order.indexOf(i)))
            .toList(),
        best.weight);
  }

  private record NumberingSolution(List<PositionAssignment> assignments, double weight) {}

  private static NumberingSolution solveForOrder(
      Jaw jaw, List<ToothCandidate> candidates, List<Integer> order) {
    List<ToothCandidate> teeth = order.stream().map(candidates::get).toList();
    NumberingSolution nearlyComplete =
        new ToothNumbering(jaw, ArchPrior.NEARLY_COMPLETE, teeth).decodeSequence();
    NumberingSolution partiallyEdentulous =
        new ToothNumbering(jaw, ArchPrior.PARTIALLY_EDENTULOUS, teeth).decodeSequence();
    return partiallyEdentulous.weight > nearlyComplete.weight
        ? partiallyEdentulous
        : nearlyComplete;
  }

  /** Viterbi and forward-backward over the states "candidate i is the tooth at position p". */
  private NumberingSolution decodeSequence() {
    int stateCount = teeth.size() * Fdi.POSITIONS;
    double[] best = new double[stateCount];
    double[] forward = new double[stateCount];
    int[] backPointers = new int[stateCount];
    int finalState = NO_TOOTH;
    double bestWeight = 0;
    double totalWeight = 0;
    for (int state = 0; state < stateCount; state++) {
      forward[state] =
          computeSkipWeight(0, getCandidateIndex(state))
              * prior.getEndWeight(getPosition(state))
              * getEmissionLikelihood(state);
      best[state] = forward[state];
      backPointers[state] = NO_TOOTH;
      for (int previousState = getFirstPredecessor(state); previousState < state; previousState++) {
        double transitionWeight = computeTransitionWeight(previousState, state);
        forward[state] += forward[previousState] * transitionWeight;
        if (best[previousState] * transitionWeight > best[state]) {
          best[state] = best[previousState] * transitionWeight;
          backPointers[state] = previousState;
        }
      }
      totalWeight += forward[state] * computeFinalWeight(state);
      if (best[state] * computeFinalWeight(state) > bestWeight) {
        bestWeight = best[state] * computeFinalWeight(state);
        finalState = state;
      }
    }
    double[] backward = new double[stateCount];
    for (int state = stateCount - 1; state >= 0; state--) {
      backward[state] += computeFinalWeight(state);
      for (int previousState = getFirstPredecessor(state); previousState < state; previousState++) {
        backward[previousState] += computeTransitionWeight(previousState, state) * backward[state];
      }
    }
    List<PositionAssignment> assignments =
        new ArrayList<>(Collections.nCopies(teeth.size(), new PositionAssignment(NO_TOOTH, 0)));
    for (int state = finalState; state != NO_TOOTH; state = backPointers[state]) {
      double probability = Math.min(1, forward[state] * backward[state] / totalWeight);
      assignments.set(
          getCandidateIndex(state), new PositionAssignment(getPosition(state), probability));
    }
    return new NumberingSolution(assignments, prior.weight() * bestWeight);
  }

  private double computeTransitionWeight(int previousState, int state) {
    if (getCandidateIndex(previousState) == getCandidateIndex(state)
        || getPosition(previousState) >= getPosition(state)) {
      return 0;
    }
    ToothCandidate a = teeth.get(getCandidateIndex(previousState));
    ToothCandidate b = teeth.get(getCandidateIndex(state));
    double distance = Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
    return computeSkipWeight(getCandidateIndex(previousState) + 1, getCandidateIndex(state))
        * prior.computeTransitionWeight(
            jaw, getPosition(previousState), getPosition(state), distance)
        * getEmissionLikelihood(state);
  }

  private double computeFinalWeight(int state) {
    return computeSkipWeight(getCandidateIndex(state) + 1, teeth.size())
        * prior.getEndWeight(Fdi.POSITIONS - 1 - getPosition(state));
  }

  private double getEmissionLikelihood(int state) {
    return teeth.get(getCandidateIndex(state)).likelihoods[getPosition(state)];
  }

  private double computeSkipWeight(int first, int end) {
    double weight = 1;
    for (int i = first; i < end; i++) {
      weight *= teeth.get(i).falsePositiveLikelihood;
    }
    return weight;
  }

  private static int getFirstPredecessor(int state) {
    return Math.max(0, getCandidateIndex(state) - MAX_CONSECUTIVE_SKIPS - 1) * Fdi.POSITIONS;
  }

  private static int getCandidateIndex(int state) {
    return state / Fdi.POSITIONS;
  }

  private static int getPosition(int state) {
    return state % Fdi.POSITIONS;
  }
}
