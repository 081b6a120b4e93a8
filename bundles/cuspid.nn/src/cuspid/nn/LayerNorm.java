package cuspid.nn;

/** Layer normalisation over the last dimension. */
public final class LayerNorm extends Layer {
  private final Parameter weight;
  private final Parameter bias;
  private final String script;

  public LayerNorm(int featureCount, double epsilon) {
    weight = registerParameter("weight", Parameter.Initializer.constant(1), featureCount);
    bias = registerParameter("bias", Parameter.Initializer.constant(0), featureCount);
    script = "torch.layer_norm(a, [" + featureCount + "], b, c, " + epsilon + ")";
  }

  @Override
  public Tensor forward(Tensor input) {
    return Tensor.runScript(script, input, weight.getTensor(), bias.getTensor());
  }
}
