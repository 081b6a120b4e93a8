package cuspid.networks.backbone;

import cuspid.nn.Layer;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;

/**
 * An image encoder without a classification head, with timm's parameter names. Plug-ins contribute
 * subclasses with a public no-argument constructor to {@code cuspid.networks.backbones}.
 */
public abstract class Backbone extends Layer {
  private static final float[] IMAGENET_MEAN = {0.485f, 0.456f, 0.406f};
  private static final float[] IMAGENET_STD = {0.229f, 0.224f, 0.225f};

  /** Returns the channel count of the final feature map. */
  public abstract int channels();

  /**
   * Returns the final feature map of {@code images}, which are normalized with the ImageNet
   * statistics.
   */
  protected abstract Tensor encode(Tensor images);

  /** Returns the final feature map of RGB {@code images} with values from 0 to 1. */
  @Override
  public final Tensor forward(Tensor images) {
    return TensorScope.evaluateScoped(() ->
        encode(
            images
                .minus(Tensor.of(IMAGENET_MEAN, 3, 1, 1))
                .divide(Tensor.of(IMAGENET_STD, 3, 1, 1))));
  }

  /**
   * Global average pooling of the final feature map: one row of {@link #channels} features per
   * image.
   */
  public final Tensor pooled(Tensor features) {
    return pooled(features, 1);
  }

  /**
   * Average pooling over {@code stripCount} vertical strips, which preserves horizontal position.
   */
  public final Tensor pooled(Tensor features, int stripCount) {
    return afterPooling(SpatialOps.adaptiveAvgPool(features, 1, stripCount).permute(0, 2, 3, 1))
        .flatten(1);
  }

  /** Architecture-specific processing of pooled features, whose channels are the last dimension. */
  protected Tensor afterPooling(Tensor features) {
    return features;
  }
}
