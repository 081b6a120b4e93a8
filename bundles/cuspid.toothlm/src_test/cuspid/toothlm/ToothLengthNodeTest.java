package cuspid.toothlm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.data.WholeTooth;
import org.junit.jupiter.api.Test;

class ToothLengthNodeTest {
  /** A closed tetrahedron whose longest edge is 20 mm. */
  private static final Mesh TOOTH =
      new Mesh(
          new float[] {0, 0, 0, 0, 0, 20, 6, 0, 10, 0, 6, 10},
          new int[] {0, 1, 2, 1, 0, 3, 0, 2, 3, 2, 1, 3});

  @Test
  void measuresMillimetres() {
    var entry = ToothLengthNode.measureTooth(ToothLm.EXACT, new WholeTooth(null, TOOTH, null));
    assertEquals(20, entry.length().getMillimetres(), 1e-6);
  }

  /** Centimetres, inches and metres; then the extent of an arch in millimetres and centimetres. */
  @Test
  void withholdsOtherUnitsAndArches() {
    for (double scale : new double[] {0.1, 1 / 25.4, 0.001, 3.5, 0.35}) {
      assertRejected(scaleTooth(scale), "a whole tooth measures 10 to 45 mm");
    }
    assertNull(
        ToothLengthNode.measureTooth(ToothLm.EXACT, new WholeTooth(11, scaleTooth(0.1), null))
            .length());
  }

  @Test
  void withholdsOpenSurface() {
    assertRejected(new Mesh(TOOTH.vertices(), new int[] {0, 1, 2, 1, 0, 3}), "open surface");
  }

  private static Mesh scaleTooth(double scale) {
    return TOOTH.transformTo(new Pose(Vec3.ZERO, Vec3.Y, Vec3.Z, scale));
  }

  private static void assertRejected(Mesh mesh, String expectedReason) {
    var tooth = new WholeTooth(null, mesh, null);
    String reason =
        assertThrows(
                CuspidException.class, () -> ToothLengthNode.measureTooth(ToothLm.EXACT, tooth))
            .getMessage();
    assertTrue(reason.contains(expectedReason), reason);
  }
}
