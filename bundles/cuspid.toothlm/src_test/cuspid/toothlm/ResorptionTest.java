package cuspid.toothlm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.LabelMap;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Resorption;
import cuspid.data.ToothLength;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.ToothSurfaceExtractor;
import cuspid.geometry.VolumeResampler;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ResorptionTest {
  private static final Mesh SYNTHETIC_TOOTH = ToothPhantom.createSyntheticTooth(1.2);
  private static final ToothPhantom.CuttingPlane APICAL_CUT =
      new ToothPhantom.CuttingPlane(new Vec3(0, 0, 3), Vec3.Z);

  private static TimePointTeeth createTimePoint(LabelMap map) {
    return TimePointTeeth.of(ToothSurfaceExtractor.extractTeeth(map, _ -> true));
  }

  private static Resorption compareTimePoints(LabelMap before, LabelMap after) {
    return new TimePointComparison(createTimePoint(before), createTimePoint(after), 0.3)
        .measureResorption(List.of());
  }

  private static LabelMap createIntactLabelMap(int fdi, Mesh mesh) {
    return ToothPhantom.createLabelMap(
        fdi, mesh, ToothPhantom.CuttingPlane.NONE, Pose.IDENTITY, 0.3);
  }

  /**
   * Returns the mean error of the loss over perpendicular and oblique cuts of 0.5 to 4 mm, and one
   * uncut tooth.
   */
  private static double computeMeanError(int[] teeth, int cutCount) {
    Random random = new Random(1);
    var errors = new DoubleSummaryStatistics();
    var obliqueErrors = new DoubleSummaryStatistics();
    var lengthErrors = new DoubleSummaryStatistics();
    var volumeErrors = new DoubleSummaryStatistics();
    for (int fdi : teeth) {
      Mesh tooth = ToothPhantom.readRealTooth(fdi);
      ToothLength groundTruth = ToothLm.EXACT.measureLength(tooth);
      assertEquals(
          Fdi.jaw(fdi) == Jaw.UPPER,
          groundTruth.axis().z() < 0,
          "crown orientation of tooth " + fdi);
      TimePointTeeth before =
          createTimePoint(
              ToothPhantom.createLabelMap(
                  fdi,
                  tooth,
                  ToothPhantom.CuttingPlane.NONE,
                  ToothPhantom.sampleRigidPose(random, 0.1),
                  0.3));
      for (int i = 0; i < cutCount; i++) {
        Vec3 tilt =
            ToothPhantom.sampleGaussianVector(random, 1)
                .projectOntoPlane(groundTruth.axis())
                .unit()
                .times(i % 2 == 1 ? 0.7 : 0);
        Vec3 point = groundTruth.apex().plus(groundTruth.axis().times(random.nextDouble(0.5, 4)));
        ToothPhantom.CuttingPlane cut =
            i == 4
                ? ToothPhantom.CuttingPlane.NONE
                : new ToothPhantom.CuttingPlane(point, groundTruth.axis().plus(tilt));
        TimePointTeeth after =
            createTimePoint(
                ToothPhantom.createLabelMap(
                    fdi, tooth, cut, ToothPhantom.sampleRigidPose(random, i == 1 ? 2 : 0.15), 0.3));
        Resorption.Change change =
            new TimePointComparison(before, after, 0.3)
                .measureResorption(List.of())
                .teeth()
                .getFirst();
        assertEquals(
            null,
            change.reason(),
            fdi + ", cut " + i + ", registration error " + change.crownMisfit());
        double error =
            change.loss()
                - (groundTruth.getMillimetres()
                    - cut.computeRemainingExtent(tooth, groundTruth.axis()));
        volumeErrors.accept(Math.abs(change.volumeLost() - cut.computeRemovedVolume(tooth)));
        errors.accept(Math.abs(error));
        if (i % 2 == 1) {
          obliqueErrors.accept(Math.abs(error));
        }
        if (i == 0) {
          lengthErrors.accept(Math.abs(change.lengthT0() - groundTruth.getMillimetres()));
        }
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%d losses: mean error %.3f mm (slanted %.3f), worst %.3f; lengths %.3f, worst %.3f%n",
        errors.getCount(),
        errors.getAverage(),
        obliqueErrors.getAverage(),
        errors.getMax(),
        lengthErrors.getAverage(),
        lengthErrors.getMax());
    System.out.printf(Locale.ROOT, "Volume lost: mean error %.1f mm3%n", volumeErrors.getAverage());
    assertEquals(0, volumeErrors.getAverage(), 3);
    return Math.max(errors.getAverage(), obliqueErrors.getAverage());
  }

  @Test
  void measuresTheLossOfRealIncisors() {
    assertEquals(0, computeMeanError(new int[] {11, 12, 21, 22, 31, 32, 41, 42}, 5), 0.15);
  }

  @Test
  void measuresTheLossOfOtherRealTeeth() {
    assertEquals(0, computeMeanError(new int[] {13, 14, 25, 16, 27, 33, 44, 35, 36, 47}, 2), 0.2);
  }

  @Test
  void rejectsRegistrationToAdjacentRealTooth() {
    for (int[] pair : new int[][] {{11, 12}, {32, 33}}) {
      Resorption.Change change =
          compareTimePoints(
                  createIntactLabelMap(11, ToothPhantom.readRealTooth(pair[0])),
                  createIntactLabelMap(11, ToothPhantom.readRealTooth(pair[1])))
              .teeth()
              .getFirst();
      assertTrue(
          change.reason().contains("do not match"),
          pair[0] + ": registration error " + change.crownMisfit());
    }
  }

  @Test
  void gradesAndMapsKnownLoss() {
    Resorption.Change change =
        compareTimePoints(
                createIntactLabelMap(11, SYNTHETIC_TOOTH),
                ToothPhantom.createLabelMap(
                    11,
                    SYNTHETIC_TOOTH,
                    APICAL_CUT,
                    ToothPhantom.sampleRigidPose(new Random(2), 0.2),
                    0.3))
            .teeth()
            .getFirst();
    Vec3 axis = ToothLm.EXACT.measureLength(SYNTHETIC_TOOTH).axis();
    assertEquals(
        ToothPhantom.CuttingPlane.NONE.computeRemainingExtent(SYNTHETIC_TOOTH, axis)
            - APICAL_CUT.computeRemainingExtent(SYNTHETIC_TOOTH, axis),
        change.loss(),
        0.25);
    assertEquals(">=2", change.getGrade());
    for (int vertex = 0; vertex < change.deviation().length; vertex++) {
      double z = change.surface().vertices()[3 * vertex + 2];
      assertEquals(Math.min(0, z - 3), change.deviation()[vertex], 0.4);
    }
  }

  @Test
  void borderlineRangeDependsOnJaw() {
    assertEquals(
        List.of(true, false, true, false),
        List.of(
            Resorption.isBorderline(11, 2.4),
            Resorption.isBorderline(11, 2.5),
            Resorption.isBorderline(31, 1.2),
            Resorption.isBorderline(31, 2.9)));
    assertEquals(
        List.of("<2", ">=2"), List.of(Resorption.classifyLoss(1.999), Resorption.classifyLoss(2)));
  }

  @Test
  void reportsReasonWhenGradeIsWithheld() {
    LabelMap before = createIntactLabelMap(11, SYNTHETIC_TOOTH);
    assertEquals(
        List.of("missing at T1", "missing at T0"),
        compareTimePoints(before, createIntactLabelMap(21, SYNTHETIC_TOOTH)).teeth().stream()
            .map(Resorption.Change::reason)
            .toList());
    VoxelGrid cropped = VoxelGrid.fromBounds(new Vec3(-7, -7, 3), new Vec3(7, 7, 24), 0.3);
    Resorption.Change cut =
        compareTimePoints(before, VolumeResampler.resampleNearest(before, cropped))
            .teeth()
            .getFirst();
    assertEquals("cut off by the field of view at T1", cut.reason());
    assertTrue(cut.getGrade() == null && cut.loss() == null && cut.lengthT1() == null);
    assertEquals(
        "the crowns at T0 and T1 do not match",
        compareTimePoints(before, createIntactLabelMap(11, ToothPhantom.createSyntheticTooth(0.8)))
            .teeth()
            .getFirst()
            .reason());
    LabelMap fragmented = new LabelMap(before.grid(), before.labels().clone());
    Arrays.fill(
        fragmented.labels(),
        before.grid().toIndex(0, 0, 13),
        before.grid().toIndex(0, 0, 15),
        (byte) 0);
    assertEquals(
        "outlined in several pieces at T1",
        compareTimePoints(before, fragmented).teeth().getFirst().reason());
  }

  @Test
  void withholdsGradeWhenTimePointsAreSwapped() {
    LabelMap resorbed =
        ToothPhantom.createLabelMap(11, SYNTHETIC_TOOTH, APICAL_CUT, Pose.IDENTITY, 0.3);
    Resorption.Change change =
        compareTimePoints(resorbed, createIntactLabelMap(11, SYNTHETIC_TOOTH)).teeth().getFirst();
    assertEquals(-3, change.loss(), 0.5);
    assertNull(change.getGrade());
    assertTrue(change.reason().startsWith("longer at T1"), change.reason());
  }

  @Test
  void ignoresIsolatedVoxelAndInternalCavity() {
    LabelMap clean = createIntactLabelMap(11, SYNTHETIC_TOOTH);
    LabelMap noisy = new LabelMap(clean.grid(), clean.labels().clone());
    noisy.labels()[0] = 11;
    noisy
            .labels()[
            VolumeResampler.toLinearIndex(
                clean.grid(),
                VolumeResampler.toContinuousIndex(clean.grid(), new Vec3(0, 0, 10)))] =
        0;
    Resorption.Change change = compareTimePoints(clean, noisy).teeth().getFirst();
    assertEquals(0, change.loss(), 0.005);
    assertEquals(0, change.volumeLost(), 0.01);
  }

  @Test
  void detectsRootTruncatedByScannerPadding() {
    LabelMap map =
        VolumeResampler.resampleNearest(
            ToothPhantom.createLabelMap(11, SYNTHETIC_TOOTH, APICAL_CUT, Pose.IDENTITY, 0.3),
            createIntactLabelMap(11, SYNTHETIC_TOOTH).grid());
    float[] intensities = new float[map.labels().length];
    int sliceSize = map.grid().sizeI() * map.grid().sizeJ();
    for (int index = 0; index < intensities.length; index++) {
      intensities[index] = map.grid().toWorld(0, 0, index / sliceSize).z() < 3 ? -1000 : 500;
    }
    assertEquals(
        ToothSurfaceExtractor.OUTSIDE_FIELD_OF_VIEW,
        createTimePoint(map)
            .markTruncatedTeeth(new Volume(map.grid(), intensities))
            .teeth()
            .get(11)
            .defect());
    Random noise = new Random(0);
    for (int index = 0; index < intensities.length; index++) {
      intensities[index] = noise.nextInt(20);
    }
    assertEquals(
        null,
        createTimePoint(map)
            .markTruncatedTeeth(new Volume(map.grid(), intensities))
            .teeth()
            .get(11)
            .defect());
  }

  @Test
  void reportsSidesThatContradictTheHeader() {
    LabelMap correct = createToothPair(11, 21);
    LabelMap swapped = createToothPair(21, 11);
    assertEquals(List.of(), compareTimePoints(correct, correct).notes());
    Resorption bothSwapped = compareTimePoints(swapped, swapped);
    assertTrue(bothSwapped.notes().getFirst().startsWith("At T0 and T1, the sides contradict"));
    assertTrue(bothSwapped.teeth().stream().allMatch(Resorption.Change::isGraded));
    assertEquals(
        "left and right are swapped at one time",
        compareTimePoints(correct, swapped).teeth().getFirst().reason());
  }

  private static LabelMap createToothPair(int rightFdi, int leftFdi) {
    VoxelGrid grid =
        VoxelGrid.fromBounds(new Vec3(-12.013, -6.047, -2.02), new Vec3(12, 6, 24), 0.4);
    LabelMap map = new LabelMap(grid, new byte[grid.getVoxelCount()]);
    ToothPhantom.voxelise(
        map,
        rightFdi,
        SYNTHETIC_TOOTH,
        ToothPhantom.CuttingPlane.NONE,
        Pose.of(new Vec3(-5, 0, 0), Vec3.Y, Vec3.Z, 1));
    ToothPhantom.voxelise(
        map,
        leftFdi,
        SYNTHETIC_TOOTH,
        ToothPhantom.CuttingPlane.NONE,
        Pose.of(new Vec3(5, 0, 0), Vec3.Y, Vec3.Z, 1));
    return map;
  }
}
