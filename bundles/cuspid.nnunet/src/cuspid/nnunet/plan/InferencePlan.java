package cuspid.nnunet.plan;

import com.google.gson.JsonObject;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One configuration of {@code plans.json}, with the labels of {@code dataset.json}. Sizes are in
 * the order of the network's axes.
 *
 * @param transposeForward for each axis of the network, the axis of the [k, j, i] array
 * @param reorientsToRas whether nnU-Net's image reader reorients volumes
 * @param patchSize 1 along the first axis for a 2D network
 * @param spacing in millimetres; a 2D network has none for the first axis
 */
public record InferencePlan(
    List<Integer> transposeForward,
    boolean reorientsToRas,
    List<Integer> patchSize,
    List<Double> spacing,
    NormalizationPlan normalization,
    ResamplingPlan imageResampling,
    ResamplingPlan logitResampling,
    NetworkPlan network,
    LabelPlan labels) {
  public static final String PLANS_FILE = "plans.json";
  public static final String DATASET_FILE = "dataset.json";

  /** The largest published patches have 2^29 values in their first feature map. */
  private static final long MAX_FEATURE_VALUES = 1L << 30;

  public static Set<String> listConfigurations(String plansJson) {
    return JsonFields.parse(PLANS_FILE, plansJson).getField("configurations").asObject().keySet();
  }

  /** Keeps the fields that inference needs. Others can list the training cases' file names. */
  public static String reduceDatasetJson(String datasetJson) {
    JsonObject dataset = JsonFields.parse(DATASET_FILE, datasetJson).asObject();
    dataset
        .keySet()
        .retainAll(Set.of("labels", "regions_class_order", "channel_names", "modality"));
    return dataset.toString();
  }

  public static InferencePlan parse(String plansJson, String datasetJson, String name) {
    JsonFields plans = JsonFields.parse(PLANS_FILE, plansJson);
    JsonFields dataset = JsonFields.parse(DATASET_FILE, datasetJson);
    JsonFields channels =
        dataset.findField("modality").orElseGet(() -> dataset.getField("channel_names"));
    if (channels.asObject().size() != 1) {
      throw channels.createException(
          "has " + channels.asObject().size() + " input channels, but a volume has 1");
    }
    JsonFields configuration = resolveConfiguration(plans.getField("configurations"), name);
    if (configuration.findField("previous_stage").isPresent()) {
      throw configuration.createException("is a cascade stage, which is not supported");
    }
    plans.requireSupported("label_manager", "LabelManager");
    configuration.requireSupported("preprocessor_name", "DefaultPreprocessor");
    plans.requireSupported(
        "image_reader_writer",
        "SimpleITKIO",
        "NibabelIO",
        "SimpleITKIOWithReorient",
        "NibabelIOWithReorient",
        "Tiff3DIO");
    JsonFields transposeField = plans.getField("transpose_forward");
    List<Integer> transposeForward = transposeField.asList(3, axis -> axis.asInt(0, 2));
    if (new HashSet<>(transposeForward).size() != 3) {
      throw transposeField.createException("must be a permutation of 0, 1 and 2");
    }
    JsonFields patchField = configuration.getField("patch_size");
    int axisCount = patchField.asList().size() == 2 ? 2 : 3;
    List<Integer> patchSize = NetworkPlan.parseSizes(patchField, axisCount, 4096);
    NetworkPlan network = NetworkPlan.parse(configuration, axisCount);
    validatePatchSize(patchField, patchSize, network);
    return new InferencePlan(
        transposeForward,
        plans.getField("image_reader_writer").asString().endsWith("WithReorient"),
        patchSize,
        configuration.getField("spacing").asList(axisCount, step -> step.asDouble(0.001, 1000)),
        parseNormalization(plans, configuration),
        ResamplingPlan.parse(configuration, "resampling_fn_data", 3),
        ResamplingPlan.parse(configuration, "resampling_fn_probabilities", 1),
        network,
        LabelPlan.parse(dataset));
  }

  /** Merges a configuration with those that it inherits from. */
  private static JsonFields resolveConfiguration(JsonFields configurations, String name) {
    var merged = new JsonObject();
    Set<String> visited = new HashSet<>();
    Optional<String> next = Optional.of(name);
    while (next.isPresent()) {
      JsonFields configuration = configurations.getField(next.get());
      if (!visited.add(next.get())) {
        throw configuration.createException("inherits from itself");
      }
      configuration.asObject().asMap().forEach(merged.asMap()::putIfAbsent);
      next = configuration.findField("inherits_from").map(JsonFields::asString);
    }
    return new JsonFields(configurations.path() + "/" + name, merged);
  }

  private static void validatePatchSize(
      JsonFields field, List<Integer> patchSize, NetworkPlan network) {
    int[] size = patchSize.stream().mapToInt(Integer::intValue).toArray();
    for (NetworkPlan.StagePlan stage : network.stages()) {
      long valueCount = stage.channelCount();
      for (int axis = 0; axis < 3; axis++) {
        if (size[axis] % stage.stride().get(axis) != 0) {
          throw field.createException("is not divisible by the network's strides");
        }
        size[axis] /= stage.stride().get(axis);
        valueCount *= size[axis];
      }
      if (valueCount > MAX_FEATURE_VALUES) {
        throw field.createException(
            "gives a feature map of %s values, above the limit of %s"
                .formatted(valueCount, MAX_FEATURE_VALUES));
      }
    }
  }

  private static NormalizationPlan parseNormalization(JsonFields plans, JsonFields configuration) {
    JsonFields scheme =
        configuration.getField("normalization_schemes").asList(1, s -> s).getFirst();
    return switch (scheme.asString()) {
      case "ZScoreNormalization" ->
          new NormalizationPlan.ZScore(
              configuration
                  .getField("use_mask_for_norm")
                  .asList(1, JsonFields::asBoolean)
                  .getFirst());
      case "CTNormalization" -> {
        JsonFields statistics =
            plans
                .findField("foreground_intensity_properties_by_modality")
                .orElseGet(() -> plans.getField("foreground_intensity_properties_per_channel"))
                .getField("0");
        yield new NormalizationPlan.Fixed(
            statistics.getField("percentile_00_5").asDouble(-1e30, 1e30),
            statistics.getField("percentile_99_5").asDouble(-1e30, 1e30),
            statistics.getField("mean").asDouble(-1e30, 1e30),
            statistics.getField("std").asDouble(0, 1e30));
      }
      case "NoNormalization" ->
          new NormalizationPlan.Fixed(-Float.MAX_VALUE, Float.MAX_VALUE, 0, 1);
      case "RescaleTo01Normalization" -> new NormalizationPlan.UnitRange();
      default -> throw scheme.createUnsupportedException();
    };
  }

  /** Returns the spacing that a volume with {@code sourceSpacing} is resampled to. */
  public double[] getTargetSpacing(double[] sourceSpacing) {
    double[] target = sourceSpacing.clone();
    for (int i = 0; i < spacing.size(); i++) {
      target[3 - spacing.size() + i] = spacing.get(i);
    }
    return target;
  }
}
