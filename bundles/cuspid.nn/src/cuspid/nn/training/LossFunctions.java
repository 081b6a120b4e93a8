package cuspid.nn.training;

import cuspid.nn.Tensor;

/** Loss functions as PyTorch defines them. Elementwise and rowwise losses are not reduced. */
public final class LossFunctions {
  private LossFunctions() {}

  /** Binary cross-entropy for each logit, against targets from 0 to 1. */
  public static Tensor computeBinaryCrossEntropy(Tensor logits, Tensor targets) {
    return Tensor.runScript(
        "torch.binary_cross_entropy_with_logits(a, b, None, None, 0)", logits, targets);
  }

  /** Cross-entropy for each row of logits, against {@link Tensor#indices}. */
  public static Tensor computeCrossEntropy(Tensor logits, Tensor classes, double labelSmoothing) {
    return Tensor.runScript(
        "torch.cross_entropy_loss(a, b, None, 0, -100, " + labelSmoothing + ")", logits, classes);
  }

  /**
   * Keras's categorical focal cross-entropy for each row of logits, without the factor alpha. A row
   * whose targets are all zero, as for a missing label, has zero loss.
   */
  public static Tensor computeFocalLoss(Tensor logits, Tensor targets, double gamma) {
    // The lower bound keeps the gradient of the power finite at a probability of 1.
    return Tensor.runScript(
        """
        logs = torch.log_softmax(a, 1)
        doubt = torch.clamp_min(torch.neg(torch.expm1(logs)), 1e-7)
        torch.neg(torch.sum(torch.mul(torch.mul(torch.pow(doubt, %s), logs), b), [1]))\
        """
            .formatted(gamma),
        logits,
        targets);
  }

  /** Weighted soft Dice loss with a smoothing term of 1. */
  public static Tensor computeDiceLoss(Tensor probabilities, Tensor targets, Tensor weights) {
    Tensor intersection = probabilities.times(targets).times(weights).sum();
    Tensor cardinality = probabilities.plus(targets).times(weights).sum();
    return intersection.times(2).plus(1).divide(cardinality.plus(1)).times(-1).plus(1);
  }

  /** Charbonnier loss per row, which is less sensitive to outliers than the squared error. */
  public static Tensor computeCharbonnierLoss(Tensor predicted, Tensor targets) {
    return predicted.minus(targets).squared().sum(1).plus(1e-4).sqrt();
  }
}
