package cuspid.nn;

/** A convolution with a bias. */
public final class Conv extends Layer {
  private final Parameter weight;
  private final Parameter bias;
  private final String script;

  public Conv(ConvSpec kernel) {
    this(kernel, kernel.createInitializer());
  }

  public Conv(ConvSpec kernel, Parameter.Initializer biasInitializer) {
    weight = registerParameter("weight", kernel.createInitializer(), kernel.getWeightShape());
    bias = registerParameter("bias", biasInitializer, kernel.outputChannels());
    script = kernel.toScript("c");
  }

  @Override
  public Tensor forward(Tensor input) {
    return Tensor.runScript(script, input, weight.getTensor(), bias.getTensor());
  }
}
