package cuspid.evaluate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Case;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SegmentationMetricsTest {
  @Test
  void undersegmentedToothHasExpectedMetrics() {
    Map<String, String> tooth =
        EvaluationHarness.of(PlanarJawFixture.of(11), new PlanarJawFixture().labelRange(11, 0, 16))
            .getToothRow(11);
    assertEquals(2 * 160 / 360.0, parseCell(tooth, "dice"), 1e-12);
    assertEquals(0.8, parseCell(tooth, "iou"), 1e-12);
    // 40 mm² lie 2 mm away on average, and the rest of both surfaces coincide.
    assertEquals(40 * 2 / 360.0, parseCell(tooth, "assd_mm"), 1e-6);
    // The farthest 10 mm² are the last column; the next faces have their centroids at 2 2/3 mm.
    assertEquals(8 / 3.0, parseCell(tooth, "hd95_mm"), 1e-5);
    // 201 and 161 rows of voxels, and the tolerance adds one row.
    assertEquals((161 + 162) / 362.0, parseCell(tooth, "voxel_dice"), 1e-12);
  }

  @Test
  void metricsAreInvariantToFileUnit() {
    for (double unit : new double[] {10, 25.4, 1000}) {
      EvaluationHarness harness = new EvaluationHarness();
      harness.addCase(
          Case.of("a"),
          PlanarJawFixture.of(11).toLabels(unit),
          new PlanarJawFixture().labelRange(11, 0, 16).toLabels(unit));
      Map<String, String> tooth = harness.runEvaluation().getToothRow(11);
      assertEquals(200, parseCell(tooth, "area_mm2"), 1e-3);
      assertEquals(40 * 2 / 360.0, parseCell(tooth, "assd_mm"), 1e-4);
      assertEquals((161 + 162) / 362.0, parseCell(tooth, "voxel_dice"), 1e-3);
    }
  }

  @Test
  void misnumberingLowersDiceButNotNumberAgnosticDice() {
    EvaluationHarness harness =
        EvaluationHarness.of(
            PlanarJawFixture.of(11, 12, 13, 14), PlanarJawFixture.of(11, 13, 14, 15));
    assertEquals(0.25, parseCell(harness.getFirstScanRow(), "dice"));
    assertEquals(1, parseCell(harness.getFirstScanRow(), "outline_dice"));
    assertEquals(1, parseCell(harness.getFirstScanRow(), "detection"));
    assertEquals(0.25, parseCell(harness.getFirstScanRow(), "numbering"));
    assertEquals("15", harness.getToothRow(14).get("found_as"));
    assertEquals("misnumbered", harness.getToothRow(14).get("outcome"));
  }

  @Test
  void classifiesMissedMergedSplitAndSpuriousTeeth() {
    PlanarJawFixture labels = PlanarJawFixture.of(11, 12, 12, 14, 0, 21).labelRange(24, 72, 80);
    EvaluationHarness harness =
        EvaluationHarness.of(PlanarJawFixture.of(11, 12, 13, 14, 15), labels);
    assertEquals(
        List.of("correct", "merged", "merged", "split", "missed"),
        harness.getColumn("teeth", "outcome"));
    assertEquals(List.of("11", "12", "", "14", ""), harness.getColumn("teeth", "found_as"));
    assertEquals("1", harness.getFirstScanRow().get("spurious"));
    assertEquals(0, parseCell(harness.getToothRow(15), "dice"));
    assertEquals("", harness.getToothRow(15).get("assd_mm"));
  }

  @Test
  void labelNoiseIsNotAToothButLowersDice() {
    PlanarJawFixture reference = PlanarJawFixture.of(11, 12).labelSquares(22, 100, 5);
    EvaluationHarness harness =
        EvaluationHarness.of(
            reference,
            PlanarJawFixture.of(11, 12).labelSquares(21, 90, 5).labelSquares(11, 110, 4));
    assertEquals(List.of("11", "12"), harness.getColumn("teeth", "tooth"));
    assertEquals("0", harness.getFirstScanRow().get("spurious"));
    assertEquals(400 / 404.0, parseCell(harness.getToothRow(11), "dice"), 1e-12);
  }

  @Test
  void toothTypeIsSpuriousOnlyIfAnyReferenceLabelsIt() {
    EvaluationHarness harness =
        EvaluationHarness.of(PlanarJawFixture.of(15, 16), PlanarJawFixture.of(15, 16, 17));
    assertEquals("0", harness.getFirstScanRow().get("spurious"));
    assertEquals(1, parseCell(harness.getFirstScanRow(), "script_tsa"));
    assertTrue(harness.getFindingsText().contains("second molars or third molars"));

    harness.addCase(
        Case.of("b"), PlanarJawFixture.of(27).toLabels(), PlanarJawFixture.of(27).toLabels());
    assertEquals(List.of("1", "0"), harness.runEvaluation().getColumn("scans", "spurious"));
  }

  @Test
  void primaryTeethAreScoredUnderTheirOwnNumbers() {
    EvaluationHarness harness =
        EvaluationHarness.of(PlanarJawFixture.of(11, 53, 55), PlanarJawFixture.of(11, 13, 55));
    assertEquals(List.of("1.0", "0.0", "1.0"), harness.getColumn("teeth", "dice"));
    assertEquals("13", harness.getToothRow(53).get("found_as"));
  }

  @Test
  void metricsAreInvariantToFaceOrder() {
    EvaluationHarness harness = new EvaluationHarness();
    harness.addCase(
        Case.of("a"),
        PlanarJawFixture.of(11, 12).toLabels(),
        PlanarJawFixture.of(11, 12).toReversedLabels());
    assertEquals(1, parseCell(harness.runEvaluation().getFirstScanRow(), "dice"));
  }

  @Test
  void voxelisationCoversObliqueSliverTriangles() {
    // One quadrilateral, triangulated along either diagonal: different faces, identical voxels.
    Random random = new Random(1);
    float[] vertices = new float[12];
    Vec3 along = new Vec3(random.nextDouble(), random.nextDouble(), -1).unit();
    Vec3 across = Vec3.X.projectOntoPlane(along).unit().times(0.7);
    along.times(30).writeTo(vertices, 1);
    along.times(30).plus(across).writeTo(vertices, 2);
    across.writeTo(vertices, 3);
    Mesh mesh = new Mesh(vertices, new int[] {0, 1, 2, 0, 2, 3, 0, 1, 3, 1, 2, 3});
    double[] areas = {1, 1, 1, 1};
    LabelledCrown first = LabelledCrown.extractAll(new byte[] {11, 11, 0, 0}, areas).getFirst();
    LabelledCrown second = LabelledCrown.extractAll(new byte[] {0, 0, 11, 11}, areas).getFirst();
    assertEquals(1, VoxelDice.computeBetween(mesh, first, second, 0.1));
  }

  @Test
  void challengeReadmeAndScriptScoresDiffer() {
    // Two teeth of four vertices at the corners of a 2 mm square; the second has no prediction.
    float[] vertices = {
      0, 0, 0, 2, 0, 0, 0, 2, 0, 2, 2, 0, 10, 0, 0, 12, 0, 0, 10, 2, 0, 12, 2, 0, 5, 5, 0, 6, 6, 0
    };
    TeethSegChallengeMetrics challenge =
        new TeethSegChallengeMetrics(
            new Mesh(vertices, new int[0]), new byte[] {11, 11, 11, 11, 12, 12, 12, 12, 0, 0});
    byte[] partialLabels = {11, 0, 11, 0, 0, 0, 0, 0, 0, 0};
    double toothSize = 2 * Math.sqrt(2);
    TeethSegChallengeMetrics.ChallengeScores readmeScores =
        challenge.computeReadmeScores(partialLabels);
    assertEquals((1 + 11) / toothSize / 2, readmeScores.tla(), 1e-12);
    assertEquals((4 / 6.0 + 0) / 2, readmeScores.tsa(), 1e-12);
    assertEquals(0.5, readmeScores.tir());
    TeethSegChallengeMetrics.ChallengeScores scriptScores =
        challenge.computeScriptScores(partialLabels);
    assertEquals((1 / 2.0 + 5 * toothSize) / 2, scriptScores.tla(), 1e-12);
    assertEquals(0.4, scriptScores.tsa(), 1e-12);
    assertEquals(
        1, challenge.computeScriptScores(new byte[] {11, 11, 11, 11, 0, 0, 0, 0, 0, 0}).tir());
    assertEquals(5, challenge.computeReadmeScores(new byte[10]).tla());
  }

  static double parseCell(Map<String, String> row, String column) {
    return Double.parseDouble(row.get(column));
  }
}
