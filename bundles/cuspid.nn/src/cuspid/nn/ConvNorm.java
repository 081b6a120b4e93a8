package cuspid.nn;

import java.util.Arrays;
import java.util.List;

/**
 * A convolution, batch normalisation and an activation. For inference the normalisation is folded
 * into the convolution.
 */
public final class ConvNorm extends Layer {
  private final Parameter weight;
  private final Parameter scale;
  private final Parameter shift;
  private final Parameter runningMean;
  private final Parameter runningVariance;
  private final double epsilon;
  private final String trainingScript;
  private final String inferenceScript;
  private List<Tensor> foldedParameters = List.of();

  /**
   * The names of the two submodules in saved weights, and batch normalisation's hyperparameters.
   */
  public record NormConfig(String convName, String normName, double epsilon, double momentum) {
    /** Uses PyTorch's default epsilon and momentum. */
    public static NormConfig of(String convName, String normName) {
      return new NormConfig(convName, normName, 1e-5, 0.1);
    }
  }

  /** Uses ReLU, and submodules named {@code conv} and {@code bn}. */
  public ConvNorm(ConvSpec kernel) {
    this(kernel, Activation.RELU, NormConfig.of("conv", "bn"));
  }

  public ConvNorm(ConvSpec kernel, Activation activation, NormConfig config) {
    epsilon = config.epsilon;
    int outputChannels = kernel.outputChannels();
    weight =
        registerParameter(
            config.convName + ".weight", kernel.createInitializer(), kernel.getWeightShape());
    scale =
        registerParameter(
            config.normName + ".weight", Parameter.Initializer.constant(1), outputChannels);
    shift =
        registerParameter(
            config.normName + ".bias", Parameter.Initializer.constant(0), outputChannels);
    runningMean =
        registerBuffer(
            config.normName + ".running_mean", Parameter.Initializer.constant(0), outputChannels);
    runningVariance =
        registerBuffer(
            config.normName + ".running_var", Parameter.Initializer.constant(1), outputChannels);
    String normalised =
        "torch.batch_norm(%s, c, d, e, f, True, %s, %s, True)"
            .formatted(kernel.toScript("None"), config.momentum, epsilon);
    trainingScript = activation.wrapExpression(normalised);
    inferenceScript = activation.wrapExpression(kernel.toScript("c"));
  }

  @Override
  public Tensor forward(Tensor input) {
    if (isTraining()) {
      return Tensor.runScript(
          trainingScript,
          input,
          weight.getTensor(),
          scale.getTensor(),
          shift.getTensor(),
          runningMean.getTensor(),
          runningVariance.getTensor());
    }
    List<Tensor> weightAndBias = getFoldedParameters();
    return Tensor.runScript(
        inferenceScript, input, weightAndBias.getFirst(), weightAndBias.getLast());
  }

  private synchronized List<Tensor> getFoldedParameters() {
    if (foldedParameters.isEmpty()) {
      try (TensorScope scope = TensorScope.getCurrent().getComputeConfig().openInferenceScope()) {
        Tensor factor = scale.getTensor().divide(runningVariance.getTensor().plus(epsilon).sqrt());
        int[] broadcastShape = new int[weight.getShape().length];
        Arrays.fill(broadcastShape, 1);
        broadcastShape[0] = -1;
        foldedParameters =
            List.of(
                scope.releaseTensor(weight.getTensor().times(factor.reshape(broadcastShape))),
                scope.releaseTensor(
                    shift.getTensor().minus(runningMean.getTensor().times(factor))));
      }
    }
    return foldedParameters;
  }

  @Override
  synchronized void invalidateCaches() {
    foldedParameters.forEach(Tensor::free);
    foldedParameters = List.of();
  }
}
