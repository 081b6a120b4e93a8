package cuspid.synthesis;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.LabelLayer;
import cuspid.data.LabelMap;
import cuspid.nn.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/**
 * The teeth of a label map, in a frame in which they are upright and agree with their numbers.
 *
 * @param reflection from the label map's world frame to that frame
 * @param tissues those that occur in the label map
 */
public record Dentition(
    List<ToothStatistics> teeth, AxisReflection reflection, Set<Tissue> tissues) {
  /** The tooth id of a tooth without an FDI number. Any other tooth's id is its FDI number. */
  public static final int UNNUMBERED = 50;

  static Dentition measure(LabelMap labels, Set<Integer> uncertainTeeth) {
    List<ToothStatistics> teeth = ToothStatistics.measureTeeth(labels, uncertainTeeth);
    if (teeth.isEmpty()) {
      throw new CuspidException("the label map has no tooth with an FDI number");
    }
    AxisReflection reflection = AxisReflection.estimate(teeth);
    LabelLayer structures = labels.structures();
    return new Dentition(
        teeth.stream().map(tooth -> tooth.reflect(reflection)).toList(),
        reflection,
        structures == null
            ? Set.of(Tissue.TOOTH)
            : structures.countElements().keySet().stream()
                .map(Tissue::classifyLabel)
                .collect(Collectors.toSet()));
  }

  /** Returns a tensor that is indexed by tooth id, with {@code defaultValue} for other ids. */
  public Tensor createTable(ToDoubleFunction<ToothStatistics> value, double defaultValue) {
    float[] table = new float[Fdi.LIMIT];
    Arrays.fill(table, (float) defaultValue);
    teeth.forEach(tooth -> table[tooth.fdi()] = (float) value.applyAsDouble(tooth));
    return Tensor.of(table, table.length);
  }

  /** Draws a usable tooth. Incisors are preferred, and so are upper teeth, which are often cut. */
  ToothStatistics drawTarget(RandomGenerator random) {
    // An exponential race selects each tooth in proportion to its weight.
    return teeth.stream()
        .filter(ToothStatistics::usable)
        .map(tooth -> Map.entry(tooth, random.nextExponential() / computeWeight(tooth)))
        .min(Map.Entry.comparingByValue())
        .orElseThrow()
        .getKey();
  }

  private static double computeWeight(ToothStatistics tooth) {
    return (tooth.truncated() ? 0.1 : tooth.isUpper() ? 2.5 : 1)
        * (Fdi.type(tooth.fdi()) <= 2 ? 1.5 : 1);
  }

  /** Returns the median vertical distance between antagonists, or 0 if there are none. */
  double computeBiteGap() {
    return computeMedian(
        teeth.stream()
            .filter(tooth -> tooth.isUpper() && tooth.usable())
            .flatMapToDouble(upper ->
                teeth.stream()
                    .filter(lower -> !lower.isUpper() && lower.usable())
                    .filter(lower -> lower.getRankFromRight() == upper.getRankFromRight())
                    .mapToDouble(lower -> upper.minZ() - lower.maxZ())));
  }

  /** Returns the z that separates the jaws. */
  double computeOcclusalZ() {
    boolean hasLower = teeth.stream().anyMatch(tooth -> !tooth.isUpper());
    return computeBiteGap() / 2
        + computeMedian(
            teeth.stream()
                .filter(tooth -> tooth.isUpper() != hasLower)
                .mapToDouble(ToothStatistics::getOcclusalZ));
  }

  private static double computeMedian(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted.length == 0 ? 0 : sorted[sorted.length / 2];
  }
}
