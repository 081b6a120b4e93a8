package cuspid.swinunetr;

import cuspid.nn.ComputeConfig;
import cuspid.nn.Layer;
import cuspid.nn.Module;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.nn.training.TrainingTask;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Trains the segmentation network and the locator jointly, each with cross-entropy and Dice loss.
 */
record IncisorTrainingTask(
    SegmenterConfig config, IncisorNet net, IntFunction<TrainingVolume> volumes)
    implements TrainingTask<IncisorTrainingTask.PatchPair> {
  private static final int LOCATOR_PATCH_SIZE = 24;

  /** The number of patches per validation case for the model card's Dice score. */
  private static final int SCORED_PATCH_COUNT = 4;

  /** One sample of a case. */
  record PatchPair(
      TrainingVolume.TrainingPatch segmentationPatch, TrainingVolume.TrainingPatch locatorPatch) {}

  @Override
  public Module network() {
    return net;
  }

  @Override
  public List<PatchPair> createSamples(int caseIndex, RandomGenerator random, boolean augment) {
    TrainingVolume volume = volumes.apply(caseIndex);
    return List.of(
        new PatchPair(
            volume.sampleSegmentationPatch(config, random, augment),
            volume.sampleLocatorPatch(config, LOCATOR_PATCH_SIZE, random, augment)));
  }

  @Override
  public Tensor computeLoss(List<PatchPair> batch) {
    return computeLossTerms(batch).total();
  }

  @Override
  public LossTerms computeLossTerms(List<PatchPair> batch) {
    List<TrainingVolume.TrainingPatch> segmentationPatches =
        batch.stream().map(PatchPair::segmentationPatch).toList();
    Tensor segmentationLoss =
        computeDiceCrossEntropy(
            net.segmentationNetwork, segmentationPatches, config.roiSize(), config.getClassCount());
    Tensor locatorLoss =
        computeDiceCrossEntropy(
            net.locator,
            batch.stream().map(PatchPair::locatorPatch).toList(),
            LOCATOR_PATCH_SIZE,
            2);
    return new LossTerms(segmentationLoss.plus(locatorLoss), Map.of("locator", locatorLoss));
  }

  private static Tensor computeVoxelLogits(
      Layer layer, List<TrainingVolume.TrainingPatch> patches, int patchSize, int classCount) {
    Tensor input =
        SpatialOps.stackChannelsLast(
            patches.stream().map(TrainingVolume.TrainingPatch::intensities).toList(), patchSize, 1);
    return layer.forward(input).permute(0, 2, 3, 4, 1).reshape(-1, classCount);
  }

  private static Tensor computeDiceCrossEntropy(
      Layer layer, List<TrainingVolume.TrainingPatch> patches, int patchSize, int classCount) {
    int voxelCount = patchSize * patchSize * patchSize;
    int[] lossVoxels =
        IntStream.range(0, patches.size())
            .flatMap(n ->
                Arrays.stream(patches.get(n).lossVoxels()).map(voxel -> n * voxelCount + voxel))
            .toArray();
    // Class dimension first: libtorch's softmax is slow along a short last dimension.
    Tensor logits =
        computeVoxelLogits(layer, patches, patchSize, classCount)
            .rows(Tensor.indices(lossVoxels))
            .permute(1, 0);
    float[] oneHot = new float[classCount * lossVoxels.length];
    for (int i = 0; i < lossVoxels.length; i++) {
      oneHot[
              patches.get(lossVoxels[i] / voxelCount).classes()[lossVoxels[i] % voxelCount]
                      * lossVoxels.length
                  + i] =
          1;
    }
    Tensor targets = Tensor.join(List.of(oneHot)).reshape(classCount, -1);
    Tensor logProbabilities = logits.logSoftmax(0);
    Tensor probabilities = logProbabilities.exp();
    Tensor dice =
        probabilities
            .times(targets)
            .sum(1)
            .times(2)
            .plus(1)
            .divide(probabilities.sum(1).plus(targets.sum(1)).plus(1));
    Tensor crossEntropy = logProbabilities.times(targets).mean().times(-2.0 * classCount);
    return crossEntropy.minus(dice.slice(0, 1, classCount).mean()).plus(1);
  }

  @Override
  public Map<String, Double> computeScores(List<Integer> validationIndices, ComputeConfig compute) {
    double twiceIntersection = 0;
    double cardinality = 0;
    int classCount = config.getClassCount();
    for (int caseIndex : validationIndices) {
      TrainingVolume volume = volumes.apply(caseIndex);
      RandomGenerator random = new SplittableRandom(caseIndex);
      for (int window = 0; window < SCORED_PATCH_COUNT; window++) {
        TrainingVolume.TrainingPatch patch = volume.sampleSegmentationPatch(config, random, false);
        try (TensorScope _ = compute.openInferenceScope()) {
          float[] logits =
              computeVoxelLogits(
                      net.segmentationNetwork, List.of(patch), config.roiSize(), classCount)
                  .floats();
          for (int i = 0; i < patch.classes().length; i++) {
            int predictedClass = 0;
            for (int c = 1; c < classCount; c++) {
              predictedClass =
                  logits[i * classCount + c] > logits[i * classCount + predictedClass]
                      ? c
                      : predictedClass;
            }
            twiceIntersection += predictedClass > 0 && predictedClass == patch.classes()[i] ? 2 : 0;
            cardinality += Integer.signum(predictedClass) + Integer.signum(patch.classes()[i]);
          }
        }
      }
    }
    return Map.of("window_dice", twiceIntersection / cardinality);
  }
}
