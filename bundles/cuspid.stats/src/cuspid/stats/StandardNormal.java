package cuspid.stats;

import org.apache.commons.math3.special.Erf;

/** The standard normal distribution, without the cancellation error of 1 - cdf in the far tail. */
final class StandardNormal {
  private StandardNormal() {}

  static double computeUpperTail(double z) {
    return Erf.erfc(z / Math.sqrt(2)) / 2;
  }

  static double computeQuantile(double probability) {
    return Math.sqrt(2) * Erf.erfInv(2 * probability - 1);
  }
}
