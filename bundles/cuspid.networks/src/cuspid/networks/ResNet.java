package cuspid.networks;

import cuspid.nn.Activation;
import cuspid.nn.ConvNorm;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.Module;
import cuspid.nn.Sequential;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A 2D or 3D ResNet encoder, with torchvision's parameter names. */
public final class ResNet extends Module {
  /** The block count of each of the four stages of ResNet-18. */
  public static final List<Integer> RESNET18_BLOCK_COUNTS = List.of(2, 2, 2, 2);

  /** The block count of each of the four stages of ResNet-34 and ResNet-50. */
  public static final List<Integer> RESNET34_BLOCK_COUNTS = List.of(3, 4, 6, 3);

  /** The channel counts of the feature maps, from output stride 2 to 32. */
  public static final List<Integer> FEATURE_CHANNELS = List.of(64, 64, 128, 256, 512);

  private final Layer stem;
  private final List<Layer> stages = new ArrayList<>();

  /** Creates an encoder with basic blocks, as in ResNet-18 and ResNet-34. */
  public ResNet(int spatialDims, int inputChannels, List<Integer> blockCounts) {
    this(spatialDims, inputChannels, blockCounts, 1);
  }

  /**
   * An {@code expansion} above 1 selects bottleneck blocks, and multiplies {@link
   * #FEATURE_CHANNELS} by it.
   */
  public ResNet(int spatialDims, int inputChannels, List<Integer> blockCounts, int expansion) {
    stem =
        inlineChild(
            createConvNorm(
                new ConvSpec(spatialDims, inputChannels, 64, 7, 2),
                Activation.RELU,
                "conv1",
                "bn1"));
    int channels = FEATURE_CHANNELS.getFirst();
    for (int stage = 1; stage <= blockCounts.size(); stage++) {
      var layers = new Sequential();
      for (int block = 0; block < blockCounts.get(stage - 1); block++) {
        int stride = stage > 1 && block == 0 ? 2 : 1;
        layers.add(
            new ResNetBlock(spatialDims, channels, FEATURE_CHANNELS.get(stage), expansion, stride));
        channels = FEATURE_CHANNELS.get(stage) * expansion;
      }
      stages.add(child("layer" + stage, layers));
    }
  }

  /** Returns the feature map at each scale; see {@link #FEATURE_CHANNELS}. */
  public List<Tensor> extractFeatures(Tensor input) {
    List<Tensor> features = new ArrayList<>(List.of(stem.forward(input)));
    Tensor value = SpatialOps.maxPool(features.getFirst(), 3, 2);
    for (Layer stage : stages) {
      value = stage.forward(value);
      features.add(value);
    }
    return features;
  }

  static Layer createConvNorm(
      ConvSpec kernel, Activation activation, String convName, String normName) {
    return new ConvNorm(kernel, activation, ConvNorm.NormConfig.of(convName, normName));
  }

  private static final class ResNetBlock extends Layer {
    private final List<Layer> residualBranch = new ArrayList<>();
    private final UnaryOperator<Tensor> shortcut;

    ResNetBlock(int spatialDims, int inputChannels, int width, int expansion, int stride) {
      int outputChannels = width * expansion;
      List<ConvSpec> kernels =
          expansion == 1
              ? List.of(
                  new ConvSpec(spatialDims, inputChannels, width, 3, stride),
                  new ConvSpec(spatialDims, width, width, 3, 1))
              : List.of(
                  new ConvSpec(spatialDims, inputChannels, width, 1, 1),
                  new ConvSpec(spatialDims, width, width, 3, stride),
                  new ConvSpec(spatialDims, width, outputChannels, 1, 1));
      for (int i = 1; i <= kernels.size(); i++) {
        Activation activation = i < kernels.size() ? Activation.RELU : Activation.NONE;
        residualBranch.add(
            inlineChild(createConvNorm(kernels.get(i - 1), activation, "conv" + i, "bn" + i)));
      }
      var projection = new ConvSpec(spatialDims, inputChannels, outputChannels, 1, stride);
      shortcut =
          inputChannels == outputChannels
              ? UnaryOperator.identity()
              : child("downsample", createConvNorm(projection, Activation.NONE, "0", "1"))::forward;
    }

    @Override
    public Tensor forward(Tensor input) {
      return TensorScope.evaluateScoped(
          () -> Sequential.forwardAll(residualBranch, input).plus(shortcut.apply(input)).relu());
    }
  }
}
