package cuspid.cbct;

import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A linear map from a scanner's grey values, which need not be Hounsfield units, to a network's
 * input.
 *
 * @param softTissue the grey value that maps to 0
 * @param hardTissue the grey value that maps to 1
 */
public record IntensityScale(double softTissue, double hardTissue) {
  public static final float MINIMUM = -1.5f;
  public static final float MAXIMUM = 4;

  /** The input value outside the field of view. */
  public static final float PADDING = -0.8f;

  private static final double HARD_TISSUE_QUANTILE = 0.985;
  private static final double SOFT_TISSUE_MARGIN_MM = 5;

  /**
   * The detector's scale: from the median of the central half of {@code region} to its 98.5th
   * percentile. NaN voxels are ignored.
   */
  public static IntensityScale forDetector(Volume region) {
    VoxelGrid grid = region.grid();
    DoubleStream centralValues =
        IntStream.range(0, grid.getVoxelCount())
            .filter(index ->
                isCentral(index % grid.sizeI(), grid.sizeI())
                    && isCentral(index / grid.sizeI() % grid.sizeJ(), grid.sizeJ())
                    && isCentral(index / grid.sizeI() / grid.sizeJ(), grid.sizeK()))
            .mapToDouble(index -> region.values()[index]);
    return new IntensityScale(
        computeQuantile(centralValues, 0.5),
        computeQuantile(streamValues(region), HARD_TISSUE_QUANTILE));
  }

  /**
   * The fine segmenter's scale: from the median around the dentition to the median of the teeth,
   * which is dentine. {@code detections} must not be empty.
   */
  public static IntensityScale forRefiner(FieldOfView scan, DetectedTeeth detections) {
    VoxelGrid reference = detections.teeth().getFirst().mask().grid();
    VoxelGrid surroundings =
        Grids.findDentitionBox(reference, detections)
            .expand((int) Math.round(SOFT_TISSUE_MARGIN_MM / reference.stepI().length()))
            .toSubgrid(reference);
    return new IntensityScale(
        computeQuantile(streamValues(scan.resample(surroundings)), 0.5),
        computeQuantile(
            detections.teeth().stream().flatMapToDouble(tooth -> streamToothValues(scan, tooth)),
            0.5));
  }

  private static DoubleStream streamToothValues(FieldOfView scan, DetectedTooth tooth) {
    float[] values = scan.resample(tooth.mask().grid()).values();
    return IntStream.range(0, values.length)
        .filter(index -> tooth.mask().labels()[index] != 0)
        .mapToDouble(index -> values[index]);
  }

  private static boolean isCentral(int index, int size) {
    return index >= size / 4 && index < size - size / 4;
  }

  private static DoubleStream streamValues(Volume volume) {
    return IntStream.range(0, volume.values().length).mapToDouble(index -> volume.values()[index]);
  }

  /** Ignores NaN, and returns NaN if there is no other value. */
  static double computeQuantile(DoubleStream values, double fraction) {
    double[] sorted = values.filter(Double::isFinite).toArray();
    Arrays.sort(sorted);
    return sorted.length == 0 ? Double.NaN : sorted[(int) (fraction * (sorted.length - 1))];
  }

  public boolean hasContrast() {
    return hardTissue > softTissue;
  }

  /** Returns a scale whose unclamped results are {@code gain} times this one's. */
  public IntensityScale withGain(double gain) {
    return new IntensityScale(softTissue, softTissue + (hardTissue - softTissue) / gain);
  }

  /** Maps grey values to input values, and NaN to {@link #PADDING}. */
  public Volume normalize(Volume greyValues) {
    float[] values = new float[greyValues.values().length];
    double gain = 1 / (hardTissue - softTissue);
    for (int index = 0; index < values.length; index++) {
      float value = (float) ((greyValues.values()[index] - softTissue) * gain);
      values[index] = Float.isNaN(value) ? PADDING : Math.clamp(value, MINIMUM, MAXIMUM);
    }
    return new Volume(greyValues.grid(), values);
  }
}
