package cuspid.cbct.training;

import cuspid.api.Progress;
import cuspid.cbct.DetectorNetwork;
import cuspid.cbct.IntensityScale;
import cuspid.cbct.ToothDetector;
import cuspid.data.DetectedTooth;
import cuspid.data.Fdi;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.geometry.VolumeResampler;
import cuspid.inference.Predictor;
import cuspid.nn.ElementType;
import cuspid.nn.Layer;
import cuspid.nn.Tensor;
import cuspid.nn.training.LossFunctions;
import cuspid.nn.training.ModelSpec;
import cuspid.synthesis.LabelledPatch;
import cuspid.synthesis.PatchGrid;
import cuspid.synthesis.RandomParameters;
import cuspid.synthesis.Tissue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * The detector's targets: the tooth mask, and for each tooth voxel its number, the offset to its
 * centroid and the volume's orientation.
 *
 * @param inputGrid the network's input; patches are drawn at twice its resolution
 */
record DetectorObjective(PatchGrid inputGrid) implements TrainingObjective {
  // The channels of an example, after the image.
  static final int MASK = 1;
  static final int WEIGHT = 2;
  static final int USABLE = 3;
  static final int NUMBER = 4;
  static final int OFFSET = 5;
  static final int ORIENTATION = 8;

  /** PyTorch's {@code ignore_index}. */
  private static final int NO_NUMBER = -100;

  @Override
  public ModelSpec getModelSpec() {
    return DetectorNetwork.MODEL_SPEC;
  }

  @Override
  public Layer createNetwork() {
    return DetectorNetwork.create();
  }

  @Override
  public PatchGrid getPatchGrid() {
    return new PatchGrid(
        2 * inputGrid.depth(),
        2 * inputGrid.height(),
        2 * inputGrid.width(),
        inputGrid.spacing() / 2);
  }

  @Override
  public Vec3 getJitter() {
    return new Vec3(inputGrid.width() / 6.0, inputGrid.height() / 5.0, inputGrid.depth() / 3.0)
        .times(inputGrid.spacing());
  }

  @Override
  public double getContextMargin() {
    return 50;
  }

  @Override
  public double getUntargetedFraction() {
    return 0.4;
  }

  @Override
  public Tensor createExample(LabelledPatch patch, boolean augment, RandomGenerator random) {
    boolean headDown = augment && random.nextDouble() < 0.13;
    boolean backToFront = augment && random.nextDouble() < 0.08;
    int[] flippedAxes =
        IntStream.of(0, 1).filter(axis -> axis == 0 ? headDown : backToFront).toArray();
    UnaryOperator<Tensor> flip =
        volume -> flippedAxes.length == 0 ? volume : volume.flip(flippedAxes);
    Tensor image = flip.apply(downsampleMean(patch.image()));
    if (augment) {
      image =
          TrainingObjective.perturbScale(
              image,
              random.nextDouble(-0.55, 0.85),
              random.nextDouble(-0.5, 0.35) * random.nextDouble());
    }
    Tensor toothIds = flip.apply(downsampleNearest(patch.toothIds())).copy();
    Tensor tissues = flip.apply(downsampleNearest(patch.tissues()));
    Tensor usable =
        lookUp(patch.dentition().createTable(tooth -> tooth.usable() ? 1 : 0, 0), toothIds);
    // Whether a natural tooth lies under a crown is unknown, and so is a real volume's bad label.
    Tensor weights =
        Tensor.full(1, inputGrid.getShape())
            .maskedFill(Tissue.CROWN.createMask(tissues), 0)
            .maskedFill(Tissue.BRIDGE.createMask(tissues), 0.3);
    if (!patch.synthetic()) {
      weights = weights.maskedFill(toothIds.gt(0).and(usable.eq(0)), 0);
    }
    Tensor numbers =
        patch
            .dentition()
            .createTable(
                tooth ->
                    headDown || backToFront || Fdi.isPrimary(tooth.fdi())
                        ? NO_NUMBER
                        : DetectorNetwork.toNumberIndex(
                            patch.mirrored() ? Fdi.getContralateral(tooth.fdi()) : tooth.fdi()),
                NO_NUMBER);
    List<Tensor> channels =
        new ArrayList<>(
            List.of(
                image.clamp(IntensityScale.MINIMUM, IntensityScale.MAXIMUM),
                flip.apply(downsampleMean(patch.toothIds().gt(0).to(ElementType.FLOAT32))),
                weights,
                usable,
                lookUp(numbers, toothIds)));
    IntStream.range(0, 3).forEach(axis -> channels.add(computeOffsets(toothIds, axis)));
    channels.add(Tensor.full(headDown ? 1 : 0, inputGrid.getShape()));
    channels.add(Tensor.full(backToFront ? 1 : 0, inputGrid.getShape()));
    return Tensor.stack(3, channels);
  }

  /** Returns the offset along {@code axis} from each voxel to its tooth's centroid in the patch. */
  private Tensor computeOffsets(Tensor toothIds, int axis) {
    Tensor position = inputGrid.createAxis(axis).expand(inputGrid.getShape());
    UnaryOperator<Tensor> sumByTooth =
        values -> Tensor.call("put", Tensor.full(0, Fdi.LIMIT), toothIds, values, true);
    Tensor counts = sumByTooth.apply(Tensor.full(1, inputGrid.getShape()));
    Tensor centroids = sumByTooth.apply(position).divide(counts.clamp(1, Double.POSITIVE_INFINITY));
    return lookUp(centroids, toothIds).minus(position).divide(DetectorNetwork.OFFSET_UNIT_MM);
  }

  private static Tensor lookUp(Tensor table, Tensor toothIds) {
    return Tensor.call("take", table, toothIds);
  }

  private static Tensor downsampleMean(Tensor volume) {
    return Tensor.call("avg_pool3d", volume.unsqueeze(0), List.of(2, 2, 2)).squeeze(0);
  }

  private static Tensor downsampleNearest(Tensor volume) {
    Tensor result = volume;
    for (int axis = 0; axis < 3; axis++) {
      result = Tensor.call("slice", result, axis, 0, null, 2);
    }
    return result;
  }

  @Override
  public Map<String, Tensor> computeLossTerms(Layer network, Tensor examples) {
    Tensor output = TrainingObjective.predictExamples(network, examples, 1).permute(0, 2, 3, 4, 1);
    Tensor maskLoss =
        TrainingObjective.computeMaskLoss(
            output.select(4, DetectorNetwork.TOOTH_CHANNEL),
            examples.select(4, MASK),
            examples.select(4, WEIGHT),
            12);
    Tensor voxels = Tensor.call("nonzero", examples.select(4, USABLE).flatten(0)).squeeze(1);
    Tensor predicted = output.reshape(-1, DetectorNetwork.CHANNEL_COUNT).rows(voxels);
    Tensor targets = examples.reshape(-1, examples.size(4)).rows(voxels);
    Tensor numberLoss =
        LossFunctions.computeCrossEntropy(
            predicted.slice(1, DetectorNetwork.NUMBER_CHANNEL, DetectorNetwork.OFFSET_CHANNEL),
            targets.select(1, NUMBER).to(ElementType.INT64),
            0.01);
    // The arguments after the tensors are no reduction, and beta.
    Tensor offsetLoss =
        Tensor.call(
            "smooth_l1_loss",
            predicted.slice(1, DetectorNetwork.OFFSET_CHANNEL, DetectorNetwork.HEAD_DOWN_CHANNEL),
            targets.slice(1, OFFSET, ORIENTATION),
            0,
            0.1);
    Tensor orientationLoss =
        LossFunctions.computeBinaryCrossEntropy(
            predicted.slice(1, DetectorNetwork.HEAD_DOWN_CHANNEL, DetectorNetwork.CHANNEL_COUNT),
            targets.slice(1, ORIENTATION, ORIENTATION + 2));
    Tensor voxelCount = RandomParameters.toScalar(Math.max(1, voxels.size(0)));
    Map<String, Tensor> terms = new LinkedHashMap<>();
    terms.put("mask", maskLoss);
    terms.put("number", numberLoss.sum().times(0.5).divide(voxelCount));
    terms.put("offset", offsetLoss.sum().times(2.5 / 3).divide(voxelCount));
    terms.put("orientation", orientationLoss.sum().times(0.3).divide(voxelCount));
    return terms;
  }

  @Override
  public List<Map<String, Double>> scoreTeeth(
      Predictor predictor, LabelledVolume volume, Progress progress) {
    List<DetectedTooth> detections =
        new ToothDetector(predictor).detect(volume.scan(), progress).teeth();
    List<Map<String, Double>> scores = new ArrayList<>();
    for (DetectedTooth reference : volume.createDetections().teeth()) {
      double bestDice = 0;
      int bestFdi = 0;
      for (DetectedTooth detection : detections) {
        double dice = computeDice(detection.mask(), reference.mask());
        bestFdi = dice > bestDice ? detection.fdi() : bestFdi;
        bestDice = Math.max(dice, bestDice);
      }
      scores.add(
          Map.of("coarse_dice", bestDice, "numbering", bestFdi == reference.fdi() ? 1.0 : 0.0));
    }
    return scores;
  }

  /** Both masks have the detector's spacing. */
  private static double computeDice(LabelMap predicted, LabelMap reference) {
    byte[] aligned = VolumeResampler.resampleNearest(predicted, reference.grid()).labels();
    long intersection =
        IntStream.range(0, aligned.length)
            .filter(index -> aligned[index] != 0 && reference.labels()[index] != 0)
            .count();
    return 2.0 * intersection / (countVoxels(predicted) + countVoxels(reference));
  }

  private static long countVoxels(LabelMap mask) {
    return IntStream.range(0, mask.labels().length)
        .filter(index -> mask.labels()[index] != 0)
        .count();
  }
}
