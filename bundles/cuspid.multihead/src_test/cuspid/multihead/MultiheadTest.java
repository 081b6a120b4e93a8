package cuspid.multihead;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.BiteClasses;
import cuspid.data.BiteClasses.Angle;
import cuspid.data.BiteDiagnosis;
import cuspid.data.BiteTrait;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Mesh;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.networks.image.ImageAugmentation;
import cuspid.networks.image.SaliencyMap;
import cuspid.nn.ComputeConfig;
import cuspid.nn.ParityFixture;
import cuspid.nn.TensorData;
import cuspid.nn.TensorScope;
import cuspid.nn.training.ModelSpec;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MultiheadTest {
  private static final MultiViewRenderer RENDERER = new MultiViewRenderer(76, 76);
  private static final List<CameraView> ALL_VIEWS = List.of(CameraView.values());
  private static final BiteClasses RIGHT_ONLY = new BiteClasses(Angle.II, null, null, null, null);

  /** One tooth per jaw: the upper at the front right, the lower at the back left. */
  private static final Mesh UPPER = createTooth(new Vec3(20, 15, 6));

  private static final Mesh LOWER = createTooth(new Vec3(-10, -20, -6));

  private static Mesh createTooth(Vec3 position) {
    float[] corners = {5, 5, 5, 5, -5, -5, -5, 5, -5, -5, -5, 5};
    return new Mesh(corners, new int[] {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2})
        .transformTo(new Pose(position.times(-1), Vec3.Y, Vec3.Z, 1));
  }

  private static BiteNetworkConfig createConfig(List<CameraView> right, List<CameraView> left) {
    return new BiteNetworkConfig(
        "compact",
        RENDERER,
        new EnumMap<>(Map.of(BiteTrait.RIGHT, right, BiteTrait.LEFT, left)),
        2,
        8);
  }

  /**
   * The centroid of a jaw's colour, in millimetres right of and above the image centre; NaN if
   * absent.
   */
  private static Vec3 findJawCentroid(float[] image, Jaw jaw) {
    int[] jawPixels =
        IntStream.range(0, 76 * 76)
            .filter(i -> (image[3 * i] - image[3 * i + 2]) * (jaw == Jaw.UPPER ? 1 : -1) > 0.05)
            .toArray();
    return new Vec3(
        Arrays.stream(jawPixels).map(i -> i % 76).average().orElse(Double.NaN) - 37.5,
        37.5 - Arrays.stream(jawPixels).map(i -> i / 76).average().orElse(Double.NaN),
        0);
  }

  private static BiteSample createSample(boolean mirrored, BiteNetworkConfig config) {
    var example =
        new RenderedBite.RenderedOcclusion(
            RENDERER.renderViews(UPPER, LOWER, ALL_VIEWS), RIGHT_ONLY, null);
    var random = new SplittableRandom(0);
    return Stream.generate(
            () -> new ViewAugmentation(0, 0, 0, 0, 0, true).createSample(example, config, random))
        .filter(sample -> sample.mirrored() == mirrored)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void viewsFollowDentalOrientationConventions() {
    List<float[]> views = createSample(false, createConfig(ALL_VIEWS, ALL_VIEWS)).images();
    double[][] expected = {{-20, 6}, {20, 6}, {15, 6}, {-15, 6}, {-20, 15}};
    for (int i = 0; i < expected.length; i++) {
      assertEquals(
          0,
          findJawCentroid(views.get(i), Jaw.UPPER)
              .distance(new Vec3(expected[i][0], expected[i][1], 0)),
          0.6,
          ALL_VIEWS.get(i).getKey());
    }
    assertEquals(0, findJawCentroid(views.getLast(), Jaw.LOWER).distance(new Vec3(10, 20, 0)), 0.6);
    assertTrue(Double.isNaN(findJawCentroid(views.getLast(), Jaw.UPPER).x()));
  }

  @Test
  void mirroredSampleMatchesMirroredBiteAndSwapsClasses() {
    BiteSample mirrored = createSample(true, createConfig(ALL_VIEWS, ALL_VIEWS));
    var expectedViews =
        RENDERER.renderViews(
            createTooth(new Vec3(-20, 15, 6)), createTooth(new Vec3(10, -20, -6)), ALL_VIEWS);
    for (CameraView cameraView : ALL_VIEWS) {
      Jaw jaw = cameraView.showsJaw(Jaw.UPPER) ? Jaw.UPPER : Jaw.LOWER;
      Vec3 expected =
          findJawCentroid(
              ImageAugmentation.toFloatRgb(RENDERER.getImage(expectedViews, cameraView)), jaw);
      assertEquals(
          0,
          findJawCentroid(mirrored.images().get(cameraView.ordinal()), jaw).distance(expected),
          0.6,
          cameraView.getKey());
    }
    assertArrayEquals(new float[] {0, 1, 0}, mirrored.getOneHotTarget(BiteTrait.LEFT));
    assertArrayEquals(new float[3], mirrored.getOneHotTarget(BiteTrait.RIGHT));
  }

  @Test
  void unlabelledHeadHasZeroGradient() {
    BiteNetworkConfig config = createConfig(List.of(CameraView.RIGHT), List.of(CameraView.LEFT));
    var settings =
        new MultiheadTrainingNode.Settings(
            null, null, 2, 8, 2, 1, ViewAugmentation.NONE, true, 2, null);
    try (BiteNetwork network = ParityFixture.fillWeights(new BiteNetwork(config));
        TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openTrainingScope()) {
      network.setTraining(true);
      new BiteTrainingTask(network, null, settings)
          .computeLoss(List.of(createSample(false, config)))
          .backward();
      Map<String, TensorData> gradients = network.getGradients();
      assertEquals(
          0,
          ParityFixture.computeMaxError(new float[5], gradients.get("heads.left.1.bias").values()));
      assertTrue(
          gradients.get("heads.right.1.bias").values()[1] < 0,
          "gradient descent increases the Class II logit");
    }
  }

  @Test
  void headDependsOnlyOnItsInputViews() {
    try (BiteNetwork network =
            ParityFixture.fillWeights(
                new BiteNetwork(
                    createConfig(List.of(CameraView.UPPER), List.of(CameraView.LOWER))));
        TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
      var before =
          network.predictProbabilities(
              network.extractFeatures(RENDERER.renderViews(UPPER, LOWER, ALL_VIEWS)));
      var after =
          network.predictProbabilities(
              network.extractFeatures(RENDERER.renderViews(UPPER, UPPER, ALL_VIEWS)));
      assertArrayEquals(before.get(BiteTrait.RIGHT), after.get(BiteTrait.RIGHT), 1e-7);
      assertFalse(Arrays.equals(before.get(BiteTrait.LEFT), after.get(BiteTrait.LEFT)));
    }
  }

  @Test
  void projectsSaliencyOntoVisibleFaces() {
    // In the frontal view, the patient's right is the image's left.
    var saliency =
        new HeadSaliency(
            RENDERER, Map.of(CameraView.FRONT, new SaliencyMap(4, 1, new float[] {1, 1, 0, 0})));
    float[] faceSaliency = saliency.projectOntoFaces(UPPER, createTooth(new Vec3(-20, 0, -6)));
    assertEquals(2, IntStream.range(0, 4).filter(face -> faceSaliency[face] > 0.99).count());
    assertArrayEquals(new float[4], Arrays.copyOfRange(faceSaliency, 4, 8));
  }

  @Test
  void mandibleTransformMovesLandmarksWithMesh() {
    MandibleTransform transform = MandibleTransform.sampleRandom(new SplittableRandom(1), 2);
    Vec3 corner = LOWER.corner(0, 0);
    Map<Landmark, Vec3> points = Map.of(Landmark.BUCCAL_CUSP, corner);
    Landmarks transformed =
        transform.applyTo(
            new Landmarks(
                List.of(new Landmarks.Crown(16, points), new Landmarks.Crown(36, points))),
            Pose.IDENTITY);
    assertEquals(
        0, transformed.find(16, Landmark.BUCCAL_CUSP).orElseThrow().distance(corner), 1e-9);
    Vec3 lower = transformed.find(36, Landmark.BUCCAL_CUSP).orElseThrow();
    assertEquals(0, lower.distance(transform.applyTo(LOWER).corner(0, 0)), 1e-4);
    assertTrue(lower.distance(corner) > 0.5);
  }

  private static Model createModel(boolean simulated) {
    ModelSpec modelSpec = createConfig(ALL_VIEWS, List.of(CameraView.LEFT)).toModelSpec("none");
    Map<String, String> parameters = new HashMap<>();
    modelSpec.parameters().forEach((key, value) -> parameters.put(key, value.toString()));
    var training = new ModelCard.Training("", simulated, List.of());
    return new Model(
        "m",
        new ModelCard(
            1,
            modelSpec.task(),
            modelSpec.architecture(),
            parameters,
            modelSpec.input(),
            List.of(),
            training,
            "",
            Map.of(),
            ""),
        new byte[0]);
  }

  @Test
  void configRoundTripsThroughModelCard() {
    assertEquals(
        createConfig(ALL_VIEWS, List.of(CameraView.LEFT)),
        BiteNetworkConfig.of(createModel(false)));
  }

  @Test
  void theMostProbableClassIsIssuedAndASmallLeadIsBorderline() {
    Map<BiteTrait, double[]> probabilities = Map.of(BiteTrait.RIGHT, new double[] {0.4, 0.5, 0.1});
    BiteDiagnosis issued =
        BiteClassificationNode.createDiagnosis(probabilities, createModel(false));
    assertEquals(RIGHT_ONLY, issued.classes());
    assertEquals(Set.of(BiteTrait.RIGHT), issued.borderline());
  }
}
