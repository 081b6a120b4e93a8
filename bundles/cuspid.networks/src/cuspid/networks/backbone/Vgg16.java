package cuspid.networks.backbone;

import cuspid.nn.Conv;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** VGG-16's convolutions: Simonyan and Zisserman, ICLR 2015. */
final class Vgg16 extends Backbone {
  private static final int[][] STAGES = {
    {64, 64}, {128, 128}, {256, 256, 256}, {512, 512, 512}, {512, 512, 512}
  };

  private final List<UnaryOperator<Tensor>> operations = new ArrayList<>();

  Vgg16() {
    int channels = 3;
    for (int[] stage : STAGES) {
      for (int width : stage) {
        Layer conv = new Conv(new ConvSpec(2, channels, width, 3, 1));
        operations.add(child("features." + operations.size(), conv)::forward);
        operations.add(Tensor::relu);
        channels = width;
      }
      operations.add(SpatialOps::downsampleMax);
    }
  }

  @Override
  public int channels() {
    return 512;
  }

  @Override
  protected Tensor encode(Tensor images) {
    Tensor value = images;
    for (UnaryOperator<Tensor> operation : operations) {
      value = operation.apply(value);
    }
    return value;
  }
}
