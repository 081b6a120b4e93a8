package cuspid.networks.volume;

import cuspid.nn.Activation;
import cuspid.nn.Layer;
import cuspid.nn.Linear;
import cuspid.nn.Parameter;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.nn.VolumeOps;
import java.util.Arrays;
import java.util.List;

/** Window-based multi-head self-attention over a cubic token grid, with relative position bias. */
final class WindowAttention extends Layer {
  /** Added to the attention score of two tokens that are adjacent only through the cyclic shift. */
  private static final double MASK_VALUE = -100;

  private final int headCount;
  private final int windowSize;
  private final boolean shifted;
  private final Parameter biasTable;
  private final Layer qkvProjection;
  private final Layer outputProjection;

  WindowAttention(int width, int headCount, int windowSize, boolean shifted) {
    this.headCount = headCount;
    this.windowSize = windowSize;
    this.shifted = shifted;
    int offsetCount = 2 * windowSize - 1;
    biasTable =
        registerParameter(
            "relative_position_bias_table",
            (_, random) -> 0.02 * random.nextGaussian(),
            offsetCount * offsetCount * offsetCount,
            headCount);
    qkvProjection = child("qkv", new Linear(width, 3 * width, Activation.NONE));
    outputProjection = child("proj", new Linear(width, width, Activation.NONE));
  }

  @Override
  public Tensor forward(Tensor tokens) {
    int side = tokens.size(1);
    int size = Math.min(windowSize, side);
    int shift = shifted && side > windowSize ? windowSize / 2 : 0;
    int windowsPerAxis = Math.ceilDiv(side, size);
    int paddedSide = windowsPerAxis * size;
    int width = tokens.size(4);
    List<Tensor> biases =
        shift == 0
            ? List.of(computePositionBias(size))
            : List.of(computePositionBias(size), computeShiftMask(paddedSide, shift));
    Tensor windows =
        partitionWindows(
            VolumeOps.rollTokens(VolumeOps.padTokens(tokens, paddedSide - side), -shift), size);
    Tensor merged =
        outputProjection
            .forward(VolumeOps.computeAttention(qkvProjection.forward(windows), headCount, biases))
            .reshape(-1, windowsPerAxis, windowsPerAxis, windowsPerAxis, size, size, size, width)
            .permute(0, 1, 4, 2, 5, 3, 6, 7)
            .reshape(-1, paddedSide, paddedSide, paddedSide, width);
    return VolumeOps.padTokens(VolumeOps.rollTokens(merged, shift), side - paddedSide);
  }

  private static Tensor partitionWindows(Tensor tokens, int size) {
    int windowsPerAxis = tokens.size(1) / size;
    int width = tokens.size(4);
    return tokens
        .reshape(-1, windowsPerAxis, size, windowsPerAxis, size, windowsPerAxis, size, width)
        .permute(0, 1, 3, 5, 2, 4, 6, 7)
        .reshape(-1, windowsPerAxis * windowsPerAxis * windowsPerAxis, size * size * size, width);
  }

  /**
   * For a grid smaller than the window, MONAI uses the positions of the full window's first tokens.
   */
  private Tensor computePositionBias(int size) {
    int tokenCount = size * size * size;
    int offsetCount = 2 * windowSize - 1;
    int[] linearPositions = new int[tokenCount];
    Arrays.setAll(
        linearPositions,
        n ->
            (n / windowSize / windowSize * offsetCount + n / windowSize % windowSize) * offsetCount
                + n % windowSize);
    int[] biasIndices = new int[tokenCount * tokenCount];
    Arrays.setAll(
        biasIndices,
        pair ->
            linearPositions[pair / tokenCount]
                - linearPositions[pair % tokenCount]
                + offsetCount * offsetCount * offsetCount / 2);
    return biasTable
        .getTensor()
        .rows(Tensor.indices(biasIndices))
        .permute(1, 0)
        .reshape(-1)
        .reshape(headCount, tokenCount, tokenCount);
  }

  /**
   * Within a window, two tokens attend to each other only if they wrapped around along the same
   * axes.
   */
  private Tensor computeShiftMask(int side, int shift) {
    float[] regionIds = new float[side * side * side];
    int wrapStart = side - shift;
    for (int n = 0; n < regionIds.length; n++) {
      regionIds[n] =
          (n / side / side < wrapStart ? 0 : 4)
              + (n / side % side < wrapStart ? 0 : 2)
              + (n % side < wrapStart ? 0 : 1);
    }
    int tokenCount = windowSize * windowSize * windowSize;
    Tensor windows = partitionWindows(Tensor.of(regionIds, 1, side, side, side, 1), windowSize);
    return TensorScope.evaluateScoped(() ->
        windows
            .reshape(-1, 1, tokenCount, 1)
            .minus(windows.reshape(-1, 1, 1, tokenCount))
            .squared()
            .min(Tensor.of(new float[] {1}, 1))
            .times(MASK_VALUE));
  }
}
