package cuspid.yolo;

import cuspid.nn.Activation;
import cuspid.nn.ConvNorm;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** YOLOv8's building blocks, with the parameter names of its published weights. */
final class YoloBlocks {
  private YoloBlocks() {}

  static Layer createConv(int inChannels, int outChannels, int kernelSize, int stride) {
    return new ConvNorm(
        new ConvSpec(2, inChannels, outChannels, kernelSize, stride),
        Activation.SILU,
        new ConvNorm.NormConfig("conv", "bn", 1e-3, 0.03));
  }

  /**
   * Splits the channels, runs one half through a sequence of bottlenecks, and concatenates every
   * stage.
   */
  static final class C2fBlock extends Layer {
    private final int hiddenChannels;
    private final Layer inputConv;
    private final Layer outputConv;
    private final List<Layer> bottlenecks = new ArrayList<>();

    C2fBlock(int inChannels, int outChannels, int repeats, boolean residual) {
      hiddenChannels = outChannels / 2;
      inputConv = child("cv1", createConv(inChannels, outChannels, 1, 1));
      outputConv = child("cv2", createConv((2 + repeats) * hiddenChannels, outChannels, 1, 1));
      for (int i = 0; i < repeats; i++) {
        bottlenecks.add(child("m." + i, new YoloBottleneck(hiddenChannels, residual)));
      }
    }

    @Override
    public Tensor forward(Tensor input) {
      List<Tensor> stages = new ArrayList<>(List.of(inputConv.forward(input)));
      Tensor stage = stages.getFirst().slice(1, hiddenChannels, 2 * hiddenChannels);
      for (Layer bottleneck : bottlenecks) {
        stage = bottleneck.forward(stage);
        stages.add(stage);
      }
      return outputConv.forward(Tensor.concat(1, stages));
    }
  }

  private static final class YoloBottleneck extends Layer {
    private final Layer firstConv;
    private final Layer secondConv;
    private final boolean residual;

    YoloBottleneck(int channels, boolean residual) {
      firstConv = child("cv1", createConv(channels, channels, 3, 1));
      secondConv = child("cv2", createConv(channels, channels, 3, 1));
      this.residual = residual;
    }

    @Override
    public Tensor forward(Tensor input) {
      Tensor output = secondConv.forward(firstConv.forward(input));
      return residual ? output.plus(input) : output;
    }
  }

  /**
   * Fast spatial pyramid pooling: three sequential max poolings are equivalent to three window
   * sizes.
   */
  static final class SppfBlock extends Layer {
    private final Layer reductionConv;
    private final Layer outputConv;

    SppfBlock(int channels) {
      reductionConv = child("cv1", createConv(channels, channels / 2, 1, 1));
      outputConv = child("cv2", createConv(2 * channels, channels, 1, 1));
    }

    @Override
    public Tensor forward(Tensor input) {
      List<Tensor> pooled =
          Stream.iterate(reductionConv.forward(input), grid -> SpatialOps.maxPool(grid, 5, 1))
              .limit(4)
              .toList();
      return outputConv.forward(Tensor.concat(1, pooled));
    }
  }
}
