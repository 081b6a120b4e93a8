package cuspid.numbering;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.Pose;
import cuspid.data.Tooth;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import cuspid.dental.arch.LabelledArch;
import cuspid.networks.ArchDataset;
import cuspid.nn.ComputeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The crowns are pyramids at the mean tooth positions on the arch curve. */
class CrownPlacementTest {
  private static ToothShapeNetwork network;

  @BeforeAll
  static void loadNetwork() throws IOException {
    var training = new ModelCard.Training("", false, List.of());
    var card =
        new ModelCard(
            1,
            ToothShapeNetwork.TASK,
            "",
            Map.of(),
            ArchDataset.INPUT_TYPE,
            List.of(),
            training,
            "",
            Map.of(),
            "");
    byte[] weights = Files.readAllBytes(Path.of("models/tooth-shape/weights.safetensors"));
    network =
        ToothShapeNetwork.loadModel(
            new Model("tooth-shape", card, weights), ComputeConfig.SINGLE_THREAD_CPU);
  }

  @AfterAll
  static void closeNetwork() {
    network.close();
  }

  @Test
  void theCrownFrameHasItsYAxisPointingBuccally() {
    var incisor = new Vec3(0, 24.5, 3);
    Pose frame = ToothShapeNetwork.createCrownFrame(incisor);
    assertEquals(0, frame.apply(incisor).length(), 1e-9);
    assertEquals(0, frame.y().distance(Vec3.Y), 1e-6);
    assertTrue(ToothShapeNetwork.createCrownFrame(new Vec3(26, -10, 0)).y().x() > 0.9);
    assertTrue(ToothShapeNetwork.createCrownFrame(new Vec3(-26, -10, 0)).y().x() < -0.9);
  }

  @Test
  void shapeProbabilitiesAreNormalisedAndMirrorInvariant() {
    // Positions 2 and 13 are the two first molars.
    LabelledArch arch = createArch(2, 13);
    List<float[]> probabilities =
        network.classifyTeeth(arch, arch.getTeeth(), ComputeConfig.SINGLE_THREAD_CPU);
    float[] first = probabilities.getFirst();
    assertEquals(
        1, IntStream.range(0, first.length).mapToDouble(index -> first[index]).sum(), 1e-5);
    for (int index = 0; index < first.length; index++) {
      assertEquals(first[index], probabilities.getLast()[index], 0.01);
    }
  }

  @Test
  void aPositionIsScoredByTheProbabilityOfItsJawAndToothType() {
    float[] probabilities = new float[2 * ToothShapeNetwork.TYPE_COUNT];
    probabilities[ToothShapeNetwork.getClassIndex(Jaw.LOWER, 6)] = 0.75f;
    probabilities[ToothShapeNetwork.getClassIndex(Jaw.UPPER, 3)] = 0.25f;
    LabelledArch arch = createArch(2);
    var placement =
        new PoseHypothesis(Pose.IDENTITY, arch, arch.getTeeth(), List.of(probabilities), 1);
    assertEquals(0.75, placement.getShapeLikelihood(0, Fdi.position(36)), 1e-3);
    assertEquals(0.75, placement.getShapeLikelihood(0, Fdi.position(46)), 1e-3);
    assertEquals(0, placement.getShapeLikelihood(0, Fdi.position(33)), 1e-3);
  }

  @Test
  void anAnteriorOrLongSegmentKeepsItsPose() {
    for (LabelledArch arch : List.of(createArch(6, 7, 8), createArch(0, 1, 2, 3, 4, 5))) {
      PoseHypothesis placement =
          PoseHypothesis.findMostLikely(arch, network, ComputeConfig.SINGLE_THREAD_CPU);
      assertEquals(Pose.IDENTITY, placement.transform());
      assertEquals(1, placement.probability());
    }
  }

  @Test
  void aShortPosteriorSegmentGetsTheMostProbableOfFourRigidPoses() {
    LabelledArch arch = createArch(1, 2, 3);
    PoseHypothesis placement =
        PoseHypothesis.findMostLikely(arch, network, ComputeConfig.SINGLE_THREAD_CPU);
    assertTrue(
        placement.probability() >= 0.25 && placement.probability() < 1,
        "probability " + placement.probability());
    for (int index = 0; index < 3; index++) {
      Tooth original = arch.getTeeth().get(index);
      assertEquals(
          0,
          placement
              .transform()
              .apply(original.centre())
              .distance(placement.teeth().get(index).centre()),
          1e-3);
      assertEquals(original.area(), placement.teeth().get(index).area(), 1e-2);
    }
  }

  @Test
  void anArchWithoutCrownsIsRejected() {
    assertThrows(
        CuspidException.class,
        () ->
            PoseHypothesis.findMostLikely(createArch(), network, ComputeConfig.SINGLE_THREAD_CPU));
  }

  private static LabelledArch createArch(int... positions) {
    var arch = new LabelledArch(new Mesh(new float[0], new int[0]), new byte[0], Jaw.LOWER);
    for (int position : positions) {
      Vec3 centre = ArchCurve.getPointAt(ArchCurve.getExpectedArcLength(Jaw.LOWER, position));
      arch = arch.appendMesh(createPyramid(centre), Fdi.at(Jaw.LOWER, position));
    }
    return arch;
  }

  private static Mesh createPyramid(Vec3 centre) {
    List<Vec3> offsets =
        List.of(
            new Vec3(0, 0, 4),
            new Vec3(3, 0, -2),
            new Vec3(0, 3, -2),
            new Vec3(-3, 0, -2),
            new Vec3(0, -3, -2));
    float[] vertices = new float[3 * offsets.size()];
    for (int vertex = 0; vertex < offsets.size(); vertex++) {
      centre.plus(offsets.get(vertex)).writeTo(vertices, vertex);
    }
    return new Mesh(vertices, new int[] {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1});
  }
}
