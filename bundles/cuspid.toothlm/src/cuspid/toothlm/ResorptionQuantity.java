package cuspid.toothlm;

import static cuspid.data.MissingValues.nullToNan;

import cuspid.data.Resorption;
import java.util.Optional;

/** A quantity that is compared with manual measurement. */
enum ResorptionQuantity {
  T0("length at T0"),
  T1("length at T1"),
  LOSS("loss");

  final String title;

  ResorptionQuantity(String title) {
    this.title = title;
  }

  /**
   * Takes the lengths at T0 and T1. Rounding prevents 22.3 - 20.3 from evaluating to less than 2.
   */
  double computeFromLengths(double[] lengths) {
    return this == LOSS ? Math.rint((lengths[0] - lengths[1]) * 1e6) / 1e6 : lengths[ordinal()];
  }

  /** Returns the tooth's quantities in declaration order; NaN if unavailable. */
  static double[] extractAll(Optional<Resorption.Change> tooth) {
    return tooth
        .map(change ->
            new double[] {
              nullToNan(change.lengthT0()), nullToNan(change.lengthT1()), nullToNan(change.loss())
            })
        .orElse(new double[] {Double.NaN, Double.NaN, Double.NaN});
  }
}
