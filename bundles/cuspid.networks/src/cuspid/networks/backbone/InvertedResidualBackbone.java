package cuspid.networks.backbone;

import cuspid.nn.Activation;
import cuspid.nn.Conv;
import cuspid.nn.ConvNorm;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.Sequential;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.ArrayList;
import java.util.List;

/**
 * The family of MobileNetV2 (Sandler et al., CVPR 2018), EfficientNet (Tan and Le, ICML 2019) and
 * EfficientNetV2 (Tan and Le, ICML 2021).
 */
final class InvertedResidualBackbone extends Backbone {
  /** The spatial convolution of a block. */
  private enum BlockType {
    /** A depthwise convolution. */
    DEPTHWISE,
    /** A depthwise convolution followed by squeeze-and-excitation. */
    DEPTHWISE_SE,
    /** Fused with the expansion convolution (Fused-MBConv). */
    FUSED
  }

  private record StageConfig(
      BlockType blockType,
      int blockCount,
      int outputChannels,
      int kernelSize,
      int stride,
      int expansion) {}

  /** The configuration shared by all convolutions of one network. */
  private record ConvConfig(Activation activation, ConvSpec.Padding padding, double epsilon) {
    ConvSpec createKernel(
        int inputChannels, int outputChannels, int kernelSize, int stride, int groups) {
      return new ConvSpec(2, inputChannels, outputChannels, kernelSize, stride, groups, padding);
    }

    Layer createConvNorm(String name, int normIndex, ConvSpec kernel, boolean activated) {
      var style = new ConvNorm.NormConfig(name, "bn" + normIndex, epsilon, 0.1);
      return new ConvNorm(kernel, activated ? activation : Activation.NONE, style);
    }
  }

  private final List<Layer> layers = new ArrayList<>();
  private final int channels;

  private InvertedResidualBackbone(
      ConvConfig convConfig, int stemChannels, int channels, StageConfig... stages) {
    this.channels = channels;
    layers.add(
        inlineChild(
            convConfig.createConvNorm(
                "conv_stem", 1, convConfig.createKernel(3, stemChannels, 3, 2, 1), true)));
    int width = stemChannels;
    for (int i = 0; i < stages.length; i++) {
      for (int block = 0; block < stages[i].blockCount; block++) {
        int stride = block == 0 ? stages[i].stride : 1;
        layers.add(
            child(
                "blocks." + i + "." + block,
                new InvertedResidualBlock(convConfig, stages[i], width, stride)));
        width = stages[i].outputChannels;
      }
    }
    layers.add(
        inlineChild(
            convConfig.createConvNorm(
                "conv_head", 2, convConfig.createKernel(width, channels, 1, 1, 1), true)));
  }

  static Backbone createMobileNetV2() {
    return new InvertedResidualBackbone(
        new ConvConfig(Activation.RELU6, ConvSpec.Padding.HALF, 1e-5),
        32,
        1280,
        new StageConfig(BlockType.DEPTHWISE, 1, 16, 3, 1, 1),
        new StageConfig(BlockType.DEPTHWISE, 2, 24, 3, 2, 6),
        new StageConfig(BlockType.DEPTHWISE, 3, 32, 3, 2, 6),
        new StageConfig(BlockType.DEPTHWISE, 4, 64, 3, 2, 6),
        new StageConfig(BlockType.DEPTHWISE, 3, 96, 3, 1, 6),
        new StageConfig(BlockType.DEPTHWISE, 3, 160, 3, 2, 6),
        new StageConfig(BlockType.DEPTHWISE, 1, 320, 3, 1, 6));
  }

  static Backbone createEfficientNetB3() {
    return new InvertedResidualBackbone(
        new ConvConfig(Activation.SILU, ConvSpec.Padding.HALF, 1e-5),
        40,
        1536,
        new StageConfig(BlockType.DEPTHWISE_SE, 2, 24, 3, 1, 1),
        new StageConfig(BlockType.DEPTHWISE_SE, 3, 32, 3, 2, 6),
        new StageConfig(BlockType.DEPTHWISE_SE, 3, 48, 5, 2, 6),
        new StageConfig(BlockType.DEPTHWISE_SE, 5, 96, 3, 2, 6),
        new StageConfig(BlockType.DEPTHWISE_SE, 5, 136, 5, 1, 6),
        new StageConfig(BlockType.DEPTHWISE_SE, 6, 232, 5, 2, 6),
        new StageConfig(BlockType.DEPTHWISE_SE, 2, 384, 3, 1, 6));
  }

  /** The weights were trained in TensorFlow, so it uses TensorFlow's padding and epsilon. */
  static Backbone createEfficientNetV2B3() {
    return new InvertedResidualBackbone(
        new ConvConfig(Activation.SILU, ConvSpec.Padding.SAME, 1e-3),
        40,
        1536,
        new StageConfig(BlockType.FUSED, 2, 16, 3, 1, 1),
        new StageConfig(BlockType.FUSED, 3, 40, 3, 2, 4),
        new StageConfig(BlockType.FUSED, 3, 56, 3, 2, 4),
        new StageConfig(BlockType.DEPTHWISE_SE, 5, 112, 3, 2, 4),
        new StageConfig(BlockType.DEPTHWISE_SE, 7, 136, 3, 1, 6),
        new StageConfig(BlockType.DEPTHWISE_SE, 12, 232, 3, 2, 6));
  }

  @Override
  public int channels() {
    return channels;
  }

  @Override
  protected Tensor encode(Tensor images) {
    return Sequential.forwardAll(layers, images);
  }

  private static final class InvertedResidualBlock extends Layer {
    private final List<Layer> residualBranch = new ArrayList<>();
    private final ConvConfig convConfig;
    private final boolean hasSkipConnection;
    private int normCount;

    InvertedResidualBlock(ConvConfig convConfig, StageConfig stage, int inputChannels, int stride) {
      this.convConfig = convConfig;
      hasSkipConnection = stride == 1 && inputChannels == stage.outputChannels;
      int expandedChannels = inputChannels * stage.expansion;
      boolean expands = stage.expansion > 1;
      if (stage.blockType == BlockType.FUSED && !expands) {
        addConvNorm(
            "conv",
            convConfig.createKernel(
                inputChannels, stage.outputChannels, stage.kernelSize, stride, 1),
            true);
        return;
      }
      if (stage.blockType == BlockType.FUSED) {
        addConvNorm(
            "conv_exp",
            convConfig.createKernel(inputChannels, expandedChannels, stage.kernelSize, stride, 1),
            true);
      } else {
        if (expands) {
          addConvNorm(
              "conv_pw", convConfig.createKernel(inputChannels, expandedChannels, 1, 1, 1), true);
        }
        addConvNorm(
            "conv_dw",
            convConfig.createKernel(
                expandedChannels, expandedChannels, stage.kernelSize, stride, expandedChannels),
            true);
      }
      if (stage.blockType == BlockType.DEPTHWISE_SE) {
        residualBranch.add(child("se", new SqueezeExcitation(expandedChannels, inputChannels / 4)));
      }
      addConvNorm(
          expands ? "conv_pwl" : "conv_pw",
          convConfig.createKernel(expandedChannels, stage.outputChannels, 1, 1, 1),
          false);
    }

    private void addConvNorm(String name, ConvSpec kernel, boolean activated) {
      normCount++;
      residualBranch.add(
          inlineChild(convConfig.createConvNorm(name, normCount, kernel, activated)));
    }

    @Override
    public Tensor forward(Tensor input) {
      return TensorScope.evaluateScoped(() -> {
        Tensor residual = Sequential.forwardAll(residualBranch, input);
        return hasSkipConnection ? residual.plus(input) : residual;
      });
    }
  }

  private static final class SqueezeExcitation extends Layer {
    private final Layer reduce;
    private final Layer expand;

    SqueezeExcitation(int channels, int squeezed) {
      reduce = child("conv_reduce", new Conv(new ConvSpec(2, channels, squeezed, 1, 1)));
      expand = child("conv_expand", new Conv(new ConvSpec(2, squeezed, channels, 1, 1)));
    }

    @Override
    public Tensor forward(Tensor input) {
      Tensor squeezed = reduce.forward(SpatialOps.adaptiveAvgPool(input, 1, 1));
      return input.times(expand.forward(squeezed.times(squeezed.sigmoid())).sigmoid());
    }
  }
}
