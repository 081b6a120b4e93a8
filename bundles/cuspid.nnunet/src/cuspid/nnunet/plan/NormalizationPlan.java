package cuspid.nnunet.plan;

/** nnU-Net's intensity normalisation schemes. */
public sealed interface NormalizationPlan {
  /**
   * Standardises by the volume's own mean and standard deviation.
   *
   * @param masked whether zero voxels that connect to the border are excluded, and stay zero
   */
  record ZScore(boolean masked) implements NormalizationPlan {}

  /** Clips, then standardises by constants: the training set's statistics for CT. */
  record Fixed(double minimum, double maximum, double mean, double deviation)
      implements NormalizationPlan {}

  /** Maps the volume's minimum to 0 and its maximum to 1. */
  record UnitRange() implements NormalizationPlan {}
}
