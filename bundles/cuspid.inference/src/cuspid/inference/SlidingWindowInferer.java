package cuspid.inference;

import cuspid.api.Progress;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VoxelBox;
import cuspid.nn.TensorData;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/**
 * Sliding-window inference over a voxel grid. Tensors are shaped [sample, channel, k, j, i].
 *
 * @param classCount the number of output channels, including the background
 */
public record SlidingWindowInferer(WindowSize roiSize, int classCount, WindowWeighting weighting) {
  /** On the CPU, libtorch convolves the deep levels of one window ten times slower than of two. */
  private static final int BATCH_SIZE = 2;

  /** The largest exponent in the softmax, so that sums of exponentials stay finite. */
  private static final float MAX_EXPONENT = 80;

  /** A window's size in voxels along each index of the grid. */
  public record WindowSize(int sizeI, int sizeJ, int sizeK) {
    public static WindowSize ofCube(int side) {
      return new WindowSize(side, side, side);
    }
  }

  /**
   * Computes evenly spaced windows that cover {@code grid}, which must be at least {@code roiSize}.
   *
   * @param overlap the minimum overlap of adjacent windows, as a fraction of their size below 1
   */
  public List<VoxelBox> computeWindows(VoxelGrid grid, double overlap) {
    List<VoxelBox> windows = new ArrayList<>();
    for (int k : computeStarts(grid.sizeK(), roiSize.sizeK, overlap)) {
      for (int j : computeStarts(grid.sizeJ(), roiSize.sizeJ, overlap)) {
        for (int i : computeStarts(grid.sizeI(), roiSize.sizeI, overlap)) {
          windows.add(
              new VoxelBox(
                  i, j, k, i + roiSize.sizeI - 1, j + roiSize.sizeJ - 1, k + roiSize.sizeK - 1));
        }
      }
    }
    return windows;
  }

  private static int[] computeStarts(int gridSize, int windowSize, double overlap) {
    if (gridSize < windowSize) {
      throw new IllegalArgumentException(
          "grid size " + gridSize + " is less than window size " + windowSize);
    }
    if (!(overlap >= 0 && overlap < 1)) {
      throw new IllegalArgumentException("overlap must be in [0, 1), but is " + overlap);
    }
    int stepCount = (int) Math.ceil((gridSize - windowSize) / (windowSize * (1 - overlap)));
    return IntStream.rangeClosed(0, stepCount)
        .map(step -> step * (gridSize - windowSize) / Math.max(1, stepCount))
        .toArray();
  }

  /**
   * Runs {@code predictor} on every window and accumulates the weighted softmax of its logits.
   *
   * @param sampler returns the input channels on the grid of one window
   * @return scores indexed by class and voxel; a voxel's scores are proportional to its class
   *     probabilities
   */
  public float[][] infer(
      Predictor predictor,
      VoxelGrid grid,
      Function<VoxelGrid, List<Volume>> sampler,
      double overlap,
      Progress progress) {
    float[][] scores = new float[classCount][grid.getVoxelCount()];
    for (List<VoxelBox> batch :
        computeWindows(grid, overlap).stream().gather(Gatherers.windowFixed(BATCH_SIZE)).toList()) {
      progress.checkCancelled();
      TensorData input =
          TensorData.concat(
              batch.stream()
                  .map(window -> toSample(sampler.apply(window.toSubgrid(grid))))
                  .toList());
      float[] logits =
          predictor
              .predict(input, batch.size(), classCount, roiSize.sizeK, roiSize.sizeJ, roiSize.sizeI)
              .values();
      for (int sample = 0; sample < batch.size(); sample++) {
        accumulateWindow(scores, grid, batch.get(sample), logits, sample);
      }
    }
    return scores;
  }

  /** Stacks volumes on one grid as the channels of a batch of one sample. */
  public static TensorData toSample(List<Volume> channels) {
    VoxelGrid grid = channels.getFirst().grid();
    int[] channelShape = {1, grid.sizeK(), grid.sizeJ(), grid.sizeI()};
    TensorData stacked =
        TensorData.concat(
            channels.stream()
                .map(channel -> new TensorData(channelShape, channel.values()))
                .toList());
    int[] shape = {1, channels.size(), grid.sizeK(), grid.sizeJ(), grid.sizeI()};
    return new TensorData(shape, stacked.values());
  }

  private void accumulateWindow(
      float[][] scores, VoxelGrid grid, VoxelBox window, float[] logits, int sample) {
    int voxelCount = roiSize.sizeI * roiSize.sizeJ * roiSize.sizeK;
    double[] weightsI = weighting.computeWeights(roiSize.sizeI);
    double[] weightsJ = weighting.computeWeights(roiSize.sizeJ);
    double[] weightsK = weighting.computeWeights(roiSize.sizeK);
    double[] exponentials = new double[classCount];
    for (int voxel = 0; voxel < voxelCount; voxel++) {
      int i = voxel % roiSize.sizeI;
      int j = voxel / roiSize.sizeI % roiSize.sizeJ;
      int k = voxel / roiSize.sizeI / roiSize.sizeJ;
      int offset = sample * classCount * voxelCount + voxel;
      float shift = logits[offset];
      for (int c = 1; c < classCount; c++) {
        float logit = logits[offset + c * voxelCount];
        shift = logit - shift > MAX_EXPONENT ? logit : shift;
      }
      double total = 0;
      for (int c = 0; c < classCount; c++) {
        exponentials[c] = Math.exp(logits[offset + c * voxelCount] - shift);
        total += exponentials[c];
      }
      int target = grid.toIndex(window.minI() + i, window.minJ() + j, window.minK() + k);
      double weight = weightsI[i] * weightsJ[j] * weightsK[k] / total;
      for (int c = 0; c < classCount; c++) {
        scores[c][target] += (float) (weight * exponentials[c]);
      }
    }
  }
}
