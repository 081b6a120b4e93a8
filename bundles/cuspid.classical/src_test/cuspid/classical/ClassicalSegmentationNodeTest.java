package cuspid.classical;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.Tooth;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Crowns are domes of typical widths on a rounded ridge, so their boundaries are known. */
class ClassicalSegmentationNodeTest {
  private static final double[] DEPTHS = {6, 6, 7, 9, 9.5, 11, 11};

  @ParameterizedTest
  @CsvSource({"UPPER, 70, -1, 0.88", "LOWER, 140, 2, 0.92", "UPPER, 390, 11, 0.95"})
  void segmentsAndNumbersEveryCrown(Jaw jaw, int cellCount, int missingPosition, double minDice) {
    List<Integer> positions =
        IntStream.range(1, 15).filter(p -> p != missingPosition).boxed().toList();
    Scan scan = createArchScan(jaw, cellCount, positions);
    ToothLabels labels = ClassicalSegmentationNode.segmentScan(scan, Progress.NONE);
    assertEquals(
        positions.stream().map(p -> Fdi.at(jaw, p)).sorted().toList(),
        labels.teeth().stream().map(Tooth::fdi).toList());
    float[] centres = scan.mesh().faceCentres();
    float[] areas = scan.mesh().faceAreas();
    double intersection = 0;
    double totalArea = 0;
    for (int face = 0; face < areas.length; face++) {
      Vec3 centre = Vec3.at(centres, face);
      int expectedLabel = 0;
      for (int position : positions) {
        expectedLabel =
            computeCrownHeight(jaw, position, centre) > 0 ? Fdi.at(jaw, position) : expectedLabel;
      }
      intersection +=
          expectedLabel != 0 && expectedLabel == labels.faces()[face] ? 2 * areas[face] : 0;
      totalArea +=
          areas[face] * (Integer.signum(expectedLabel) + Integer.signum(labels.faces()[face]));
    }
    assertTrue(intersection / totalArea > minDice, "Dice " + intersection / totalArea);
  }

  @Test
  void rejectsEdentulousRidge() {
    Scan edentulous = createArchScan(Jaw.LOWER, 100, List.of());
    assertThrows(
        CuspidException.class,
        () -> ClassicalSegmentationNode.segmentScan(edentulous, Progress.NONE));
  }

  private static double computeCrownHeight(Jaw jaw, int position, Vec3 point) {
    double arcLength = ArchCurve.getExpectedArcLength(jaw, position);
    Vec3 offset = point.minus(ArchCurve.getPointAt(arcLength));
    Vec3 buccal = ArchCurve.getBuccalDirection(arcLength);
    double mesiodistal =
        2 * offset.dot(Vec3.Z.cross(buccal)) / ArchCurve.getMeanToothWidth(jaw, position);
    double buccolingual = 2 * offset.dot(buccal) / DEPTHS[Fdi.typeAt(position) - 1];
    double squared = mesiodistal * mesiodistal + buccolingual * buccolingual;
    return 6 * Math.max(0, 1 - squared * squared);
  }

  private static Scan createArchScan(Jaw jaw, int cellCount, List<Integer> positions) {
    int gridSize = cellCount + 1;
    float[] vertices = new float[3 * gridSize * gridSize];
    for (int i = 0; i < gridSize * gridSize; i++) {
      Vec3 point =
          new Vec3(
              70.0 * (i % gridSize) / cellCount - 35,
              64.0 * Math.floorDiv(i, gridSize) / cellCount - 32,
              0);
      double distanceToArch =
          point.distance(ArchCurve.getPointAt(ArchCurve.projectToArcLength(point.x(), point.y())));
      double height = 4 * Math.exp(-distanceToArch * distanceToArch / 150) - 7;
      height +=
          positions.stream().mapToDouble(p -> computeCrownHeight(jaw, p, point)).max().orElse(0);
      point.plus(Vec3.Z.times(height)).writeTo(vertices, i);
    }
    int[] faces =
        IntStream.range(0, cellCount * cellCount)
            .map(cell -> cell + cell / cellCount)
            .flatMap(
                i -> IntStream.of(i, i + 1, i + gridSize, i + 1, i + gridSize + 1, i + gridSize))
            .toArray();
    return Scan.of(new Mesh(vertices, faces)).withOrientation(Pose.IDENTITY, jaw, false);
  }
}
