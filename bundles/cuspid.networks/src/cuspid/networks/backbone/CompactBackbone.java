package cuspid.networks.backbone;

import cuspid.networks.Encoders;
import cuspid.nn.Layer;
import cuspid.nn.Tensor;

/** Seven sequential convolutions that train from scratch in minutes on one CPU core. */
final class CompactBackbone extends Backbone {
  private static final int CHANNELS = 96;

  private final Layer layers =
      child("features", Encoders.stack(2, 3, 16, 32, 32, 64, 64, CHANNELS, CHANNELS));

  @Override
  public int channels() {
    return CHANNELS;
  }

  @Override
  protected Tensor encode(Tensor images) {
    return layers.forward(images);
  }
}
