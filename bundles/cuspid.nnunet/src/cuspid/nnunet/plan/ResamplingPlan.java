package cuspid.nnunet.plan;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One of a configuration's resampling functions.
 *
 * @param torch whether it is {@code resample_torch_fornnunet}, which returns float32 for any input
 * @param order the spline order: 0, 1 or 3
 * @param separateOrder the order along an axis that is resampled separately
 * @param forceSeparate null to decide by the anisotropy
 */
public record ResamplingPlan(
    boolean torch,
    int order,
    int separateOrder,
    @Nullable Boolean forceSeparate,
    double anisotropyThreshold) {

  static ResamplingPlan parse(JsonFields configuration, String key, int maxOrder) {
    JsonFields function = configuration.getField(key);
    JsonFields arguments = configuration.getField(key + "_kwargs");
    arguments.requireSupported("is_seg", "false");
    arguments.requireSupported("mode", "linear");
    arguments.requireSupported("aniso_axis_mode", "nearest-exact");
    boolean torch =
        switch (function.asString()) {
          case "resample_data_or_seg_to_shape" -> false;
          case "resample_torch_fornnunet" -> true;
          default -> throw function.createUnsupportedException();
        };
    arguments.requireSupported("order", "0", "1", "3");
    return new ResamplingPlan(
        torch,
        torch ? 1 : arguments.getField("order").asInt(0, maxOrder),
        arguments.findField("order_z").map(field -> field.asInt(0, 1)).orElse(0),
        arguments.findField("force_separate_z").map(JsonFields::asBoolean).orElse(null),
        arguments
            .findField("separate_z_anisotropy_threshold")
            .map(field -> field.asDouble(1, 1000))
            .orElse(3.0));
  }

  /** Returns the low-resolution axis, if it is resampled separately from the other two. */
  public OptionalInt findSeparateAxis(double[] sourceSpacing, double[] targetSpacing) {
    boolean useSource = forceSeparate == null ? isAnisotropic(sourceSpacing) : forceSeparate;
    if (!useSource && (forceSeparate != null || !isAnisotropic(targetSpacing))) {
      return OptionalInt.empty();
    }
    double[] spacing = useSource ? sourceSpacing : targetSpacing;
    double maximum = Arrays.stream(spacing).max().orElseThrow();
    int[] axes = IntStream.range(0, 3).filter(axis -> spacing[axis] == maximum).toArray();
    return axes.length == 1 ? OptionalInt.of(axes[0]) : OptionalInt.empty();
  }

  /** Returns the spline order along each axis. */
  public int[] getOrders(double[] sourceSpacing, double[] targetSpacing) {
    int[] orders = {order, order, order};
    findSeparateAxis(sourceSpacing, targetSpacing).ifPresent(axis -> orders[axis] = separateOrder);
    return orders;
  }

  private boolean isAnisotropic(double[] spacing) {
    var statistics = Arrays.stream(spacing).summaryStatistics();
    return statistics.getMax() / statistics.getMin() > anisotropyThreshold;
  }
}
