package cuspid.networks;

import cuspid.nn.Activation;
import cuspid.nn.Conv;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.ArrayList;
import java.util.List;

/** A U-Net with a ResNet-34 encoder. The input's spatial sizes must be multiples of 32. */
public final class ResNetUnet extends Layer {
  private static final int[] DECODER_CHANNELS = {256, 128, 64, 32, 16};

  private final ResNet encoder;
  private final List<Layer> firstConvs = new ArrayList<>();
  private final List<Layer> secondConvs = new ArrayList<>();
  private final Layer head;

  public ResNetUnet(int spatialDims, int inputChannels, int classCount) {
    encoder =
        child("encoder", new ResNet(spatialDims, inputChannels, ResNet.RESNET34_BLOCK_COUNTS));
    List<Integer> skipChannels = ResNet.FEATURE_CHANNELS.reversed();
    int channels = skipChannels.getFirst();
    for (int block = 0; block < DECODER_CHANNELS.length; block++) {
      int concatenatedChannels =
          channels + (block + 1 < skipChannels.size() ? skipChannels.get(block + 1) : 0);
      channels = DECODER_CHANNELS[block];
      firstConvs.add(
          addDecoderConv(
              block, "conv1", new ConvSpec(spatialDims, concatenatedChannels, channels, 3, 1)));
      secondConvs.add(
          addDecoderConv(block, "conv2", new ConvSpec(spatialDims, channels, channels, 3, 1)));
    }
    head =
        child(
            "segmentation_head.0", new Conv(new ConvSpec(spatialDims, channels, classCount, 3, 1)));
  }

  private Layer addDecoderConv(int block, String name, ConvSpec kernel) {
    return child(
        "decoder.blocks." + block + "." + name,
        ResNet.createConvNorm(kernel, Activation.RELU, "0", "1"));
  }

  @Override
  public Tensor forward(Tensor input) {
    return TensorScope.evaluateScoped(() ->
        head.forward(
            decodeBlock(encoder.extractFeatures(input).reversed(), DECODER_CHANNELS.length - 1)));
  }

  /**
   * Returns the output of a decoder block. Nested scopes free each large tensor after its last use.
   */
  private Tensor decodeBlock(List<Tensor> features, int block) {
    return TensorScope.evaluateScoped(() ->
        secondConvs
            .get(block)
            .forward(
                TensorScope.evaluateScoped(
                    () -> firstConvs.get(block).forward(upsampleAndConcatenate(features, block)))));
  }

  private Tensor upsampleAndConcatenate(List<Tensor> features, int block) {
    return TensorScope.evaluateScoped(() -> {
      Tensor upsampled =
          SpatialOps.upsampleNearest(
              block == 0 ? features.getFirst() : decodeBlock(features, block - 1));
      return block + 1 < features.size()
          ? Tensor.concat(1, List.of(upsampled, features.get(block + 1)))
          : upsampled;
    });
  }
}
