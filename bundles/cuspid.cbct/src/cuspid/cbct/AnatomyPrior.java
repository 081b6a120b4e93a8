package cuspid.cbct;

import cuspid.data.DetectedTooth;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import java.util.List;

/**
 * Likelihoods of tooth size, spacing and inclination. The means are rounded from 39 model-labelled
 * ToothFairy3 maps (Bolelli et al.); the scales are wider than theirs, for the detector's errors.
 */
final class AnatomyPrior {
  /** In cubic millimetres, from the central incisor to the third molar. */
  private static final double[] UPPER_VOLUMES = {500, 360, 510, 490, 480, 960, 870, 690};

  private static final double[] LOWER_VOLUMES = {230, 290, 500, 410, 470, 1010, 940, 790};

  /** Scales of the log volume. A mask is often too small: truncated, or cut by an artefact. */
  private static final double OVERSIZE_SCALE = 0.22;

  private static final double UNDERSIZE_SCALE = 0.5;

  /** From the centroid of each incisor and the canine to that of its mesial neighbour, in mm. */
  private static final double[] UPPER_SPACINGS = {8.1, 6.9, 6.8};

  private static final double[] LOWER_SPACINGS = {4.6, 4.7, 5.9};
  private static final double SPACING_SCALE_MM = 1;

  /** How far a molar leans medially from its inferior end to its superior end, in degrees. */
  private static final double UPPER_MOLAR_TILT = 3;

  private static final double LOWER_MOLAR_TILT = 12;
  private static final double TILT_SCALE_DEGREES = 8;

  /** A shorter mask is only part of a molar, and has no reliable tilt. */
  private static final double MIN_MOLAR_HEIGHT_MM = 13;

  private AnatomyPrior() {}

  /** The likelihood, at most 1, that the tooth at {@code archPosition} has this volume. */
  static double computeSizeLikelihood(Jaw jaw, int archPosition, double volume) {
    double[] volumes = jaw == Jaw.UPPER ? UPPER_VOLUMES : LOWER_VOLUMES;
    double logRatio = Math.log(volume / volumes[Fdi.typeAt(archPosition) - 1]);
    return Math.exp(computeLogKernel(logRatio, logRatio > 0 ? OVERSIZE_SCALE : UNDERSIZE_SCALE));
  }

  /**
   * The log likelihood ratio that {@code teeth} are upright rather than head-down with their jaws
   * exchanged. Lower incisors are narrower than upper ones, and lower molars lean lingually.
   */
  static double computeUprightLogOdds(List<DetectedTooth> teeth) {
    double logOdds = 0;
    for (DetectedTooth tooth : teeth) {
      int type = Fdi.type(tooth.fdi());
      boolean isUpper = Fdi.jaw(tooth.fdi()) == Jaw.UPPER;
      VoxelGrid grid = tooth.mask().grid();
      if (type >= 6 && grid.sizeK() * grid.stepK().length() >= MIN_MOLAR_HEIGHT_MM) {
        double tilt = computeMedialTilt(tooth);
        logOdds +=
            computeLogKernel(
                    tilt - (isUpper ? UPPER_MOLAR_TILT : LOWER_MOLAR_TILT), TILT_SCALE_DEGREES)
                - computeLogKernel(
                    tilt + (isUpper ? LOWER_MOLAR_TILT : UPPER_MOLAR_TILT), TILT_SCALE_DEGREES);
      }
      for (DetectedTooth next : teeth) {
        int distalType = Math.max(type, Fdi.type(next.fdi()));
        if (distalType <= UPPER_SPACINGS.length
            && Fdi.jaw(next.fdi()) == Fdi.jaw(tooth.fdi())
            && Fdi.position(next.fdi()) == Fdi.position(tooth.fdi()) + 1) {
          Vec3 offset = next.computeCentroid().minus(tooth.computeCentroid());
          double spacing = offset.projectOntoPlane(grid.stepK().unit()).length();
          double upperLogOdds =
              computeLogKernel(spacing - UPPER_SPACINGS[distalType - 1], SPACING_SCALE_MM)
                  - computeLogKernel(spacing - LOWER_SPACINGS[distalType - 1], SPACING_SCALE_MM);
          logOdds += isUpper ? upperLogOdds : -upperLogOdds;
        }
      }
    }
    return logOdds;
  }

  /** The slope of the regression of the medial coordinate on height, in degrees. */
  private static double computeMedialTilt(DetectedTooth tooth) {
    VoxelGrid grid = tooth.mask().grid();
    Vec3 centroid = tooth.computeCentroid();
    boolean isRight = tooth.fdi() / 10 == 1 || tooth.fdi() / 10 == 4;
    Vec3 medial = grid.stepI().unit().times(isRight ? -1 : 1);
    double covariance = 0;
    double variance = 0;
    for (int voxel = 0; voxel < grid.getVoxelCount(); voxel++) {
      if (tooth.mask().labels()[voxel] != 0) {
        Vec3 offset = grid.toWorld(voxel).minus(centroid);
        double height = offset.dot(grid.stepK().unit());
        covariance += height * offset.dot(medial);
        variance += height * height;
      }
    }
    return Math.toDegrees(Math.atan2(covariance, variance));
  }

  /**
   * The correlation of size with the posterior coordinate, from -1 to 1. It is positive in a
   * dentition that faces forwards, and shrunk towards 0 if the teeth are few or alike.
   */
  static double computeSizeGradient(List<ToothInstance> instances) {
    double meanY =
        instances.stream().mapToDouble(tooth -> tooth.position().y()).average().orElse(0);
    double meanSize = instances.stream().mapToInt(ToothInstance::voxelCount).average().orElse(0);
    double covariance = 0;
    double positionVariance = 100;
    double sizeVariance = 200 * 200;
    for (ToothInstance instance : instances) {
      double posterior = meanY - instance.position().y();
      double size = instance.voxelCount() - meanSize;
      covariance += posterior * size;
      positionVariance += posterior * posterior;
      sizeVariance += size * size;
    }
    return covariance / Math.sqrt(positionVariance * sizeVariance);
  }

  /** The logarithm of Student's t kernel with four degrees of freedom, which tolerates outliers. */
  private static double computeLogKernel(double residual, double scale) {
    return -2.5 * Math.log1p(residual * residual / (4 * scale * scale));
  }
}
