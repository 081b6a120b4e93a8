package cuspid.classical;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.dental.arch.ArchCurve;
import cuspid.dental.labels.ToothNumbering;

/**
 * Computes the likelihood of each arch position from a crown's size and location. Lengths are in
 * millimetres.
 */
final class CrownLikelihoods {
  /**
   * The typical {@link CrownRegion#occlusalTableWidth()}, from the central incisor to the third
   * molar.
   */
  private static final double[] UPPER_OCCLUSAL_TABLE_WIDTHS = {4.5, 4.5, 5, 8.5, 9, 10, 10, 8};

  private static final double[] LOWER_OCCLUSAL_TABLE_WIDTHS = {3, 3, 4, 6.5, 8, 10, 9, 8.5};

  /** A crown is seldom aligned with the mean arch, so its width is overestimated. */
  private static final double WIDTH_BIAS_MM = 0.7;

  /** At this boundary cost, a region is equally likely to be a gingival bulge or a tooth. */
  private static final double AMBIGUOUS_BOUNDARY_COST = 0.32;

  private CrownLikelihoods() {}

  static ToothNumbering.ToothCandidate createCandidate(CrownRegion crown, Jaw jaw) {
    double arcLength = ArchCurve.projectToArcLength(crown.centre().x(), crown.centre().y());
    double[] likelihoods = new double[Fdi.POSITIONS];
    for (int position = 0; position < likelihoods.length; position++) {
      double expectedTableWidth =
          (jaw == Jaw.UPPER ? UPPER_OCCLUSAL_TABLE_WIDTHS : LOWER_OCCLUSAL_TABLE_WIDTHS)
              [Fdi.typeAt(position) - 1];
      double expectedArcLength = ArchCurve.getExpectedArcLength(jaw, position);
      likelihoods[position] =
          computeStudentTKernel(
                  crown.width() - WIDTH_BIAS_MM - ArchCurve.getMeanToothWidth(jaw, position), 0.9)
              * computeStudentTKernel(crown.occlusalTableWidth() - expectedTableWidth, 1.2)
              * computeStudentTKernel(
                  arcLength - expectedArcLength, 3 + Math.abs(expectedArcLength) / 15);
    }
    double falsePositiveLikelihood =
        0.01 * Math.exp((crown.boundaryCost() - AMBIGUOUS_BOUNDARY_COST) / 0.04);
    return new ToothNumbering.ToothCandidate(
        crown.centre().x(), crown.centre().y(), likelihoods, falsePositiveLikelihood);
  }

  /** Student's t kernel, whose heavy tails prevent one outlier from excluding a position. */
  private static double computeStudentTKernel(double offset, double scale) {
    return Math.pow(1 + offset * offset / (5 * scale * scale), -3);
  }
}
