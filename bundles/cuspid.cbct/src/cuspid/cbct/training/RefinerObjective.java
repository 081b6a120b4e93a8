package cuspid.cbct.training;

import cuspid.api.Progress;
import cuspid.cbct.FineSegmentationNode;
import cuspid.cbct.FineSegmenter;
import cuspid.cbct.IntensityScale;
import cuspid.cbct.RefinerArchitecture;
import cuspid.data.DetectedTeeth;
import cuspid.data.Fdi;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.geometry.VolumeResampler;
import cuspid.inference.Predictor;
import cuspid.nn.Layer;
import cuspid.nn.Tensor;
import cuspid.nn.training.ModelSpec;
import cuspid.synthesis.Dentition;
import cuspid.synthesis.LabelledPatch;
import cuspid.synthesis.NoiseGenerator;
import cuspid.synthesis.PatchGrid;
import cuspid.synthesis.RandomParameters;
import cuspid.synthesis.Tissue;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** A fine segmenter's target: the mask of one tooth, given a noisy coarse mask as the prompt. */
record RefinerObjective(RefinerArchitecture architecture, PatchGrid grid)
    implements TrainingObjective {
  // The channels of an example, after the image.
  static final int PROMPT = 1;
  static final int MASK = 2;
  static final int WEIGHT = 3;

  /** The loss is weighted more within this distance of the apex, on which lengths depend. */
  private static final double APEX_LENGTH_MM = 2.5;

  private static final double APEX_WEIGHT = 5;

  /** The target's centroid can lie this far beyond the patch, as it does for a sliding window. */
  private static final double WINDOW_OVERHANG_MM = 1.4;

  @Override
  public ModelSpec getModelSpec() {
    return architecture.toModelSpec();
  }

  @Override
  public Layer createNetwork() {
    return architecture.createNetwork();
  }

  @Override
  public PatchGrid getPatchGrid() {
    return grid;
  }

  @Override
  public Vec3 getJitter() {
    double halfDepth = grid.depth() * grid.spacing() / 2;
    return new Vec3(2.5, 3, architecture.isWindowed() ? halfDepth + WINDOW_OVERHANG_MM : 6.5);
  }

  @Override
  public double getContextMargin() {
    return 12;
  }

  @Override
  public double getUntargetedFraction() {
    return 0;
  }

  @Override
  public Tensor createExample(LabelledPatch patch, boolean augment, RandomGenerator random) {
    Tensor image = patch.image();
    if (augment) {
      image =
          TrainingObjective.perturbScale(
              image,
              random.nextDouble(-0.3, 0.25),
              random.nextDouble(-0.3, 0.15) * random.nextDouble());
    }
    Tensor mask = patch.toothIds().eq(patch.target().fdi());
    Tensor depth =
        grid.createAxis(0).times(patch.target().isUpper() ? 1 : -1).expand(grid.getShape());
    Tensor apexDepth = depth.maskedFill(mask.not(), Double.NEGATIVE_INFINITY).max();
    Tensor nearApex = grid.blur(mask.and(depth.gt(apexDepth.minus(APEX_LENGTH_MM))), 1.2).gt(0.01);
    // Any of these voxels could be part of the target.
    Tensor unknown =
        patch
            .toothIds()
            .eq(Dentition.UNNUMBERED)
            .or(Tissue.CROWN.createMask(patch.tissues()))
            .or(Tissue.BRIDGE.createMask(patch.tissues()));
    return Tensor.stack(
        3,
        List.of(
            image.clamp(IntensityScale.MINIMUM, IntensityScale.MAXIMUM),
            createPrompt(patch, random),
            grid.blur(mask, 0.15),
            Tensor.full(1, grid.getShape())
                .maskedFill(nearApex, APEX_WEIGHT)
                .maskedFill(unknown, 0)));
  }

  /**
   * The prompt must not reveal the root's length, or the network learns its bias. So it comes from
   * the intact tooth, within a ball that is displaced along the root.
   */
  private Tensor createPrompt(LabelledPatch patch, RandomGenerator random) {
    var parameters = new RandomParameters(random, false);
    Vec3 displacement =
        new Vec3(
            random.nextDouble(-0.7, 0.7),
            random.nextDouble(-0.7, 0.7),
            random.nextDouble(-2.5, 2.5));
    Tensor offsets =
        grid.createCoordinates()
            .minus(PatchGrid.toTensor(patch.targetPosition().plus(displacement)));
    Tensor radius =
        parameters.drawScalar(
            FineSegmenter.PROMPT_RADIUS_MM - 1.5, FineSegmenter.PROMPT_RADIUS_MM + 1);
    Tensor coarse =
        grid.blur(patch.intactToothIds().eq(patch.target().fdi()), random.nextDouble(0.6, 1.1));
    Tensor error =
        new NoiseGenerator(grid, random)
            .createSmoothNoise(4)
            .times(parameters.drawScalar(0, 0.22))
            .times(coarse.gt(0.02));
    Tensor prompt =
        coarse
            .plus(error)
            .gt(parameters.drawScalar(0.3, 0.62))
            .and(offsets.squared().sum(0).lt(radius.squared()));
    return grid.blur(prompt, FineSegmenter.PROMPT_SIGMA_MM + random.nextDouble(0.25));
  }

  @Override
  public Map<String, Tensor> computeLossTerms(Layer network, Tensor examples) {
    Tensor logits = TrainingObjective.predictExamples(network, examples, PROMPT + 1).select(1, 0);
    return Map.of(
        "mask",
        TrainingObjective.computeMaskLoss(
            logits, examples.select(4, MASK), examples.select(4, WEIGHT), 8));
  }

  @Override
  public List<Map<String, Double>> scoreTeeth(
      Predictor predictor, LabelledVolume volume, Progress progress) {
    DetectedTeeth prompts = volume.createDetections();
    LabelMap predicted =
        FineSegmentationNode.segmentTeeth(
            new FineSegmenter(predictor, architecture.isWindowed(), FineSegmenter.PROMPT_RADIUS_MM),
            volume.scan(),
            prompts,
            progress);
    LabelMap reference = VolumeResampler.resampleNearest(volume.labels(), predicted.grid());
    long[] intersections = new long[Fdi.LIMIT];
    long[] cardinalities = new long[Fdi.LIMIT];
    for (int index = 0; index < reference.labels().length; index++) {
      byte label = reference.labels()[index];
      intersections[label] += label == predicted.labels()[index] ? 1 : 0;
      cardinalities[label]++;
      cardinalities[predicted.labels()[index]]++;
    }
    return prompts.teeth().stream()
        .map(tooth ->
            Map.of(
                "prompted_dice",
                2.0 * intersections[tooth.fdi()] / Math.max(1, cardinalities[tooth.fdi()])))
        .toList();
  }
}
