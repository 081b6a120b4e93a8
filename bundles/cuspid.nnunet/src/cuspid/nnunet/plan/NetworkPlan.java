package cuspid.nnunet.plan;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The hyperparameters of a PlainConvUNet or ResidualEncoderUNet. A 2D network is described as a 3D
 * one whose kernels and strides are 1 along the first axis.
 *
 * @param decoderConvCounts from the deepest stage up
 * @param epsilon of instance normalisation
 * @param negativeSlope of the leaky ReLU
 */
public record NetworkPlan(
    boolean residual,
    List<StagePlan> stages,
    List<Integer> decoderConvCounts,
    boolean convBias,
    double epsilon,
    double negativeSlope) {
  private static final int MAX_STAGES = 10;
  private static final int MAX_BLOCKS = 32;
  private static final int MAX_CHANNELS = 2048;
  private static final double DEFAULT_EPSILON = 1e-5;
  private static final double DEFAULT_SLOPE = 0.01;

  /** Any other argument changes the network's output. Dropout is inactive in inference. */
  private static final Set<String> SUPPORTED_ARGUMENTS =
      Set.of(
          "n_stages",
          "features_per_stage",
          "conv_op",
          "kernel_sizes",
          "strides",
          "n_conv_per_stage",
          "n_blocks_per_stage",
          "n_conv_per_stage_decoder",
          "conv_bias",
          "norm_op",
          "norm_op_kwargs",
          "dropout_op",
          "dropout_op_kwargs",
          "nonlin",
          "nonlin_kwargs",
          "deep_supervision");

  /**
   * One resolution of the encoder.
   *
   * @param blockCount convolutions in a plain encoder, residual blocks in a residual one
   */
  public record StagePlan(
      int channelCount, List<Integer> kernelSize, List<Integer> stride, int blockCount) {}

  static NetworkPlan parse(JsonFields configuration, int axisCount) {
    return configuration
        .findField("architecture")
        .map(architecture -> parseArchitecture(architecture, axisCount))
        .orElseGet(() -> parseLegacyFields(configuration, axisCount));
  }

  private static NetworkPlan parseArchitecture(JsonFields architecture, int axisCount) {
    boolean residual = isResidual(architecture.getField("network_class_name"));
    JsonFields arguments = architecture.getField("arch_kwargs");
    for (String key : arguments.asObject().keySet()) {
      if (!SUPPORTED_ARGUMENTS.contains(key)) {
        arguments.requireSupported(key, "false");
      }
    }
    arguments.getField("norm_op");
    arguments.requireSupported("norm_op", "InstanceNorm2d", "InstanceNorm3d");
    JsonFields activation = arguments.getField("nonlin");
    double negativeSlope =
        switch (activation.asClassName()) {
          case "ReLU" -> 0;
          case "LeakyReLU" ->
              getFraction(arguments, "nonlin_kwargs", "negative_slope", DEFAULT_SLOPE);
          default -> throw activation.createUnsupportedException();
        };
    int stageCount = arguments.getField("n_stages").asInt(2, MAX_STAGES);
    return new NetworkPlan(
        residual,
        parseStages(
            arguments
                .getField("features_per_stage")
                .asList(stageCount, n -> n.asInt(1, MAX_CHANNELS)),
            arguments.getField("kernel_sizes"),
            arguments.getField("strides"),
            arguments.getField(residual ? "n_blocks_per_stage" : "n_conv_per_stage"),
            axisCount),
        parseCounts(arguments.getField("n_conv_per_stage_decoder"), stageCount - 1),
        arguments.findField("conv_bias").map(JsonFields::asBoolean).orElse(false),
        getFraction(arguments, "norm_op_kwargs", "eps", DEFAULT_EPSILON),
        negativeSlope);
  }

  /** Older plans have no {@code architecture}, and fix everything but the sizes. */
  private static NetworkPlan parseLegacyFields(JsonFields configuration, int axisCount) {
    boolean residual = isResidual(configuration.getField("UNet_class_name"));
    JsonFields blockCounts = configuration.getField("n_conv_per_stage_encoder");
    int stageCount = Math.clamp(blockCounts.asList().size(), 2, MAX_STAGES);
    int baseChannels = configuration.getField("UNet_base_num_features").asInt(1, MAX_CHANNELS);
    int maxChannels = configuration.getField("unet_max_num_features").asInt(1, MAX_CHANNELS);
    return new NetworkPlan(
        residual,
        parseStages(
            IntStream.range(0, stageCount)
                .mapToObj(stage -> Math.min(baseChannels << stage, maxChannels))
                .toList(),
            configuration.getField("conv_kernel_sizes"),
            configuration.getField("pool_op_kernel_sizes"),
            blockCounts,
            axisCount),
        parseCounts(configuration.getField("n_conv_per_stage_decoder"), stageCount - 1),
        true,
        DEFAULT_EPSILON,
        DEFAULT_SLOPE);
  }

  private static boolean isResidual(JsonFields className) {
    return switch (className.asClassName()) {
      case "PlainConvUNet" -> false;
      case "ResidualEncoderUNet" -> true;
      default -> throw className.createUnsupportedException();
    };
  }

  private static double getFraction(
      JsonFields arguments, String group, String key, double defaultValue) {
    return arguments
        .findField(group)
        .flatMap(fields -> fields.findField(key))
        .map(field -> field.asDouble(0, 1))
        .orElse(defaultValue);
  }

  private static List<StagePlan> parseStages(
      List<Integer> channelCounts,
      JsonFields kernelField,
      JsonFields strideField,
      JsonFields blockField,
      int axisCount) {
    int stageCount = channelCounts.size();
    var kernelSizes = kernelField.asList(stageCount, sizes -> parseSizes(sizes, axisCount, 7));
    var strides = strideField.asList(stageCount, sizes -> parseSizes(sizes, axisCount, 4));
    List<Integer> blockCounts = parseCounts(blockField, stageCount);
    if (kernelSizes.stream().flatMap(List::stream).anyMatch(size -> size % 2 == 0)) {
      throw kernelField.createException("must be odd");
    }
    if (!strides.getFirst().equals(List.of(1, 1, 1))) {
      throw strideField.createException("must be 1 in the first stage");
    }
    return IntStream.range(0, stageCount)
        .mapToObj(i ->
            new StagePlan(
                channelCounts.get(i), kernelSizes.get(i), strides.get(i), blockCounts.get(i)))
        .toList();
  }

  private static List<Integer> parseCounts(JsonFields field, int stageCount) {
    return field.asList(stageCount, count -> count.asInt(1, MAX_BLOCKS));
  }

  /** Parses a size along each axis, and prepends 1 to those of a 2D network. */
  static List<Integer> parseSizes(JsonFields field, int axisCount, int maximum) {
    return Stream.concat(
            Stream.of(1).limit(3 - axisCount),
            field.asList(axisCount, size -> size.asInt(1, maximum)).stream())
        .toList();
  }
}
