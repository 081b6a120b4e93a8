package cuspid.dental.labels;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.dental.arch.ArchCurve;

/**
 * Prior on missing teeth and spacing in one class of dentition, independent of crown shape. A
 * complete arch with its teeth in contact has weight 1. The values are approximate: the shape
 * likelihoods dominate.
 *
 * @param weight the prior weight of this class
 * @param missingProbabilities the probability that a tooth is missing between others, from the
 *     central incisor to the third molar
 * @param spaceClosureFactor scales the probability that a missing tooth's space has closed
 * @param adjacentMissingProbability the probability that the tooth next to a missing one is also
 *     missing
 * @param endWeights the weight of an arch that ends with 0, 1, 2 or more empty positions
 */
record ArchPrior(
    double weight,
    double[] missingProbabilities,
    double spaceClosureFactor,
    double adjacentMissingProbability,
    double[] endWeights) {
  static final ArchPrior NEARLY_COMPLETE =
      new ArchPrior(
          1,
          new double[] {0.008, 0.012, 0.01, 0.04, 0.015, 0.015, 0.008, 0},
          1,
          0.2,
          new double[] {0.3, 1, 0.15, 0.01});

  /** A dentition with several missing teeth, in which a further gap is likely. */
  static final ArchPrior PARTIALLY_EDENTULOUS =
      new ArchPrior(
          0.005,
          new double[] {0.15, 0.15, 0.1, 0.3, 0.3, 0.4, 0.3, 0},
          0.05,
          0.65,
          new double[] {0.4, 1, 0.5, 0.2});

  /**
   * The probability that a space has closed: high after orthodontic extractions, low for molars.
   */
  private static final double[] SPACE_CLOSURE_PROBABILITIES = {
    0.5, 0.5, 0.6, 0.75, 0.3, 0.05, 0.05, 0
  };

  /** The standard deviation of the distance between neighbours in contact, in millimetres. */
  private static final double CONTACT_SD_MM = 1.2;

  /** The weight of an arch that ends with {@code emptyPositionCount} empty positions. */
  double getEndWeight(int emptyPositionCount) {
    return endWeights[Math.min(emptyPositionCount, endWeights.length - 1)];
  }

  /**
   * The weight of two positions being consecutive teeth whose centres are {@code distance} apart.
   */
  double computeTransitionWeight(Jaw jaw, int firstPosition, int secondPosition, double distance) {
    double space =
        distance
            - (ArchCurve.getMeanToothWidth(jaw, firstPosition)
                    + ArchCurve.getMeanToothWidth(jaw, secondPosition))
                / 2;
    double contactWeight = computeStudentTKernel(space, CONTACT_SD_MM);
    if (secondPosition == firstPosition + 1) {
      return contactWeight;
    }
    double width = 0;
    double maxMissingProbability = 0;
    double closedSpaceWeight = 1;
    double runProbability = 1 / adjacentMissingProbability;
    for (int position = firstPosition + 1; position < secondPosition; position++) {
      int type = Fdi.typeAt(position) - 1;
      width += ArchCurve.getMeanToothWidth(jaw, position);
      maxMissingProbability = Math.max(maxMissingProbability, missingProbabilities[type]);
      closedSpaceWeight *=
          missingProbabilities[type] * SPACE_CLOSURE_PROBABILITIES[type] * spaceClosureFactor;
      runProbability *= adjacentMissingProbability;
    }
    // An open gap ranges from a third of the missing teeth's width to their full width.
    double residual = space - Math.clamp(space, width / 3, width);
    return closedSpaceWeight * contactWeight
        + maxMissingProbability
            * runProbability
            * computeStudentTKernel(residual, CONTACT_SD_MM)
            * 2.5
            / width;
  }

  /**
   * Student's t kernel with five degrees of freedom and maximum 1: crowding and spacing are common.
   */
  private static double computeStudentTKernel(double offset, double scale) {
    double base = 1 + offset * offset / (5 * scale * scale);
    return 1 / (base * base * base);
  }
}
