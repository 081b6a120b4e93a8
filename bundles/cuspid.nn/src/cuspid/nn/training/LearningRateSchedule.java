package cuspid.nn.training;

/** The learning rate schedule. */
public enum LearningRateSchedule {
  CONSTANT,
  /** Linear decay to 1% of the peak rate. */
  LINEAR,
  /** Cosine annealing to 1% of the peak rate. */
  COSINE;

  /**
   * Computes the factor on the peak learning rate.
   *
   * @param progress the fraction of training steps completed
   * @param warmUpFraction the fraction of steps over which the rate rises linearly from zero
   */
  public double computeFactor(double progress, double warmUpFraction) {
    double decay =
        switch (this) {
          case CONSTANT -> 1;
          case LINEAR -> 1 - progress;
          case COSINE -> (1 + Math.cos(Math.PI * progress)) / 2;
        };
    return (0.01 + 0.99 * decay) * (progress < warmUpFraction ? progress / warmUpFraction : 1);
  }
}
