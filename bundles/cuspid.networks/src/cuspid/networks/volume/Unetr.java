package cuspid.networks.volume;

import cuspid.nn.Activation;
import cuspid.nn.BiasFreeLayer;
import cuspid.nn.Conv;
import cuspid.nn.ConvSpec;
import cuspid.nn.Layer;
import cuspid.nn.LayerNorm;
import cuspid.nn.Linear;
import cuspid.nn.Parameter;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.nn.VolumeOps;
import java.util.ArrayList;
import java.util.List;

/**
 * UNETR with MONAI's parameter names, for cubic inputs of a fixed side that is a multiple of 16.
 */
public final class Unetr extends Layer {
  private static final int PATCH_SIZE = 16;
  private static final int BLOCK_COUNT = 12;

  /** Every third block has a skip connection to the decoder. */
  private static final int SKIP_INTERVAL = 3;

  private final int patchesPerAxis;
  private final Layer patchEmbedding;
  private final Parameter positionEmbeddings;
  private final List<Layer> blocks = new ArrayList<>();
  private final Layer norm;
  private final List<Layer> encoders = new ArrayList<>();
  private final List<UpBlock> decoders = new ArrayList<>();
  private final Layer head;

  /** Self-attention over all tokens. */
  private static final class GlobalAttention extends Layer {
    private final int headCount;
    private final Layer qkvProjection;
    private final Layer outputProjection;

    GlobalAttention(int width, int headCount) {
      this.headCount = headCount;
      qkvProjection = child("qkv", BiasFreeLayer.createLinear(width, 3 * width));
      outputProjection = child("out_proj", new Linear(width, width, Activation.NONE));
    }

    @Override
    public Tensor forward(Tensor tokens) {
      return outputProjection.forward(
          VolumeOps.computeAttention(qkvProjection.forward(tokens), headCount, List.of()));
    }
  }

  /**
   * Upsamples the token grid by 2, {@code upsamplingCount} times, to a decoder level's resolution.
   */
  private static final class UpsamplingEncoder extends Layer {
    private final List<Layer> steps = new ArrayList<>();

    UpsamplingEncoder(int inputChannels, int outputChannels, int upsamplingCount) {
      steps.add(
          child(
              "transp_conv_init.conv",
              BiasFreeLayer.createTransposedConv(inputChannels, outputChannels)));
      for (int i = 0; i < upsamplingCount - 1; i++) {
        steps.add(
            child(
                "blocks." + i + ".0.conv",
                BiasFreeLayer.createTransposedConv(outputChannels, outputChannels)));
        steps.add(child("blocks." + i + ".1", new ResidualBlock(outputChannels, outputChannels)));
      }
    }

    @Override
    public Tensor forward(Tensor input) {
      Tensor value = input;
      for (Layer step : steps) {
        value = step.forward(value);
      }
      return value;
    }
  }

  public Unetr(
      int inputChannels,
      int inputSize,
      int featureSize,
      int hiddenSize,
      int headCount,
      int classCount) {
    patchesPerAxis = inputSize / PATCH_SIZE;
    patchEmbedding =
        child(
            "vit.patch_embedding.patch_embeddings",
            new Conv(
                new ConvSpec(
                    3,
                    inputChannels,
                    hiddenSize,
                    PATCH_SIZE,
                    PATCH_SIZE,
                    1,
                    ConvSpec.Padding.NONE)));
    positionEmbeddings =
        registerParameter(
            "vit.patch_embedding.position_embeddings",
            (_, random) -> 0.02 * random.nextGaussian(),
            1,
            patchesPerAxis * patchesPerAxis * patchesPerAxis,
            hiddenSize);
    for (int block = 0; block < BLOCK_COUNT; block++) {
      blocks.add(
          child(
              "vit.blocks." + block,
              new TransformerBlock(hiddenSize, new GlobalAttention(hiddenSize, headCount))));
    }
    norm = child("vit.norm", new LayerNorm(hiddenSize, TransformerBlock.EPSILON));
    encoders.add(child("encoder1.layer", new ResidualBlock(inputChannels, featureSize)));
    for (int level = 0; level < 4; level++) {
      int width = featureSize << level;
      if (level > 0) {
        encoders.add(
            child("encoder" + (level + 1), new UpsamplingEncoder(hiddenSize, width, 4 - level)));
      }
      decoders.add(
          child("decoder" + (level + 2), new UpBlock(level == 3 ? hiddenSize : 2 * width, width)));
    }
    head = child("out.conv.conv", PointwiseConv.createSegmentationHead(featureSize, classCount));
  }

  @Override
  public Tensor forward(Tensor input) {
    return TensorScope.evaluateScoped(() -> {
      Tensor patches =
          patchEmbedding
              .forward(input)
              .flatten(2)
              .permute(0, 2, 1)
              .plus(positionEmbeddings.getTensor());
      Tensor tokens = patches.reshape(-1, 1, patches.size(1), patches.size(2));
      List<Tensor> skipFeatures = new ArrayList<>(List.of(encoders.getFirst().forward(input)));
      for (int block = 0; block < BLOCK_COUNT; block++) {
        tokens = blocks.get(block).forward(tokens);
        if (block > 0 && block % SKIP_INTERVAL == 0) {
          skipFeatures.add(encoders.get(block / SKIP_INTERVAL).forward(toFeatureMap(tokens)));
        }
      }
      Tensor value = toFeatureMap(norm.forward(tokens));
      for (int level = 3; level >= 0; level--) {
        value = decoders.get(level).forward(value, skipFeatures.get(level));
      }
      return head.forward(value);
    });
  }

  private Tensor toFeatureMap(Tensor tokens) {
    return tokens
        .reshape(-1, patchesPerAxis, patchesPerAxis, patchesPerAxis, tokens.size(3))
        .permute(0, 4, 1, 2, 3);
  }
}
