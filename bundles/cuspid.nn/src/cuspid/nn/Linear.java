package cuspid.nn;

/** A fully connected layer over the last dimension. */
public final class Linear extends Layer {
  private final Parameter weight;
  private final Parameter bias;
  private final String script;

  public Linear(int inputFeatures, int outputFeatures, Activation activation) {
    weight =
        registerParameter(
            "weight", Parameter.Initializer.uniform(inputFeatures), outputFeatures, inputFeatures);
    bias = registerParameter("bias", Parameter.Initializer.uniform(inputFeatures), outputFeatures);
    script = activation.wrapExpression("torch.linear(a, b, c)");
  }

  @Override
  public Tensor forward(Tensor input) {
    return Tensor.runScript(script, input, weight.getTensor(), bias.getTensor());
  }
}
