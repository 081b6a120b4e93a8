package cuspid.nnunet.network;

import cuspid.nn.Module;
import cuspid.nn.Parameter;
import cuspid.nn.Tensor;
import cuspid.nn.TensorData;
import cuspid.nnunet.plan.InferencePlan;
import cuspid.nnunet.plan.NetworkPlan;
import cuspid.nnunet.plan.NetworkPlan.StagePlan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A PlainConvUNet or ResidualEncoderUNet, for inference only. It has no deep supervision heads, and
 * no convolution biases before instance normalisation, which cancels them.
 */
public final class NnUnetNetwork extends Module {
  private static final List<Integer> ONES = List.of(1, 1, 1);

  private final NetworkPlan plan;
  private final List<List<Block>> encoderStages = new ArrayList<>();
  private final List<DecoderStage> decoderStages = new ArrayList<>();
  private final Parameter headWeight;
  private final Parameter headBias;

  private interface Block {
    /** Returns a buffer of {@code workspace} that holds the output. */
    Tensor forward(List<Tensor> inputs, Workspace workspace);
  }

  public NnUnetNetwork(InferencePlan inferencePlan) {
    plan = inferencePlan.network();
    int stageCount = plan.stages().size();
    for (int stage = 0; stage < stageCount; stage++) {
      encoderStages.add(createEncoderStage(stage));
    }
    for (int index = 0; index < stageCount - 1; index++) {
      decoderStages.add(new DecoderStage(index));
    }
    String head = "decoder.seg_layers." + (stageCount - 2);
    int classCount = inferencePlan.labels().channelCount();
    headWeight = registerKernel(head, classCount, getChannelCount(0), ONES);
    headBias = registerParameter(head + ".bias", Parameter.Initializer.constant(0), classCount);
  }

  private List<Block> createEncoderStage(int stage) {
    List<Block> blocks = new ArrayList<>();
    StagePlan stagePlan = plan.stages().get(stage);
    int inputChannels = stage == 0 ? 1 : getChannelCount(stage - 1);
    if (plan.residual() && stage == 0) {
      blocks.add(new ConvBlock("encoder.stem.convs.0", stage, inputChannels, ONES));
      inputChannels = stagePlan.channelCount();
    }
    for (int index = 0; index < stagePlan.blockCount(); index++) {
      List<Integer> stride = index == 0 ? stagePlan.stride() : ONES;
      String prefix = "encoder.stages." + stage;
      blocks.add(
          plan.residual()
              ? new ResidualBlock(prefix + ".blocks." + index, stage, inputChannels, stride)
              : new ConvBlock(prefix + ".0.convs." + index, stage, inputChannels, stride));
      inputChannels = stagePlan.channelCount();
    }
    return blocks;
  }

  private int getChannelCount(int stage) {
    return plan.stages().get(stage).channelCount();
  }

  private Parameter registerKernel(
      String prefix, int rowCount, int columnCount, List<Integer> size) {
    int[] shape = {rowCount, columnCount, size.get(0), size.get(1), size.get(2)};
    return registerParameter(
        prefix + ".weight",
        Parameter.Initializer.uniform(TensorData.countElements(shape) / rowCount),
        shape);
  }

  /**
   * Computes the input of the segmentation head, which the next call overwrites.
   *
   * @param patch shaped [depth, height, width, 1]
   */
  public Tensor computeFeatures(Tensor patch, Workspace workspace) {
    List<Tensor> skips = new ArrayList<>();
    Tensor features = patch;
    for (List<Block> blocks : encoderStages) {
      features = forwardBlocks(blocks, List.of(features), workspace);
      skips.add(features);
    }
    for (DecoderStage stage : decoderStages) {
      features = stage.forward(features, skips.get(stage.stage), workspace);
    }
    return features;
  }

  /** Returns the linear segmentation head's weights, shaped [class, feature]. */
  public Tensor getHeadWeight() {
    return headWeight.getTensor().flatten(1);
  }

  public Tensor getHeadBias() {
    return headBias.getTensor();
  }

  private static Tensor forwardBlocks(
      List<Block> blocks, List<Tensor> inputs, Workspace workspace) {
    List<Tensor> current = inputs;
    for (Block block : blocks) {
      current = List.of(block.forward(current, workspace));
    }
    return current.getFirst();
  }

  /** A convolution, instance normalisation and a leaky ReLU. */
  private final class ConvBlock implements Block {
    private final int stage;
    private final List<Integer> stride;
    private final Parameter weight;
    private final Parameter scale;
    private final Parameter shift;

    ConvBlock(String prefix, int stage, int inputChannels, List<Integer> stride) {
      this(prefix, stage, inputChannels, stride, plan.stages().get(stage).kernelSize());
    }

    ConvBlock(
        String prefix,
        int stage,
        int inputChannels,
        List<Integer> stride,
        List<Integer> kernelSize) {
      this.stage = stage;
      this.stride = stride;
      int channels = getChannelCount(stage);
      weight = registerKernel(prefix + ".conv", channels, inputChannels, kernelSize);
      scale =
          registerParameter(prefix + ".norm.weight", Parameter.Initializer.constant(1), channels);
      shift = registerParameter(prefix + ".norm.bias", Parameter.Initializer.constant(0), channels);
    }

    @Override
    public Tensor forward(List<Tensor> inputs, Workspace workspace) {
      return forwardInto(workspace.getBuffer(stage, inputs), inputs, plan.negativeSlope());
    }

    Tensor forwardInto(Tensor output, List<Tensor> inputs, double negativeSlope) {
      FeatureOps.convolve(output, weight.getTensor(), stride, inputs);
      FeatureOps.normalize(
          output, scale.getTensor(), shift.getTensor(), plan.epsilon(), negativeSlope);
      return output;
    }
  }

  /** ResNet-D's basic block, whose shortcut pools before it projects. */
  private final class ResidualBlock implements Block {
    private final ConvBlock first;
    private final ConvBlock second;
    private final @Nullable ConvBlock projection;

    ResidualBlock(String prefix, int stage, int inputChannels, List<Integer> stride) {
      first = new ConvBlock(prefix + ".conv1", stage, inputChannels, stride);
      second = new ConvBlock(prefix + ".conv2", stage, getChannelCount(stage), ONES);
      String projectionName = prefix + ".skip." + (stride.equals(ONES) ? 0 : 1);
      projection =
          inputChannels == getChannelCount(stage)
              ? null
              : new ConvBlock(projectionName, stage, inputChannels, ONES, ONES);
    }

    @Override
    public Tensor forward(List<Tensor> inputs, Workspace workspace) {
      Tensor input = inputs.getFirst();
      Tensor hidden = first.forward(inputs, workspace);
      Tensor output = workspace.getBuffer(first.stage, List.of(input, hidden));
      second.forwardInto(output, List.of(hidden), 1);
      Tensor shortcut =
          first.stride.equals(ONES) ? input : FeatureOps.averagePool(input, first.stride);
      if (projection != null) {
        shortcut = projection.forwardInto(hidden, List.of(shortcut), 1);
      }
      FeatureOps.addResidual(output, shortcut, plan.negativeSlope());
      return output;
    }
  }

  /** Upsamples, then convolves together with the encoder's output at that resolution. */
  private final class DecoderStage {
    private final int stage;
    private final Parameter weight;
    private final @Nullable Parameter bias;
    private final List<Block> blocks = new ArrayList<>();

    DecoderStage(int index) {
      stage = plan.stages().size() - 2 - index;
      int channels = getChannelCount(stage);
      StagePlan below = plan.stages().get(stage + 1);
      String name = "decoder.transpconvs." + index;
      weight = registerKernel(name, below.channelCount(), channels, below.stride());
      bias =
          plan.convBias()
              ? registerParameter(name + ".bias", Parameter.Initializer.constant(0), channels)
              : null;
      for (int conv = 0; conv < plan.decoderConvCounts().get(index); conv++) {
        String prefix = "decoder.stages." + index + ".convs." + conv;
        blocks.add(new ConvBlock(prefix, stage, conv == 0 ? 2 * channels : channels, ONES));
      }
    }

    Tensor forward(Tensor input, Tensor skip, Workspace workspace) {
      Tensor upsampled = workspace.getBuffer(stage, List.of(skip));
      FeatureOps.convolveTransposed(
          upsampled,
          weight.getTensor(),
          bias == null ? Tensor.full(0, 1) : bias.getTensor(),
          input);
      return forwardBlocks(blocks, List.of(upsampled, skip), workspace);
    }
  }
}
