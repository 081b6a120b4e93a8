package cuspid.cbct.followup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Progress;
import cuspid.cbct.FieldOfView;
import cuspid.cbct.FineSegmenter;
import cuspid.cbct.ThresholdPredictor;
import cuspid.data.CuspidException;
import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import cuspid.data.LabelMap;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.RegisteredTeeth.RegisteredTooth;
import cuspid.data.RegisteredTeeth.SurfacePair;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FollowUpTest {
  private static final Pose MOVED =
      Pose.of(new Vec3(1.3, -0.8, 0.6), new Vec3(0.45, 1, 0), new Vec3(0.05, 0.2, 1), 1);
  private static final TimePoint BASELINE =
      new Phantom(1, Pose.IDENTITY, 0).scanTooth(41, 0.3, -16);

  /**
   * A tapered lower incisor from z = -11 + loss to 11 in the frame {@code pose}, with a width and a
   * density pattern that depend on {@code patientSeed}. Bone of {@code repairDensity} replaces the
   * lost root.
   */
  private record Phantom(int patientSeed, Pose pose, double loss, double repairDensity) {
    Phantom(int patientSeed, Pose pose, double loss) {
      this(patientSeed, pose, loss, 0);
    }

    double computeSignedDistance(Vec3 local) {
      double radius = 2.2 + 0.1 * local.z();
      return Math.max(
          Math.hypot(local.x() * 1.2 * patientSeed, local.y()) - radius,
          Math.max(local.z() - 11, loss - 11 - local.z()));
    }

    /** The grey scale and the noise depend on {@code spacing}, as they do on the scanner. */
    TimePoint scanTooth(int fdi, double spacing, double lowestZ) {
      Random random = new Random(patientSeed);
      List<Vec3> waves =
          IntStream.range(0, 4)
              .mapToObj(_ ->
                  new Vec3(random.nextGaussian(), random.nextGaussian(), random.nextGaussian())
                      .unit()
                      .times(1.6))
              .toList();
      Random noise = new Random(Double.doubleToLongBits(spacing));
      VoxelGrid grid =
          VoxelGrid.fromBounds(new Vec3(-10, -10, lowestZ), new Vec3(10, 10, 16), spacing);
      float[] values = new float[grid.getVoxelCount()];
      for (int index = 0; index < values.length; index++) {
        Vec3 local = pose.apply(grid.toWorld(index));
        double density = Math.clamp(0.5 - computeSignedDistance(local) / 0.8, 0, 1);
        if (repairDensity > 0) {
          double intactDensity =
              Math.clamp(
                  0.5 - new Phantom(patientSeed, pose, 0).computeSignedDistance(local) / 0.8, 0, 1);
          density += repairDensity * (intactDensity - density);
        }
        if (density > 0 && local.z() > -4) {
          density *=
              1.3 + 0.2 * waves.stream().mapToDouble(wave -> Math.sin(wave.dot(local) + 1)).sum();
        }
        values[index] = (float) (spacing * (500 + 4000 * density + 60 * noise.nextGaussian()));
      }
      VoxelGrid coarse = VoxelGrid.fromBounds(new Vec3(-7, -7, -13), new Vec3(7, 7, 13), 1);
      byte[] mask = new byte[coarse.getVoxelCount()];
      for (int index = 0; index < mask.length; index++) {
        mask[index] = (byte) (computeSignedDistance(pose.apply(coarse.toWorld(index))) < 0 ? 1 : 0);
      }
      var tooth = new DetectedTooth(fdi, 1, new LabelMap(coarse, mask));
      return TimePoint.of(
          new FieldOfView(new Volume(grid, values)),
          new DetectedTeeth(List.of(tooth), false, false));
    }
  }

  private static RegisteredTooth segmentTooth(TimePoint after) {
    Map<Integer, ToothMatcher.Match> matches =
        ToothMatcher.matchTeeth(BASELINE, after, Progress.NONE);
    var segmenter =
        new PromptedPairSegmenter(
            new FineSegmenter(new ThresholdPredictor(), false), BASELINE, after, 3);
    return ToothRegistrationNode.segmentTeeth(
            BASELINE, after, matches, segmenter, List.of(), Progress.NONE)
        .teeth()
        .getFirst();
  }

  private static double findLowestZ(Mesh surface) {
    return IntStream.range(0, surface.vertexCount())
        .mapToDouble(vertex -> Vec3.at(surface.vertices(), vertex).z())
        .min()
        .orElseThrow();
  }

  @Test
  void recoversTheMovementOfAResorbedAndMisnumberedTooth() {
    TimePoint after = new Phantom(1, MOVED, 3).scanTooth(31, 0.4, -16);
    ToothMatcher.Match match = ToothMatcher.matchTeeth(BASELINE, after, Progress.NONE).get(41);
    assertEquals(31, match.laterFdi());
    for (Vec3 point : List.of(new Vec3(0, 0, -11), new Vec3(3, 0, 11))) {
      assertEquals(0, match.pose().apply(point).distance(MOVED.applyInverse(point)), 0.1);
    }
  }

  @Test
  void everyPredictionShowsTheKnownLoss() {
    for (double loss : new double[] {0, 2.5}) {
      RegisteredTooth tooth = segmentTooth(new Phantom(1, MOVED, loss).scanTooth(41, 0.4, -16));
      assertEquals(3, tooth.predictions().size(), tooth.flaw());
      for (SurfacePair pair : tooth.predictions()) {
        assertEquals(loss, findLowestZ(pair.after()) - findLowestZ(pair.before()), 0.25);
      }
    }
  }

  @Test
  void findsALossThatTheNetworkTakesForRoot() {
    RegisteredTooth tooth = segmentTooth(new Phantom(1, MOVED, 3, 0.7).scanTooth(41, 0.4, -16));
    assertEquals(3, tooth.predictions().size(), tooth.flaw());
    for (SurfacePair pair : tooth.predictions()) {
      assertEquals(3, findLowestZ(pair.after()) - findLowestZ(pair.before()), 0.5);
    }
  }

  @Test
  void rootThatLeavesTheFieldOfViewIsNoResorption() {
    assertEquals(
        "cut off by the field of view at T1",
        segmentTooth(new Phantom(1, MOVED, 0).scanTooth(41, 0.4, -8)).flaw());
  }

  @Test
  void refusesAnotherPatientAndAMirrorImage() {
    TimePoint otherPatient = new Phantom(2, MOVED, 0).scanTooth(41, 0.4, -16);
    TimePoint mirrored = new Phantom(1, MOVED, 0).scanTooth(31, 0.4, -16).mirror();
    Map.of("same patient", otherPatient, "mirror image", mirrored)
        .forEach((expectedText, after) -> {
          String message =
              assertThrows(CuspidException.class, () -> segmentTooth(after)).getMessage();
          assertTrue(message.contains(expectedText), message);
        });
  }
}
