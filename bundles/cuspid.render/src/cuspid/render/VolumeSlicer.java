package cuspid.render;

import cuspid.data.Fdi;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Renders slices of a volume along the three grid planes closest to the anatomical planes. */
public final class VolumeSlicer {
  private static final double OVERLAY_OPACITY = 0.45;

  private final float @Nullable [] values;
  private final byte @Nullable [] labels;
  private final int[] sizes = new int[3];
  private final int[] strides = new int[3];
  private final double[] spacings = new double[3];
  private final int originIndex;

  /**
   * In radiological convention: the patient's right, or in the sagittal plane anterior, is on the
   * left.
   */
  public enum AnatomicalPlane {
    AXIAL(0, 1, "R", "A"),
    CORONAL(0, 2, "R", "S"),
    SAGITTAL(1, 2, "A", "S");

    private final int horizontalAxis;
    private final int verticalAxis;
    private final String leftLabel;
    private final String topLabel;

    AnatomicalPlane(int horizontalAxis, int verticalAxis, String leftLabel, String topLabel) {
      this.horizontalAxis = horizontalAxis;
      this.verticalAxis = verticalAxis;
      this.leftLabel = leftLabel;
      this.topLabel = topLabel;
    }

    /** Returns the orientation label of the left image edge. */
    public String getLeftLabel() {
      return leftLabel;
    }

    public String getTopLabel() {
      return topLabel;
    }

    /** Returns the component of a position that varies horizontally in the image. */
    public int getHorizontalAxis() {
      return horizontalAxis;
    }

    public int getVerticalAxis() {
      return verticalAxis;
    }

    public int getNormalAxis() {
      return 3 - horizontalAxis - verticalAxis;
    }
  }

  /**
   * Takes intensities, labels or both, on one grid. A <em>position</em> is a voxel index along the
   * patient's left, posterior and inferior axes.
   */
  public VolumeSlicer(VoxelGrid grid, float @Nullable [] values, byte @Nullable [] labels) {
    this.values = values;
    this.labels = labels;
    Vec3[] steps = {grid.stepI(), grid.stepJ(), grid.stepK()};
    int[] counts = {grid.sizeI(), grid.sizeJ(), grid.sizeK()};
    int[] gridStrides = {1, grid.sizeI(), grid.sizeI() * grid.sizeJ()};
    List<Integer> unassignedAxes = new ArrayList<>(List.of(0, 1, 2));
    int cornerIndex = 0;
    for (int axis = 0; axis < 3; axis++) {
      Vec3 world = List.of(Vec3.X, Vec3.Y, Vec3.Z).get(axis);
      Integer index =
          Collections.max(
              unassignedAxes,
              Comparator.comparingDouble(i -> Math.abs(steps[i].unit().dot(world))));
      unassignedAxes.remove(index);
      boolean reversed = steps[index].dot(world) > 0;
      sizes[axis] = counts[index];
      spacings[axis] = steps[index].length();
      strides[axis] = reversed ? -gridStrides[index] : gridStrides[index];
      cornerIndex += reversed ? (counts[index] - 1) * gridStrides[index] : 0;
    }
    originIndex = cornerIndex;
  }

  public int getSize(int axis) {
    return sizes[axis];
  }

  /** Returns the extent along {@code axis}, in millimetres. */
  public double getExtent(int axis) {
    return sizes[axis] * spacings[axis];
  }

  /** Describes the tooth label and the intensity at {@code position}. */
  public String describeVoxel(int[] position) {
    int voxel =
        originIndex
            + position[0] * strides[0]
            + position[1] * strides[1]
            + position[2] * strides[2];
    String tooth =
        labels == null || !Fdi.isTooth(labels[voxel]) ? "" : "Tooth " + labels[voxel] + ". ";
    return tooth + (values == null ? "" : "Intensity " + values[voxel]);
  }

  /** Returns the 0.1th and 99.9th percentiles of the intensities. */
  public double[] computeIntensityWindow() {
    float[] intensities = values;
    if (intensities == null) {
      return new double[] {0, 1};
    }
    int step = intensities.length / 100_000 | 1;
    double[] sortedSamples =
        IntStream.range(0, intensities.length / step)
            .mapToDouble(i -> intensities[i * step])
            .sorted()
            .toArray();
    return new double[] {
      sortedSamples[sortedSamples.length / 1000],
      sortedSamples[sortedSamples.length - 1 - sortedSamples.length / 1000]
    };
  }

  /** Renders the central axial slice. */
  RgbImage renderMiddleSlice() {
    double[] window = computeIntensityWindow();
    return renderSlice(
        AnatomicalPlane.AXIAL, new int[] {0, 0, sizes[2] / 2}, window[0], window[1], true);
  }

  /**
   * Renders the slice through {@code position} at one pixel per voxel, from black at {@code
   * windowMin} to white at {@code windowMax}.
   */
  public RgbImage renderSlice(
      AnatomicalPlane plane, int[] position, double windowMin, double windowMax, boolean overlay) {
    var image = new RgbImage(sizes[plane.horizontalAxis], sizes[plane.verticalAxis], 0);
    var greyMap = new ColourMap(windowMin, windowMax, List.of(0x000000, 0xffffff));
    int start = originIndex + position[plane.getNormalAxis()] * strides[plane.getNormalAxis()];
    for (int y = 0; y < image.getHeight(); y++) {
      for (int x = 0; x < image.getWidth(); x++) {
        int voxel = start + x * strides[plane.horizontalAxis] + y * strides[plane.verticalAxis];
        int rgb = values == null ? 0 : greyMap.mapValue(values[voxel]);
        if (overlay && labels != null && Fdi.isTooth(labels[voxel])) {
          rgb =
              ColourPalette.interpolateColour(
                  rgb,
                  ColourPalette.getToothColour(labels[voxel]),
                  values == null ? 1 : OVERLAY_OPACITY);
        }
        image.getPixels()[y * image.getWidth() + x] = rgb;
      }
    }
    return image;
  }
}
