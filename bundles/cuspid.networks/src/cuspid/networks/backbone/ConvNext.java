package cuspid.networks.backbone;

import cuspid.nn.Activation;
import cuspid.nn.Conv;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.LayerNorm;
import cuspid.nn.Linear;
import cuspid.nn.Parameter;
import cuspid.nn.Sequential;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.ArrayList;
import java.util.List;

/** ConvNeXt-Tiny: Liu et al., CVPR 2022. */
final class ConvNext extends Backbone {
  private static final int[] BLOCK_COUNTS = {3, 3, 9, 3};
  private static final int[] WIDTHS = {96, 192, 384, 768};
  private static final double EPSILON = 1e-6;

  private final List<Layer> layers = new ArrayList<>();
  private final Layer headNorm;

  ConvNext() {
    layers.add(
        child(
            "stem",
            new Sequential(createPatchifyConv(3, WIDTHS[0], 4), new LayerNorm2d(WIDTHS[0]))));
    for (int stage = 0; stage < BLOCK_COUNTS.length; stage++) {
      String name = "stages." + stage;
      if (stage > 0) {
        int inputChannels = WIDTHS[stage - 1];
        var downsample =
            new Sequential(
                new LayerNorm2d(inputChannels),
                createPatchifyConv(inputChannels, WIDTHS[stage], 2));
        layers.add(child(name + ".downsample", downsample));
      }
      for (int block = 0; block < BLOCK_COUNTS[stage]; block++) {
        layers.add(child(name + ".blocks." + block, new ConvNextBlock(WIDTHS[stage])));
      }
    }
    headNorm = child("head.norm", new LayerNorm(WIDTHS[3], EPSILON));
  }

  @Override
  public int channels() {
    return WIDTHS[3];
  }

  @Override
  protected Tensor encode(Tensor images) {
    return Sequential.forwardAll(layers, images);
  }

  @Override
  protected Tensor afterPooling(Tensor features) {
    return headNorm.forward(features);
  }

  private static Layer createPatchifyConv(int inputChannels, int outputChannels, int patchSize) {
    return new Conv(
        new ConvSpec(
            2, inputChannels, outputChannels, patchSize, patchSize, 1, ConvSpec.Padding.NONE));
  }

  /** Layer normalization over the channels at each spatial position. */
  private static final class LayerNorm2d extends Layer {
    private final Layer norm;

    LayerNorm2d(int channels) {
      norm = inlineChild(new LayerNorm(channels, EPSILON));
    }

    @Override
    public Tensor forward(Tensor input) {
      return norm.forward(input.permute(0, 2, 3, 1)).permute(0, 3, 1, 2);
    }
  }

  private static final class ConvNextBlock extends Layer {
    private final Parameter layerScale;
    private final Layer depthwiseConv;
    private final List<Layer> pointwiseLayers;

    ConvNextBlock(int width) {
      layerScale = registerParameter("gamma", Parameter.Initializer.constant(1e-6), width);
      depthwiseConv =
          child(
              "conv_dw",
              new Conv(new ConvSpec(2, width, width, 7, 1, width, ConvSpec.Padding.HALF)));
      pointwiseLayers =
          List.of(
              child("norm", new LayerNorm(width, EPSILON)),
              child("mlp.fc1", new Linear(width, 4 * width, Activation.GELU)),
              child("mlp.fc2", new Linear(4 * width, width, Activation.NONE)));
    }

    @Override
    public Tensor forward(Tensor input) {
      return TensorScope.evaluateScoped(() -> {
        Tensor channelsLast = depthwiseConv.forward(input).permute(0, 2, 3, 1);
        Tensor residual =
            Sequential.forwardAll(pointwiseLayers, channelsLast).times(layerScale.getTensor());
        return input.plus(residual.permute(0, 3, 1, 2));
      });
    }
  }
}
