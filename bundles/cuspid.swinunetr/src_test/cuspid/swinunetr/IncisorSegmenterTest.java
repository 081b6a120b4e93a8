package cuspid.swinunetr;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.inference.IntensityNormalizer;
import cuspid.inference.Predictor;
import cuspid.nn.ComputeConfig;
import cuspid.nn.ParityFixture;
import cuspid.nn.TensorScope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A threshold replaces the networks, so that the expected segmentation is known. */
class IncisorSegmenterTest {
  private static final SegmenterConfig CONFIG =
      new SegmenterConfig("test", 32, 0.5, List.of(21), Map.of(), true);
  private static final Vec3 CENTRE = new Vec3(-20, 15, 40);
  private static final IntensityNormalizer NORMALIZER = new IntensityNormalizer(0, 1000, 1);

  /** Oblique, left-handed and anisotropic. */
  private static final VoxelGrid GRID =
      new VoxelGrid(
          90,
          80,
          70,
          new Vec3(10, -10, 10),
          new Vec3(-0.6, 0.1, 0),
          new Vec3(0.1, 0.6, 0),
          new Vec3(0, 0, 0.8));

  private int windowCount;

  private static double computeCentreDistance(int index) {
    return GRID.toWorld(index % 90, index / 90 % 80, index / 7200).distance(CENTRE);
  }

  private static Volume createSphereVolume() {
    float[] values = new float[GRID.getVoxelCount()];
    for (int index = 0; index < values.length; index++) {
      values[index] = (float) Math.clamp(500 + 100 * (9 - computeCentreDistance(index)), 0, 1000);
    }
    return new Volume(GRID, values);
  }

  private static float[] computeThresholdLogits(float[] intensities, double threshold) {
    float[] logits = new float[2 * intensities.length];
    for (int i = 0; i < intensities.length; i++) {
      logits[intensities.length + i] = (float) (10 * (intensities[i] - threshold));
    }
    return logits;
  }

  private int segmentAndCountWindows(Optional<Predictor> locator) {
    windowCount = 0;
    var network =
        new FunctionPredictor(window -> {
          windowCount++;
          return computeThresholdLogits(window, 0.5);
        });
    LabelMap map =
        new IncisorSegmenter(CONFIG, network, locator)
            .segment(createSphereVolume(), NORMALIZER, 0.25, Progress.NONE, _ -> {});
    assertEquals(GRID, map.grid());
    for (int index = 0; index < GRID.getVoxelCount(); index++) {
      if (Math.abs(computeCentreDistance(index) - 9) > 0.1) {
        assertEquals(computeCentreDistance(index) < 9 ? 21 : 0, map.labels()[index]);
      }
    }
    return windowCount;
  }

  @Test
  void segmentsOnTheInputGridWithinTheLocalisedRegion() {
    int localisedWindowCount =
        segmentAndCountWindows(
            Optional.of(new FunctionPredictor(coarse -> computeThresholdLogits(coarse, 0.3))));
    assertEquals(8, localisedWindowCount);
    assertTrue(segmentAndCountWindows(Optional.empty()) > 4 * localisedWindowCount);
  }

  @Test
  void expandsTheRegionAfterPartialLocalisation() {
    assertTrue(
        segmentAndCountWindows(
                Optional.of(new FunctionPredictor(coarse -> computeThresholdLogits(coarse, 0.99))))
            > 8);
  }

  @Test
  void nanLogitsOfEitherNetworkAreRejected() {
    var valid = new FunctionPredictor(window -> computeThresholdLogits(window, 0.5));
    var invalid = new FunctionPredictor(window -> computeThresholdLogits(window, Double.NaN));
    for (IncisorSegmenter segmenter :
        List.of(
            new IncisorSegmenter(CONFIG, invalid, Optional.of(valid)),
            new IncisorSegmenter(CONFIG, valid, Optional.of(invalid)),
            new IncisorSegmenter(CONFIG, invalid, Optional.empty()))) {
      var error =
          assertThrows(
              CuspidException.class,
              () ->
                  segmenter.segment(
                      createSphereVolume(), NORMALIZER, 0.25, Progress.NONE, _ -> {}));
      assertEquals("model test returned NaN", error.getMessage());
    }
  }

  @Test
  void mirrorAugmentationSwapsLeftAndRightClasses() {
    byte[] labels = new byte[GRID.getVoxelCount()];
    float[] intensities = new float[labels.length];
    for (int index = 0; index < labels.length; index++) {
      boolean right = GRID.toWorld(index % 90, index / 90 % 80, index / 7200).x() > CENTRE.x();
      labels[index] = (byte) (computeCentreDistance(index) > 6 ? 0 : right ? 11 : 21);
      intensities[index] = index % 997;
    }
    SegmenterConfig config =
        SegmenterConfig.of(
            SegmenterConfig.NetworkArchitecture.UNET, SegmenterConfig.SizePreset.COMPACT, 32, 1.5);
    TrainingVolume trainingVolume =
        TrainingVolume.of(
            new Volume(GRID, intensities), new LabelMap(GRID, labels), config.teeth());
    for (int seed = 0; seed < 6; seed++) {
      int[] classes =
          trainingVolume
              .sampleSegmentationPatch(config, new SplittableRandom(seed), true)
              .classes();
      IntToDoubleFunction meanIndex =
          c ->
              IntStream.range(0, classes.length)
                  .filter(i -> classes[i] == c)
                  .average()
                  .orElseThrow();
      assertTrue(
          meanIndex.applyAsDouble(1) > meanIndex.applyAsDouble(3), "11 lies to the right of 21");
    }
  }

  @Test
  void everyArchitectureHasFiniteGradientsForAllParameters() {
    for (SegmenterConfig.NetworkArchitecture architecture :
        SegmenterConfig.NetworkArchitecture.values()) {
      SegmenterConfig config =
          SegmenterConfig.of(architecture, SegmenterConfig.SizePreset.COMPACT, 32, 1);
      Model model = new Model("m", createCard(config), new byte[0]);
      assertEquals(config, SegmenterConfig.of(model));
      IncisorNet net = new IncisorNet(config);
      try (net;
          TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openTrainingScope()) {
        net.initialise(ComputeConfig.SINGLE_THREAD_CPU, 0);
        net.setTraining(true);
        new IncisorTrainingTask(config, net, _ -> null)
            .computeLoss(
                List.of(new IncisorTrainingTask.PatchPair(createPatch(32), createPatch(24))))
            .backward();
        assertEquals(
            net.getWeights().keySet().stream().filter(name -> !name.contains("running_")).count(),
            net.getGradients().size());
        assertTrue(
            net.getGradients().values().stream()
                .allMatch(gradient -> Float.isFinite(gradient.values()[0])));
      }
    }
  }

  private static TrainingVolume.TrainingPatch createPatch(int side) {
    float[] intensities = ParityFixture.generateValues("grey", side * side * side);
    return new TrainingVolume.TrainingPatch(
        intensities,
        IntStream.range(0, intensities.length).map(i -> intensities[i] > 0.5 ? 1 : 0).toArray(),
        IntStream.range(0, intensities.length).toArray());
  }

  private static ModelCard createCard(SegmenterConfig config) {
    Map<String, String> parameters = new HashMap<>();
    config
        .toModelSpec()
        .parameters()
        .forEach((key, value) -> parameters.put(key, value.toString()));
    return new ModelCard(
        1,
        SegmenterConfig.TASK,
        config.architecture(),
        parameters,
        SegmenterConfig.INPUT_KIND,
        List.of(),
        new ModelCard.Training("", true, List.of()),
        "",
        Map.of(),
        "");
  }
}
