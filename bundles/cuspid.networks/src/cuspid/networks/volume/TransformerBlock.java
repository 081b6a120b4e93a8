package cuspid.networks.volume;

import cuspid.nn.Activation;
import cuspid.nn.Layer;
import cuspid.nn.LayerNorm;
import cuspid.nn.Linear;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;

/** A pre-norm transformer block: attention and a two-layer MLP, each with a residual connection. */
final class TransformerBlock extends Layer {
  static final double EPSILON = 1e-5;

  private final Layer attention;
  private final Layer firstNorm;
  private final Layer secondNorm;
  private final Layer mlpExpansion;
  private final Layer mlpProjection;

  TransformerBlock(int width, Layer attention) {
    this.attention = child("attn", attention);
    firstNorm = child("norm1", new LayerNorm(width, EPSILON));
    secondNorm = child("norm2", new LayerNorm(width, EPSILON));
    mlpExpansion = child("mlp.linear1", new Linear(width, 4 * width, Activation.GELU));
    mlpProjection = child("mlp.linear2", new Linear(4 * width, width, Activation.NONE));
  }

  @Override
  public Tensor forward(Tensor tokens) {
    return TensorScope.evaluateScoped(() -> {
      Tensor attended =
          TensorScope.evaluateScoped(
              () -> attention.forward(firstNorm.forward(tokens)).plus(tokens));
      return mlpProjection
          .forward(mlpExpansion.forward(secondNorm.forward(attended)))
          .plus(attended);
    });
  }
}
