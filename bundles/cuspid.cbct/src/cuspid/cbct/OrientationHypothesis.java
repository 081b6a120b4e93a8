package cuspid.cbct;

import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The detections in one window under one assumption about how the volume is stored. The header's
 * orientation is kept unless both the network's outputs and the anatomy, taken together, favour
 * another by a margin.
 */
record OrientationHypothesis(List<ToothInstance> instances, DetectedTeeth detections) {
  /** Above this probability from the network, the other orientation is tried. */
  private static final double MIN_TRIAL_PROBABILITY = 0.2;

  /** A back-to-front dentition does not fit the mean arch well enough for this much evidence. */
  private static final double MIN_CERTAIN_EVIDENCE = 12;

  private static final double MIN_CERTAIN_SIZE_GRADIENT = 0.3;
  private static final double MIN_CERTAIN_UPRIGHT_LOG_ODDS = 12;

  /** The priors against contradicting the header: a ratio of scores, and a sum of log odds. */
  private static final double BACK_TO_FRONT_MARGIN = 1.3;

  private static final double HEAD_DOWN_MARGIN = 4;

  /** Added to the evidence, whose ratios are noise where there are few teeth. */
  private static final double EVIDENCE_PRIOR = 3;

  private static final double EVIDENCE_WEIGHT = 6;

  /** Runs the detector on the window as it appears after the selected corrections. */
  interface InstanceFinder {
    List<ToothInstance> findInstances(boolean headDown, boolean backToFront);
  }

  /** Returns the detections in the most probable orientation, after one to three passes. */
  static DetectedTeeth detectUpright(InstanceFinder finder) {
    OrientationHypothesis best = evaluate(finder, false, false);
    if (best.instances.isEmpty()) {
      return DetectedTeeth.NONE;
    }
    if (best.computeMean(ToothInstance::backToFrontProbability) > MIN_TRIAL_PROBABILITY
        || computeEvidence(best.detections) < MIN_CERTAIN_EVIDENCE
            && AnatomyPrior.computeSizeGradient(best.instances) < MIN_CERTAIN_SIZE_GRADIENT) {
      OrientationHypothesis rotated = evaluate(finder, false, true);
      boolean isRotated =
          !rotated.detections.teeth().isEmpty()
              && rotated.computeForwardScore() > BACK_TO_FRONT_MARGIN * best.computeForwardScore();
      best = isRotated ? rotated : best;
    }
    if (best.computeMean(ToothInstance::headDownProbability) > MIN_TRIAL_PROBABILITY
        || !best.detections.teeth().isEmpty()
            && AnatomyPrior.computeUprightLogOdds(best.detections.teeth())
                < MIN_CERTAIN_UPRIGHT_LOG_ODDS) {
      OrientationHypothesis inverted = evaluate(finder, true, best.detections.backToFront());
      boolean isInverted =
          !inverted.detections.teeth().isEmpty()
              && inverted.computeUprightScore() > best.computeUprightScore() + HEAD_DOWN_MARGIN;
      best = isInverted ? inverted : best;
    }
    return best.detections.teeth().isEmpty() ? DetectedTeeth.NONE : best.detections;
  }

  private static OrientationHypothesis evaluate(
      InstanceFinder finder, boolean headDown, boolean backToFront) {
    List<ToothInstance> instances = finder.findInstances(headDown, backToFront);
    return new OrientationHypothesis(
        instances,
        new DetectedTeeth(ArchNumbering.assignNumbers(instances), headDown, backToFront));
  }

  /** The expected number of correctly numbered teeth. */
  static double computeEvidence(DetectedTeeth detections) {
    return detections.teeth().stream().mapToDouble(DetectedTooth::confidence).sum();
  }

  private double computeForwardScore() {
    return (EVIDENCE_PRIOR + computeEvidence(detections))
        * (2 + AnatomyPrior.computeSizeGradient(instances))
        * (1 - computeMean(ToothInstance::backToFrontProbability));
  }

  private double computeUprightScore() {
    double headDown = Math.clamp(computeMean(ToothInstance::headDownProbability), 0.02, 0.98);
    return AnatomyPrior.computeUprightLogOdds(detections.teeth())
        + Math.log((1 - headDown) / headDown)
        + EVIDENCE_WEIGHT * Math.log(EVIDENCE_PRIOR + computeEvidence(detections));
  }

  private double computeMean(ToDoubleFunction<ToothInstance> probability) {
    return instances.stream().mapToDouble(probability).average().orElse(0);
  }
}
