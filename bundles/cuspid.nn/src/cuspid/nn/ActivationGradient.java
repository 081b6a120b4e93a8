package cuspid.nn;

import java.util.function.UnaryOperator;

/**
 * The gradient with respect to an intermediate activation, which a backward pass does not retain.
 */
public final class ActivationGradient {
  private ActivationGradient() {}

  /**
   * Computes the gradient of the sum of {@code function}'s output with respect to {@code argument}.
   * Parameter gradients are not modified, so several threads may share one network.
   */
  public static float[] compute(Tensor argument, UnaryOperator<Tensor> function) {
    try (TensorScope _ = TensorScope.getCurrent().getComputeConfig().openTrainingScope()) {
      Tensor leaf = argument.detached();
      leaf.requireGradient();
      Tensor sum = function.apply(leaf).sum();
      return Tensor.runScript("unchecked_cast(Tensor, torch.grad([a], [b])[0])", sum, leaf)
          .floats();
    }
  }
}
