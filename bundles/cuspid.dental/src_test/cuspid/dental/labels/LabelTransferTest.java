package cuspid.dental.labels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.geometry.MeshOperations;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The scan is a sinusoidal height field of 40 mm, and tooth 11 is the square from 10 to 20 mm on
 * it.
 */
class LabelTransferTest {
  private static final DoubleBinaryOperator HEIGHT_FUNCTION =
      (x, y) -> Math.sin(x / 2) + Math.cos(y / 3);
  private static final Mesh SCAN = createHeightField(0, 40, 160, HEIGHT_FUNCTION);
  private static final byte[] GROUND_TRUTH = createSquareLabels(SCAN);

  @Test
  void transfersExtractedSubmeshExactly() {
    int[] faces =
        IntStream.range(0, GROUND_TRUTH.length).filter(f -> GROUND_TRUTH[f] != 0).toArray();
    assertArrayEquals(
        GROUND_TRUTH,
        transferTooth(SCAN, MeshOperations.extractSubmesh(SCAN, faces).flipWinding(), 11)
            .faceLabels());
  }

  @Test
  void preservesRemeshedCrownBoundaryInAnyUnit() {
    Mesh crown = createHeightField(10, 20, 13, HEIGHT_FUNCTION);
    assertTrue(computeDice(transferTooth(SCAN, crown, 11).faceLabels()) > 0.99);
    Pose metres = new Pose(Vec3.ZERO, Vec3.Y, Vec3.Z, 0.001);
    assertTrue(
        computeDice(
                transferTooth(SCAN.transformTo(metres), crown.transformTo(metres), 11).faceLabels())
            > 0.99);
  }

  @Test
  void preservesGingivaOverSyntheticRoot() {
    DoubleBinaryOperator withRoot =
        (x, y) ->
            HEIGHT_FUNCTION.applyAsDouble(x, y)
                - 0.5 * Math.max(0, Math.max(Math.abs(x - 15), Math.abs(y - 15)) - 5);
    assertTrue(
        computeDice(transferTooth(SCAN, createHeightField(5, 25, 40, withRoot), 11).faceLabels())
            > 0.97);
  }

  @Test
  void aRemeshedScanKeepsItsGingiva() {
    Mesh coarse = createHeightField(0, 40, 52, HEIGHT_FUNCTION);
    assertArrayEquals(
        GROUND_TRUTH,
        LabelTransfer.transferLabels(SCAN, coarse, createSquareLabels(coarse), 0.5).faceLabels());
  }

  @Test
  void excludesTeethOfOpposingJaw() {
    Mesh crown = createHeightField(10, 20, 20, HEIGHT_FUNCTION);
    Mesh bothJaws = MeshOperations.concatenate(crown, createHeightField(10, 20, 20, (_, _) -> 9));
    byte[] labels = new byte[bothJaws.faceCount()];
    Arrays.fill(labels, (byte) 41);
    Arrays.fill(labels, 0, crown.faceCount(), (byte) 11);
    LabelTransfer transfer = LabelTransfer.transferLabels(SCAN, bothJaws, labels, 0.5);
    assertEquals(List.of(41), transfer.unmatchedTeeth());
    assertTrue(computeDice(transfer.faceLabels()) > 0.99);
  }

  @Test
  void rejectsMismatchedFrameOrSurface() {
    List<DoubleBinaryOperator> mismatchedSurfaces =
        List.of(
            (x, y) -> HEIGHT_FUNCTION.applyAsDouble(x, y) + 30,
            (x, y) -> HEIGHT_FUNCTION.applyAsDouble(x, y) + 0.3,
            (x, y) -> HEIGHT_FUNCTION.applyAsDouble(y, x));
    for (DoubleBinaryOperator surface : mismatchedSurfaces) {
      Mesh crown = createHeightField(10, 20, 20, surface);
      CuspidException e = assertThrows(CuspidException.class, () -> transferTooth(SCAN, crown, 11));
      assertTrue(e.getMessage().contains("another coordinate frame"));
    }
  }

  private static LabelTransfer transferTooth(Mesh scan, Mesh tooth, int fdi) {
    byte[] labels = new byte[tooth.faceCount()];
    Arrays.fill(labels, (byte) fdi);
    return LabelTransfer.transferLabels(scan, tooth, labels, LabelTransfer.DEFAULT_TOLERANCE_MM);
  }

  private static double computeDice(byte[] actual) {
    double intersection = 0;
    double total = 0;
    for (int face = 0; face < actual.length; face++) {
      intersection += actual[face] == GROUND_TRUTH[face] ? 2 * actual[face] : 0;
      total += actual[face] + GROUND_TRUTH[face];
    }
    return intersection / total;
  }

  private static byte[] createSquareLabels(Mesh mesh) {
    float[] centres = mesh.faceCentres();
    byte[] labels = new byte[mesh.faceCount()];
    for (int face = 0; face < labels.length; face++) {
      Vec3 centre = Vec3.at(centres, face);
      labels[face] =
          (byte) (Math.abs(centre.x() - 15) < 5 && Math.abs(centre.y() - 15) < 5 ? 11 : 0);
    }
    return labels;
  }

  private static Mesh createHeightField(
      double from, double to, int cellCount, DoubleBinaryOperator height) {
    int gridSize = cellCount + 1;
    float[] vertices = new float[3 * gridSize * gridSize];
    IntStream.Builder faces = IntStream.builder();
    for (int i = 0; i < gridSize * gridSize; i++) {
      int row = i / gridSize;
      double x = from + (to - from) * (i % gridSize) / cellCount;
      double y = from + (to - from) * row / cellCount;
      new Vec3(x, y, height.applyAsDouble(x, y)).writeTo(vertices, i);
      if (i % gridSize < cellCount && row < cellCount) {
        IntStream.of(i, i + 1, i + gridSize, i + 1, i + gridSize + 1, i + gridSize).forEach(faces);
      }
    }
    return new Mesh(vertices, faces.build().toArray());
  }
}
