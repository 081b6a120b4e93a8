package cuspid.toothlm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Mesh;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.RegisteredTeeth;
import cuspid.data.RegisteredTeeth.ImagePair;
import cuspid.data.RegisteredTeeth.RegisteredTooth;
import cuspid.data.RegisteredTeeth.SurfacePair;
import cuspid.data.Resorption;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.testkit.TrialResult;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class RegisteredComparisonTest {
  private static final Mesh TOOTH = ToothPhantom.createSyntheticTooth(1.2);
  private static final Vec3 AXIS = ToothLm.EXACT.measureLength(TOOTH).axis();

  /** Projects the apical {@code loss} millimetres onto a plane perpendicular to the axis. */
  private static Mesh shortenRoot(double loss) {
    Vec3 apex = ToothLm.measureAlongAxis(TOOTH.vertices(), AXIS).apex();
    float[] vertices = TOOTH.vertices().clone();
    for (int vertex = 0; vertex < TOOTH.vertexCount(); vertex++) {
      Vec3 point = Vec3.at(vertices, vertex);
      point
          .plus(AXIS.times(Math.max(0, loss - point.minus(apex).dot(AXIS))))
          .writeTo(vertices, vertex);
    }
    return new Mesh(vertices, TOOTH.faces());
  }

  private static Resorption measureResorption(double... losses) {
    Volume image = new Volume(VoxelGrid.fromBounds(Vec3.ZERO, Vec3.ZERO, 1), new float[1]);
    List<SurfacePair> predictions =
        DoubleStream.of(losses)
            .mapToObj(loss -> new SurfacePair(TOOTH, shortenRoot(loss), Vec3.Z, null))
            .toList();
    var tooth = new RegisteredTooth(41, predictions, new ImagePair(image, image), null);
    return RegisteredComparison.measureResorption(
        new RegisteredTeeth(List.of(tooth), List.of()), 0.3);
  }

  @Test
  void gradesTheMedianAndReportsTheRange() {
    Resorption.Change change = measureResorption(2.6, 1.8, 2.2).teeth().getFirst();
    assertEquals(">=2", change.getGrade());
    assertEquals(2.2, change.loss(), 0.002);
    assertEquals(1.8, change.interval().minimum(), 0.002);
    assertEquals(2.6, change.interval().maximum(), 0.002);
  }

  @Test
  void withholdsTheGradeIfPredictionsDisagree() {
    Resorption.Change change = measureResorption(0.5, 0.6, 1.7).teeth().getFirst();
    assertEquals("perturbed predictions disagree by 1.2 mm", change.reason());
    assertNull(change.loss());
    assertNotNull(change.apexPng());
  }

  @Test
  void modelCardCanRestrictAModelToDrafts() {
    var training = new ModelCard.Training("phantoms", false, List.of());
    var card =
        new ModelCard(
            1,
            "volume-tooth-refiner",
            "unet",
            Map.of("grades_resorption", "false"),
            "cbct",
            List.of(),
            training,
            "",
            Map.of(),
            "");
    var input =
        TrialResult.of("roots", "surfaces")
            .withModels(List.of(new Model("draft", card, new byte[0])));
    Resorption.Change change =
        DraftPolicy.withholdGrades(measureResorption(3, 3, 3), List.of(input)).teeth().getFirst();
    assertEquals(3, change.loss(), 0.002);
    assertTrue(change.reason().endsWith("the loss is a draft"), change.reason());
  }
}
