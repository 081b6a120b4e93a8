package cuspid.networks.volume;

import cuspid.nn.Layer;
import cuspid.nn.Parameter;
import cuspid.nn.Tensor;
import cuspid.nn.VolumeOps;
import org.jspecify.annotations.Nullable;

/** A 1x1x1 convolution that preserves the channels-last memory format. */
public final class PointwiseConv extends Layer {
  private final Parameter weight;
  private final @Nullable Parameter bias;

  PointwiseConv(
      int inputChannels, int outputChannels, Parameter.@Nullable Initializer biasInitializer) {
    weight =
        registerParameter(
            "weight",
            Parameter.Initializer.uniform(inputChannels),
            outputChannels,
            inputChannels,
            1,
            1,
            1);
    bias =
        biasInitializer == null ? null : registerParameter("bias", biasInitializer, outputChannels);
  }

  /**
   * Creates a segmenter's output layer, with a bias initialised to favour the background: class 0,
   * or a negative logit if {@code classCount} is 1.
   */
  public static Layer createSegmentationHead(int inputChannels, int classCount) {
    double firstBias = Math.log(10.0 * classCount) * (classCount == 1 ? -1 : 1);
    return new PointwiseConv(inputChannels, classCount, (index, _) -> index == 0 ? firstBias : 0);
  }

  @Override
  public Tensor forward(Tensor input) {
    Tensor output = VolumeOps.convolvePointwise(input, weight.getTensor());
    return bias == null ? output : output.plus(bias.getTensor().reshape(-1, 1, 1, 1));
  }
}
