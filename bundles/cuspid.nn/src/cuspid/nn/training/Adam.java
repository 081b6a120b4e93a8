package cuspid.nn.training;

import cuspid.nn.Module;
import cuspid.nn.Parameter;
import cuspid.nn.Tensor;
import cuspid.nn.TensorData;
import cuspid.nn.TensorScope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** PyTorch's Adam, AdamW and Muon, with gradient clipping by global norm. */
public final class Adam extends Module {
  private static final double BETA1 = 0.9;
  private static final double BETA2 = 0.999;

  /** Inputs: a is the parameter, b its gradient, c and d the moments, and e this step's scalars. */
  private static final String UPDATE =
      """
      g = torch.add(torch.mul(b, e[0]), a, alpha=float(e[1]))
      _0 = torch.lerp_(c, g, %s)
      _1 = torch.addcmul_(torch.mul_(d, %s), g, g, value=%s)
      spread = torch.add_(torch.mul_(torch.sqrt(d), e[2]), 1e-8)
      _2 = torch.addcdiv_(torch.mul_(a, e[3]), c, spread, value=float(e[4]))
      torch.zero_(b)\
      """
          .formatted(1 - BETA1, BETA2, 1 - BETA2);

  /**
   * Muon (Jordan et al., 2024) with the same inputs: five Newton-Schulz iterations orthogonalise
   * the momentum, which is then scaled to the magnitude of an AdamW update (Liu et al., 2025).
   */
  private static final String ORTHOGONAL_UPDATE =
      """
      g = torch.mul(b, e[0])
      x = torch.flatten(torch.lerp(g, torch.lerp_(c, g, 0.05), 0.95), 1)
      rows, columns, = torch.size(x)
      x = torch.div(x, torch.clamp_min(torch.norm(x), 1e-7))
      x = torch.t(x) if torch.gt(rows, columns) else x
      for _0 in range(5):
        gram = torch.mm(x, torch.t(x))
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
      x = torch.t(x) if torch.gt(rows, columns) else x
      size = torch.mul(float(e[5]), torch.sqrt(ops.prim.max(rows, columns)))
      _1 = torch.add_(torch.mul_(a, e[3]), torch.reshape(x, torch.size(a)), alpha=size)
      torch.zero_(b)\
      """;

  /** Matrices with a smaller dimension, such as the first and last layers, use AdamW, not Muon. */
  private static final int MIN_MATRIX_DIMENSION = 10;

  /** The update rule. */
  public enum OptimizerType {
    /** Weight decay is added to the gradient (L2 regularisation). */
    ADAM,
    /** Decoupled weight decay. */
    ADAMW,
    /** Muon for matrices and convolution kernels, and AdamW for all other parameters. */
    MUON
  }

  private record ParameterState(
      Parameter parameter, Parameter firstMoment, Parameter secondMoment) {}

  private final List<ParameterState> parameterStates = new ArrayList<>();
  private final OptimizerType optimizerType;
  private final double weightDecayRate;
  private final double maxGradientNorm;

  /**
   * The moments are this module's buffers: initialise or load it before use. Biases have no weight
   * decay.
   */
  public Adam(
      Module network, OptimizerType optimizerType, double weightDecayRate, double maxGradientNorm) {
    this.optimizerType = optimizerType;
    this.weightDecayRate = weightDecayRate;
    this.maxGradientNorm = maxGradientNorm;
    Parameter.Initializer zero = Parameter.Initializer.constant(0);
    for (var entry : network.getParameters().entrySet()) {
      Parameter parameter = entry.getValue();
      if (parameter.isTrainable()) {
        parameterStates.add(
            new ParameterState(
                parameter,
                registerBuffer("exp_avg." + entry.getKey(), zero, parameter.getShape()),
                registerBuffer("exp_avg_sq." + entry.getKey(), zero, parameter.getShape())));
      }
    }
  }

  /** Updates the parameters and zeroes their gradients. {@code step} counts from 1. */
  public void step(long step, double learningRate) {
    try (TensorScope _ = TensorScope.getCurrent().getComputeConfig().openInferenceScope()) {
      Map<ParameterState, Tensor> gradients = new LinkedHashMap<>();
      Tensor squaredNorm = Tensor.of(new float[1]);
      for (ParameterState state : parameterStates) {
        Optional<Tensor> gradient = state.parameter.getTensor().getGradient();
        if (gradient.isPresent()) {
          gradients.put(state, gradient.get());
          squaredNorm =
              Tensor.runScript(
                  "torch.add(a, torch.sum(torch.mul(b, b)))", squaredNorm, gradient.get());
        }
      }
      double clipFactor = Math.min(1, maxGradientNorm / (Math.sqrt(squaredNorm.scalar()) + 1e-6));
      Tensor scalarsWithDecay = createStepScalars(step, learningRate, clipFactor, weightDecayRate);
      Tensor scalarsWithoutDecay = createStepScalars(step, learningRate, clipFactor, 0);
      gradients.forEach((state, gradient) ->
          Tensor.runScript(
              optimizerType == OptimizerType.MUON && isMatrix(state.parameter.getShape())
                  ? ORTHOGONAL_UPDATE
                  : UPDATE,
              state.parameter.getTensor(),
              gradient,
              state.firstMoment.getTensor(),
              state.secondMoment.getTensor(),
              state.parameter.getShape().length > 1 ? scalarsWithDecay : scalarsWithoutDecay));
    }
  }

  private static boolean isMatrix(int[] shape) {
    return Math.min(shape[0], TensorData.countElements(shape) / shape[0]) >= MIN_MATRIX_DIMENSION;
  }

  private Tensor createStepScalars(
      long step, double learningRate, double clipFactor, double weightDecay) {
    float[] scalars = {
      (float) clipFactor,
      (float) (optimizerType == OptimizerType.ADAM ? weightDecay : 0),
      (float) (1 / Math.sqrt(1 - Math.pow(BETA2, step))),
      (float) (optimizerType == OptimizerType.ADAM ? 1 : 1 - learningRate * weightDecay),
      (float) (-learningRate / (1 - Math.pow(BETA1, step))),
      (float) (-0.2 * learningRate)
    };
    return Tensor.of(scalars, scalars.length);
  }
}
