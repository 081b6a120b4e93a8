package cuspid.dental.labels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothBox;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import cuspid.dental.arch.DomeArch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ToothNumberingTest {
  /** A candidate whose likelihoods identify only its class: incisor, canine, premolar or molar. */
  private static ToothNumbering.ToothCandidate createCandidate(int position, double arcLength) {
    int[] toothClasses = {0, 0, 1, 2, 2, 3, 3, 3};
    double[] likelihoods = new double[Fdi.POSITIONS];
    Arrays.setAll(
        likelihoods,
        archPosition ->
            toothClasses[Fdi.typeAt(archPosition) - 1] == toothClasses[Fdi.typeAt(position) - 1]
                ? 0.25
                : 0.001);
    Vec3 centre = ArchCurve.getPointAt(arcLength);
    return new ToothNumbering.ToothCandidate(centre.x(), centre.y(), likelihoods, 1e-4);
  }

  private static List<Integer> assignPositions(List<ToothNumbering.ToothCandidate> teeth) {
    return ToothNumbering.assignPositions(Jaw.UPPER, teeth).stream()
        .map(ToothNumbering.PositionAssignment::position)
        .toList();
  }

  @Test
  void numbersAcrossAnyOpenGapInAnyOrder() {
    for (int missing = 2; missing < 14; missing++) {
      List<Integer> present = new ArrayList<>(IntStream.range(1, 15).boxed().toList());
      present.remove(Integer.valueOf(missing));
      Collections.shuffle(present, new SplittableRandom(missing));
      assertEquals(
          present,
          assignPositions(
              present.stream()
                  .map(archPosition ->
                      createCandidate(
                          archPosition, ArchCurve.getExpectedArcLength(Jaw.UPPER, archPosition)))
                  .toList()));
    }
  }

  @Test
  void retainsIsolatedTeethBetweenLargeGaps() {
    List<Integer> present = List.of(1, 5, 7, 8, 12, 15);
    assertEquals(
        present,
        assignPositions(
            present.stream()
                .map(archPosition ->
                    createCandidate(
                        archPosition, ArchCurve.getExpectedArcLength(Jaw.UPPER, archPosition)))
                .toList()));
  }

  @Test
  void numbersSinglePremolarInClosedArchAsSecondWithLowConfidence() {
    List<Integer> present = List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13, 14);
    List<ToothNumbering.ToothCandidate> teeth =
        present.stream()
            .map(archPosition ->
                createCandidate(
                    archPosition,
                    ArchCurve.getExpectedArcLength(Jaw.UPPER, archPosition)
                        - (archPosition > 11 ? 7 : 0)))
            .toList();
    assertEquals(present, assignPositions(teeth));
    List<ToothNumbering.PositionAssignment> assignments =
        ToothNumbering.assignPositions(Jaw.UPPER, teeth);
    assertTrue(assignments.get(10).probability() < 0.9);
    assertTrue(assignments.get(4).probability() > 0.99);
  }

  @Test
  void correctsDuplicateAndWrongSideDetections() {
    Scan scan =
        Scan.of(new Mesh(new float[0], new int[0]))
            .withOrientation(Pose.IDENTITY, Jaw.LOWER, false);
    List<ToothBox> groundTruth = DomeArch.createComplete(Jaw.LOWER).computeBoundingBoxes();
    List<ToothBox> detections = new ArrayList<>(groundTruth);
    ToothBox molar = groundTruth.getFirst();
    float[] contralateralScores = groundTruth.getLast().positions();
    detections.set(
        0,
        new ToothBox(
            0, 0.9, molar.xMin(), molar.yMin(), molar.xMax(), molar.yMax(), contralateralScores));
    detections.add(
        new ToothBox(
            0,
            0.3,
            molar.getCentreX(),
            molar.getCentreY(),
            molar.xMax(),
            molar.yMax(),
            molar.positions()));
    detections.add(groundTruth.get(5).withPadding(0.2));
    List<ToothBox> numbered =
        DetectionPostprocessor.numberBoxes(
                scan, DetectionPostprocessor.applyNonMaximumSuppression(detections, 0.5), 1)
            .boxes();
    assertEquals(
        groundTruth.stream().map(ToothBox::fdi).toList(),
        numbered.stream().map(ToothBox::fdi).toList());
    assertEquals(molar.getWidth() + 2, numbered.getFirst().getWidth(), 1e-9);
  }
}
