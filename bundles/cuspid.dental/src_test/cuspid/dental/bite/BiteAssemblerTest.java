package cuspid.dental.bite;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.Vec3;
import cuspid.dental.arch.DomeArch;
import java.util.List;
import org.junit.jupiter.api.Test;

class BiteAssemblerTest {
  /** The patient's pose in the files: rotated, far from the origin, and in centimetres. */
  private static final Pose FILE_POSE =
      Pose.of(new Vec3(40, -7, 90), new Vec3(1, 2, 0), new Vec3(0, 1, 3), 10);

  private static final Pose LOWER_POSE = new Pose(Vec3.Z.times(-3), Vec3.Y, Vec3.Z, 1);

  /** The same domes for both jaws, so that their tops, 3 mm above the arch frame, meet. */
  private static Scan createScan(Jaw jaw, Pose poseInPatientFrame) {
    Pose pose = FILE_POSE.andThen(poseInPatientFrame);
    return Scan.of(DomeArch.createComplete(Jaw.LOWER).warpVertices(pose::applyInverse).mesh())
        .withOrientation(pose, jaw, false);
  }

  private static Scan createUpperScan(double gap) {
    return createScan(
        Jaw.UPPER, new Pose(Vec3.Z.times(3 + gap), Vec3.Y, BiteAssembler.UPSIDE_DOWN.z(), 1));
  }

  private static String getErrorMessage(Scan upper, Scan lower) {
    return assertThrows(
            CuspidException.class, () -> BiteAssembler.assembleBite(upper, lower, List.of()))
        .getMessage();
  }

  @Test
  void recoversPatientFrame() {
    Pose frame =
        BiteAssembler.assembleBite(createUpperScan(0), createScan(Jaw.LOWER, LOWER_POSE), List.of())
            .frame();
    Vec3 point = new Vec3(20, 10, -5);
    assertEquals(0, frame.apply(FILE_POSE.applyInverse(point)).distance(point), 1e-6);
  }

  @Test
  void limitsGapAndPenetrationToTwoMillimetres() {
    Scan lower = createScan(Jaw.LOWER, LOWER_POSE);
    assertDoesNotThrow(() -> BiteAssembler.assembleBite(createUpperScan(1.7), lower, List.of()));
    assertDoesNotThrow(() -> BiteAssembler.assembleBite(createUpperScan(-1.9), lower, List.of()));
    assertTrue(getErrorMessage(createUpperScan(2.2), lower).contains("apart"));
    assertTrue(getErrorMessage(createUpperScan(-3), lower).contains("penetrate each other"));
  }

  @Test
  void rejectsInvalidJawPairs() {
    Scan lower = createScan(Jaw.LOWER, LOWER_POSE);
    assertTrue(getErrorMessage(lower, lower).contains("both scans show the lower jaw"));
    assertTrue(getErrorMessage(lower, createUpperScan(0)).contains("exchange"));
    assertTrue(
        getErrorMessage(createScan(Jaw.UPPER, LOWER_POSE), lower)
            .contains("do not face each other"));
  }
}
