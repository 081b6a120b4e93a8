package cuspid.nn;

/** The activation function applied to a layer's output. */
public enum Activation {
  NONE("%s"),
  RELU("torch.relu_(%s)"),
  RELU6("torch.relu6_(%s)"),
  SILU("torch.silu_(%s)"),
  GELU("torch.gelu(%s)"),
  TANH("torch.tanh_(%s)");

  private final String scriptTemplate;

  Activation(String scriptTemplate) {
    this.scriptTemplate = scriptTemplate;
  }

  /**
   * Returns TorchScript that applies this function, in place if possible, to {@code expression},
   * which must be a newly allocated tensor.
   */
  String wrapExpression(String expression) {
    return scriptTemplate.formatted(expression);
  }
}
