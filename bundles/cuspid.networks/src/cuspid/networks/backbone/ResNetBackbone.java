package cuspid.networks.backbone;

import cuspid.networks.ResNet;
import cuspid.nn.Tensor;
import java.util.List;

/** ResNet-18, 34 and 50: He et al., CVPR 2016, with the stride in the 3 by 3 convolution. */
final class ResNetBackbone extends Backbone {
  private final ResNet encoder;
  private final int expansion;

  ResNetBackbone(List<Integer> blockCounts, int expansion) {
    this.expansion = expansion;
    encoder = inlineChild(new ResNet(2, 3, blockCounts, expansion));
  }

  @Override
  public int channels() {
    return ResNet.FEATURE_CHANNELS.getLast() * expansion;
  }

  @Override
  protected Tensor encode(Tensor images) {
    return encoder.extractFeatures(images).getLast();
  }
}
