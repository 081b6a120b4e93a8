package cuspid.dental.bite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Bite;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The lower jaw is a plane, and the upper jaw is a height field above it, of 50 by 20 mm. */
class IntercuspationTest {
  private static final int COLUMN_COUNT = 101;
  private static final int ROW_COUNT = 41;

  @Test
  void acceptsBroadContactWithScannerError() {
    for (double gap : new double[] {-0.5, 0, 0.3}) {
      Intercuspation fit = measureBite((_, _) -> gap, 11);
      assertEquals(gap, fit.gap(), 0.06);
      assertEquals(Optional.empty(), fit.findMismatch());
    }
  }

  @Test
  void acceptsOpenBiteOnTwoMolars() {
    assertEquals(
        Optional.empty(), measureBite((x, y) -> getCusp(Math.abs(x), y), 11).findMismatch());
  }

  @Test
  void rejectsGapPenetrationAndIsolatedContacts() {
    assertRejected((_, _) -> 0.6, "touch nowhere");
    assertRejected((_, _) -> -1, "penetrate each other by 1.0 mm");
    assertRejected((x, y) -> getCusp(Math.abs(x), y) - 0.5, "a few cusps");
    assertRejected(IntercuspationTest::getCusp, "not on both sides");
  }

  @Test
  void ignoresPenetrationOfSoftTissue() {
    DoubleBinaryOperator height = (x, _) -> Math.abs(x) < 5 ? -1.5 : 0;
    assertRejected(height, "penetrate");
    assertEquals(Optional.empty(), measureBite(height, 0).findMismatch());
  }

  /** A paraboloid that touches at x = 18. About 8 mm² of it are within 0.5 mm of the plane. */
  private static double getCusp(double x, double y) {
    return Math.min(3, 0.2 * ((x - 18) * (x - 18) + y * y));
  }

  private static void assertRejected(DoubleBinaryOperator height, String expectedReason) {
    String reason = measureBite(height, 11).findMismatch().orElse("accepted");
    assertTrue(reason.contains(expectedReason), reason);
  }

  private static Intercuspation measureBite(DoubleBinaryOperator height, int upperLabel) {
    Scan upper = Scan.of(createSurface(height).flipWinding());
    Scan lower = Scan.of(createSurface((_, _) -> 0));
    byte[] labels = new byte[upper.mesh().faceCount()];
    Arrays.fill(labels, (byte) upperLabel);
    var frame = new Pose(Vec3.ZERO, Vec3.Y, Vec3.Z, 1);
    return Intercuspation.measureBite(
        new Bite(upper, lower, frame, List.of(ToothLabels.of(upper, Jaw.UPPER, labels))));
  }

  private static Mesh createSurface(DoubleBinaryOperator height) {
    float[] vertices = new float[3 * COLUMN_COUNT * ROW_COUNT];
    for (int i = 0; i < COLUMN_COUNT * ROW_COUNT; i++) {
      int row = i / COLUMN_COUNT;
      double x = 0.5 * (i % COLUMN_COUNT) - 25;
      double y = 0.5 * row - 10;
      new Vec3(x, y, height.applyAsDouble(x, y)).writeTo(vertices, i);
    }
    int[] faces =
        IntStream.range(0, COLUMN_COUNT * (ROW_COUNT - 1))
            .filter(i -> i % COLUMN_COUNT < COLUMN_COUNT - 1)
            .flatMap(i ->
                IntStream.of(
                    i, i + 1, i + COLUMN_COUNT, i + COLUMN_COUNT + 1, i + COLUMN_COUNT, i + 1))
            .toArray();
    return new Mesh(vertices, faces);
  }
}
