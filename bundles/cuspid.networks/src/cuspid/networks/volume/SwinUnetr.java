package cuspid.networks.volume;

import cuspid.nn.BiasFreeLayer;
import cuspid.nn.Conv;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.LayerNorm;
import cuspid.nn.Sequential;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.nn.VolumeOps;
import java.util.ArrayList;
import java.util.List;

/** Swin-UNETR with MONAI's parameter names, for cubic inputs whose side is a multiple of 32. */
public final class SwinUnetr extends Layer {
  private static final int STAGE_COUNT = 4;

  private final Layer patchEmbedding;
  private final List<Layer> stages = new ArrayList<>();
  private final List<Layer> encoders = new ArrayList<>();
  private final List<UpBlock> decoders = new ArrayList<>();
  private final Layer bottleneck;
  private final Layer head;

  /** Two transformer blocks, the second with shifted windows, followed by 2x2x2 patch merging. */
  private static final class SwinStage extends Layer {
    /**
     * MONAI's order of the eight merged tokens, each as three bits for its offsets along the axes.
     */
    private static final int[] MERGE_ORDER = {
      0b000, 0b100, 0b010, 0b001, 0b110, 0b101, 0b011, 0b111
    };

    private final Layer blocks;
    private final Layer norm;
    private final Layer reduction;

    SwinStage(int width, int headCount, int windowSize) {
      blocks =
          child(
              "blocks",
              new Sequential(
                  new TransformerBlock(
                      width, new WindowAttention(width, headCount, windowSize, false)),
                  new TransformerBlock(
                      width, new WindowAttention(width, headCount, windowSize, true))));
      norm = child("downsample.norm", new LayerNorm(8 * width, TransformerBlock.EPSILON));
      reduction = child("downsample.reduction", BiasFreeLayer.createLinear(8 * width, 2 * width));
    }

    @Override
    public Tensor forward(Tensor tokens) {
      int mergedSide = tokens.size(1) / 2;
      int width = tokens.size(4);
      Tensor merged =
          blocks
              .forward(tokens)
              .reshape(-1, mergedSide, 2, mergedSide, 2, mergedSide, 2, width)
              .permute(2, 4, 6, 0, 1, 3, 5, 7)
              .reshape(8, -1, width)
              .rows(Tensor.indices(MERGE_ORDER))
              .permute(1, 0, 2)
              .reshape(-1, mergedSide, mergedSide, mergedSide, 8 * width);
      return reduction.forward(norm.forward(merged));
    }
  }

  public SwinUnetr(int inputChannels, int featureSize, int windowSize, int classCount) {
    patchEmbedding =
        child(
            "swinViT.patch_embed.proj",
            new Conv(new ConvSpec(3, inputChannels, featureSize, 2, 2, 1, ConvSpec.Padding.NONE)));
    encoders.add(child("encoder1.layer", new ResidualBlock(inputChannels, featureSize)));
    decoders.add(child("decoder1", new UpBlock(featureSize, featureSize)));
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
      int width = featureSize << stage;
      stages.add(
          child(
              "swinViT.layers" + (stage + 1) + ".0", new SwinStage(width, 3 << stage, windowSize)));
      // The last stage's skip connection has no encoder block.
      encoders.add(
          stage == STAGE_COUNT - 1
              ? new Sequential()
              : child("encoder" + (stage + 2) + ".layer", new ResidualBlock(width, width)));
      decoders.add(child("decoder" + (stage + 2), new UpBlock(2 * width, width)));
    }
    bottleneck =
        child(
            "encoder10.layer",
            new ResidualBlock(featureSize << STAGE_COUNT, featureSize << STAGE_COUNT));
    head = child("out.conv.conv", PointwiseConv.createSegmentationHead(featureSize, classCount));
  }

  @Override
  public Tensor forward(Tensor input) {
    return TensorScope.evaluateScoped(() -> {
      Tensor deeperFeatures = forwardLevel(0, patchEmbedding.forward(input).permute(0, 2, 3, 4, 1));
      return head.forward(
          decoders.getFirst().forward(deeperFeatures, encoders.getFirst().forward(input)));
    });
  }

  private Tensor forwardLevel(int stage, Tensor tokens) {
    return TensorScope.evaluateScoped(() -> {
      Tensor grid = VolumeOps.layerNorm(tokens).permute(0, 4, 1, 2, 3);
      if (stage == STAGE_COUNT) {
        return bottleneck.forward(grid);
      }
      Tensor deeperFeatures = forwardLevel(stage + 1, stages.get(stage).forward(tokens));
      return decoders.get(stage + 1).forward(deeperFeatures, encoders.get(stage + 1).forward(grid));
    });
  }
}
