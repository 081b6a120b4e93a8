package cuspid.networks;

import cuspid.nn.ConvNorm;
import cuspid.nn.ConvSpec;
import cuspid.nn.Sequential;

/** Sequential convolutional encoders. */
public final class Encoders {
  private Encoders() {}

  /**
   * Creates one convolution with kernel size 3 per entry of {@code widths}. A layer that increases
   * the channel count has stride 2.
   */
  public static Sequential stack(int spatialDims, int inputChannels, int... widths) {
    var stack = new Sequential();
    int channels = inputChannels;
    for (int width : widths) {
      stack.add(
          new ConvNorm(new ConvSpec(spatialDims, channels, width, 3, width > channels ? 2 : 1)));
      channels = width;
    }
    return stack;
  }
}
