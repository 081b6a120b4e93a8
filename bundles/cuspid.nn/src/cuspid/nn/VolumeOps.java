package cuspid.nn;

import java.util.List;
import java.util.function.UnaryOperator;

/** Operators of volumetric transformers. Tokens are shaped [batch, three spatial axes, channel]. */
public final class VolumeOps {
  private VolumeOps() {}

  /**
   * Instance normalisation without affine parameters. Unlike libtorch's, it preserves the
   * channels-last format and reduces over whole rows of voxels, which vectorises well.
   */
  public static Tensor instanceNorm(Tensor grid) {
    return Tensor.runScript(
        """
        cells = torch.permute(a, [0, 2, 3, 4, 1])
        n, x, y, z, c, = torch.size(cells)
        count = torch.mul(torch.mul(x, y), z)
        rows = torch.reshape(cells, [n, -1, torch.mul(z, c)])
        sums = torch.sum(torch.view(torch.sum(rows, [1]), [n, z, c]), [1], True)
        off = torch.add(rows, torch.repeat(torch.div(sums, torch.neg(count)), [1, 1, z]))
        squares = torch.sum(torch.view(torch.sum(torch.mul(off, off), [1]), [n, z, c]), [1], True)
        scale = torch.repeat(torch.rsqrt(torch.add(torch.div(squares, count), 1.0e-05)), [1, 1, z])
        torch.permute(torch.view(torch.mul(off, scale), [n, x, y, z, c]), [0, 4, 1, 2, 3])\
        """,
        grid);
  }

  /** A 1x1x1 convolution that preserves the channels-last format. */
  public static Tensor convolvePointwise(Tensor grid, Tensor weights) {
    return Tensor.runScript(
        """
        mixed = torch.linear(torch.permute(a, [0, 2, 3, 4, 1]), torch.flatten(b, 1), None)
        torch.permute(mixed, [0, 4, 1, 2, 3])\
        """,
        grid,
        weights);
  }

  /** Layer normalisation over the last dimension, without affine parameters. */
  public static Tensor layerNorm(Tensor tokens) {
    return Tensor.runScript("torch.layer_norm(a, [torch.size(a, -1)])", tokens);
  }

  public static Tensor leakyRelu(Tensor values) {
    return Tensor.runScript("torch.leaky_relu(a, 0.01)", values);
  }

  /** Zero-pads the end of each spatial axis, or crops it if {@code padWidth} is negative. */
  public static Tensor padTokens(Tensor tokens, int padWidth) {
    return padWidth == 0
        ? tokens
        : Tensor.runScript(
            "torch.constant_pad_nd(a, "
                + List.of(0, 0, 0, padWidth, 0, padWidth, 0, padWidth)
                + ")",
            tokens);
  }

  /** Shifts tokens cyclically along each spatial axis. */
  public static Tensor rollTokens(Tensor tokens, int shift) {
    return shift == 0
        ? tokens
        : Tensor.runScript(
            "torch.roll(a, " + SpatialOps.formatRepeatedList(3, shift) + ", [1, 2, 3])", tokens);
  }

  /**
   * Multi-head self-attention within groups of tokens.
   *
   * @param projected shaped [batch, group, token, queries, keys and values by head]
   * @param biases added to the attention scores, which are shaped [batch, group, head, token,
   *     token]
   */
  public static Tensor computeAttention(Tensor projected, int headCount, List<Tensor> biases) {
    int[] shape = projected.shape();
    int headDimension = shape[3] / 3 / headCount;
    Tensor queriesKeysValues =
        projected
            .reshape(-1, shape[1], shape[2], 3, headCount, headDimension)
            .permute(3, 0, 1, 4, 2, 5);
    Tensor queries = queriesKeysValues.select(0, 0).times(1 / Math.sqrt(headDimension));
    Tensor scores =
        Tensor.runScript(
            "torch.matmul(a, torch.transpose(b, -2, -1))", queries, queriesKeysValues.select(0, 1));
    for (Tensor bias : biases) {
      Tensor.runScript("torch.add_(a, b)", scores, bias);
    }
    Tensor attended =
        Tensor.runScript(
            "torch.matmul(torch.softmax(a, -1), b)", scores, queriesKeysValues.select(0, 2));
    return attended.permute(0, 1, 3, 2, 4).flatten(3);
  }

  /**
   * Computes the gradient of {@code score} with respect to {@code input}. Requires a training
   * scope.
   */
  public static float[] computeInputGradient(Tensor input, UnaryOperator<Tensor> score) {
    input.requireGradient();
    score.apply(input).backward();
    return input.getGradient().orElseThrow().floats();
  }
}
