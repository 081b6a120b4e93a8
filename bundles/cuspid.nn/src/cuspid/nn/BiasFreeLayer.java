package cuspid.nn;

/** Layers that have a weight and no bias. */
public final class BiasFreeLayer extends Layer {
  private final Parameter weight;
  private final String script;

  private BiasFreeLayer(String script, Parameter.Initializer initializer, int... shape) {
    this.script = script;
    weight = registerParameter("weight", initializer, shape);
  }

  public static BiasFreeLayer createConv(ConvSpec kernel) {
    return new BiasFreeLayer(
        kernel.toScript("None"), kernel.createInitializer(), kernel.getWeightShape());
  }

  /** Creates a transposed convolution that upsamples a volume by 2 along each axis. */
  public static BiasFreeLayer createTransposedConv(int inputChannels, int outputChannels) {
    return new BiasFreeLayer(
        "torch.conv_transpose3d(a, b, None, [2, 2, 2])",
        Parameter.Initializer.uniform(inputChannels),
        inputChannels,
        outputChannels,
        2,
        2,
        2);
  }

  /** Creates a fully connected layer over the last dimension. */
  public static BiasFreeLayer createLinear(int inputChannels, int outputChannels) {
    return new BiasFreeLayer(
        "torch.linear(a, b, None)",
        Parameter.Initializer.uniform(inputChannels),
        outputChannels,
        inputChannels);
  }

  @Override
  public Tensor forward(Tensor input) {
    return Tensor.runScript(script, input, weight.getTensor());
  }
}
