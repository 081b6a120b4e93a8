package cuspid.networks.volume;

import cuspid.networks.Encoders;
import cuspid.nn.ConvNorm;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.Parameter;
import cuspid.nn.Sequential;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.ArrayList;
import java.util.List;

/** A 3D U-Net with transposed convolutions and concatenated skip connections. */
public final class ConcatUnet3d extends Layer {
  private final List<Layer> encoderBlocks = new ArrayList<>();
  private final List<Layer> upsamplings = new ArrayList<>();
  private final List<Layer> decoderBlocks = new ArrayList<>();

  /** Doubles the resolution along each axis. */
  private static final class TransposedConv extends Layer {
    private final Parameter weight;
    private final Parameter bias;

    TransposedConv(int inputChannels, int outputChannels) {
      var initializer = Parameter.Initializer.uniform(inputChannels);
      weight = registerParameter("weight", initializer, inputChannels, outputChannels, 2, 2, 2);
      bias = registerParameter("bias", initializer, outputChannels);
    }

    @Override
    public Tensor forward(Tensor input) {
      return Tensor.runScript(
          "torch.conv_transpose3d(a, b, c, [2, 2, 2])",
          input,
          weight.getTensor(),
          bias.getTensor());
    }
  }

  /** {@code widths} ascend from full resolution, which is also the output's, to the coarsest. */
  public ConcatUnet3d(int inputChannels, int... widths) {
    encoderBlocks.add(
        child(
            "encoder.0",
            new Sequential(
                createConv(inputChannels, widths[0]), createConv(widths[0], widths[0]))));
    for (int level = 0; level + 1 < widths.length; level++) {
      int fine = widths[level];
      int coarse = widths[level + 1];
      encoderBlocks.add(child("encoder." + (level + 1), Encoders.stack(3, fine, coarse, coarse)));
      upsamplings.add(child("upsample." + level, new TransposedConv(coarse, fine)));
      var block = new Sequential(createConv(2 * fine, fine));
      // A second convolution at full resolution would be the most expensive layer.
      decoderBlocks.add(
          child("decoder." + level, level == 0 ? block : block.add(createConv(fine, fine))));
    }
  }

  private static Layer createConv(int inputChannels, int outputChannels) {
    return new ConvNorm(new ConvSpec(3, inputChannels, outputChannels, 3, 1));
  }

  @Override
  public Tensor forward(Tensor input) {
    return forwardLevel(0, input);
  }

  private Tensor forwardLevel(int level, Tensor input) {
    Tensor features =
        TensorScope.evaluateScoped(() -> {
          Tensor skip = encoderBlocks.get(level).forward(input);
          return level == decoderBlocks.size()
              ? skip
              : Tensor.concat(
                  1, List.of(upsamplings.get(level).forward(forwardLevel(level + 1, skip)), skip));
        });
    return level == decoderBlocks.size() ? features : decoderBlocks.get(level).forward(features);
  }
}
