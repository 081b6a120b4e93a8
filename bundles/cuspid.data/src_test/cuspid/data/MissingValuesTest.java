package cuspid.data;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class MissingValuesTest {
  private static final Mesh EMPTY_MESH = new Mesh(new float[0], new int[0]);

  @Test
  void constructorsConvertSentinelsToNull() {
    assertEquals(new WholeTooth(null, EMPTY_MESH, null), new WholeTooth(0, EMPTY_MESH, ""));
    assertEquals(new ToothLengths.Entry(null, null, null), new ToothLengths.Entry(0, null, ""));
    assertEquals(new Chart.Axis("x", 0.0, null), new Chart.Axis("x", 0, Double.NaN));
    assertEquals(
        new ModelCard.Seen(null, "set", null, false), new ModelCard.Seen("", "set", "", false));
    assertNull(new Block.Image("failed", new byte[0]).png());
    assertNull(Case.of("a").withTimePoint("").timePoint());
    assertNull(
        ToothLabels.of(Scan.of(EMPTY_MESH), Jaw.UPPER, new byte[0], _ -> 1, new byte[0])
            .certainty());
  }

  @Test
  void aWithheldLossHasAReasonAndNoGrade() {
    double nan = Double.NaN;
    var change =
        new Resorption.Change(
            11, 22.0, nan, nan, nan, nan, nan, "missing at T1", EMPTY_MESH, new float[0]);
    assertEquals(
        new Resorption.Change(11, 22.0, null, null, null, null, null, "missing at T1", null, null),
        change);
    assertNull(change.getGrade());
    assertFalse(change.isBorderline());
  }

  @Test
  void zeroIsAMeasurementAndNotAMissingValue() {
    var change = new Resorption.Change(11, 22.0, 22.0, 0.0, 0.0, 0.0, 0.0, "", null, null);
    assertEquals(0.0, change.loss());
    assertEquals("<2", change.getGrade());
  }

  @Test
  void tablesWriteMissingValuesAsEmptyCells() {
    assertEquals(List.of("", "", "0.0"), Table.formatRow(null, Double.NaN, 0.0));
    assertEquals(OptionalDouble.empty(), Table.parseNumber("NaN"));
    assertEquals(OptionalDouble.of(-150), Table.parseNumber("-1.5e2"));
  }
}
