package cuspid.networks.volume;

import cuspid.nn.BiasFreeLayer;
import cuspid.nn.Layer;
import cuspid.nn.Module;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.List;

/** One decoder level: upsamples the deeper features and concatenates the skip connection. */
final class UpBlock extends Module {
  private final Layer upsampling;
  private final Layer block;

  UpBlock(int inputChannels, int outputChannels) {
    upsampling =
        child(
            "transp_conv.conv", BiasFreeLayer.createTransposedConv(inputChannels, outputChannels));
    block = child("conv_block", new ResidualBlock(2 * outputChannels, outputChannels));
  }

  Tensor forward(Tensor deeperFeatures, Tensor skipFeatures) {
    return TensorScope.evaluateScoped(() ->
        block.forward(Tensor.concat(1, List.of(upsampling.forward(deeperFeatures), skipFeatures))));
  }
}
