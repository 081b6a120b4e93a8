package cuspid.stats;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The ratings are from Shrout and Fleiss (1979); expected values come from pingouin. */
class MeasurementAgreementTest {
  private static final List<double[]> RATINGS =
      List.of(
          new double[] {9, 2, 5, 8},
          new double[] {6, 1, 3, 2},
          new double[] {8, 4, 6, 8},
          new double[] {7, 1, 2, 6},
          new double[] {10, 5, 6, 9},
          new double[] {6, 2, 4, 7});

  @Test
  void matchesPingouin() {
    IntraclassCorrelation icc = IntraclassCorrelation.of(RATINGS);
    assertArrayEquals(
        new double[] {0.289763780, 0.018786513, 0.761084370, 0.000134567},
        new double[] {icc.value(), icc.low(), icc.high(), icc.p()},
        1e-7);
    BlandAltman blandAltman = BlandAltman.of(RATINGS);
    assertArrayEquals(
        new double[] {5.166666667, 2.875338086, 7.457995248, 0.000116714},
        new double[] {
          blandAltman.bias(),
          blandAltman.getLowerLimit(),
          blandAltman.getUpperLimit(),
          blandAltman.p()
        },
        1e-7);
  }

  @Test
  void zeroErrorVarianceGivesNoInterval() {
    IntraclassCorrelation perfectAgreement =
        IntraclassCorrelation.of(List.of(new double[] {1, 1}, new double[] {3, 3}));
    assertEquals(1, perfectAgreement.value());
    assertTrue(
        Double.isNaN(perfectAgreement.low())
            && Double.isNaN(IntraclassCorrelation.of(List.of()).value()));
  }
}
