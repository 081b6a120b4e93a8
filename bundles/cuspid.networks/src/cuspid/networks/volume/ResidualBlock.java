package cuspid.networks.volume;

import cuspid.nn.BiasFreeLayer;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.nn.VolumeOps;
import org.jspecify.annotations.Nullable;

/**
 * Two convolutions with instance normalisation and a residual connection, with MONAI's parameter
 * names.
 */
final class ResidualBlock extends Layer {
  private final Layer firstConv;
  private final Layer secondConv;
  private final @Nullable Layer shortcut;

  ResidualBlock(int inputChannels, int outputChannels) {
    firstConv =
        child(
            "conv1.conv",
            BiasFreeLayer.createConv(new ConvSpec(3, inputChannels, outputChannels, 3, 1)));
    secondConv =
        child(
            "conv2.conv",
            BiasFreeLayer.createConv(new ConvSpec(3, outputChannels, outputChannels, 3, 1)));
    shortcut =
        inputChannels == outputChannels
            ? null
            : child("conv3.conv", new PointwiseConv(inputChannels, outputChannels, null));
  }

  @Override
  public Tensor forward(Tensor input) {
    return TensorScope.evaluateScoped(() -> {
      Tensor hidden =
          TensorScope.evaluateScoped(
              () -> VolumeOps.leakyRelu(VolumeOps.instanceNorm(firstConv.forward(input))));
      Tensor residual = shortcut == null ? input : VolumeOps.instanceNorm(shortcut.forward(input));
      return VolumeOps.leakyRelu(VolumeOps.instanceNorm(secondConv.forward(hidden)).plus(residual));
    });
  }
}
