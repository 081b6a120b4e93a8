package cuspid.geometry;

import cuspid.data.LabelMap;
import cuspid.data.Mesh;
import cuspid.data.VoxelGrid;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Binary mask of one label, on a cropped grid whose boundary voxels are all background. */
public record VoxelMask(VoxelGrid grid, VoxelBox box, boolean[] foreground) {
  /** Padding in voxels, wide enough for the smoothing in {@link #extractSurface}. */
  private static final int MARGIN = 3;

  /** In voxels. A smaller value leaves staircase artefacts; a larger one blunts the apex. */
  private static final double BLUR_SIGMA = 1.05;

  /**
   * Keeps each voxel centre on its own side of the surface, as a fraction of the field's step
   * height.
   */
  private static final float MIN_FIELD_MAGNITUDE = 0.02f;

  /** Returns the mask of {@code label} within {@code region}. */
  public static VoxelMask of(LabelMap labelMap, int label, VoxelBox region) {
    VoxelBox box = region.expand(MARGIN);
    VoxelGrid grid = box.toSubgrid(labelMap.grid());
    boolean[] foreground = new boolean[grid.getVoxelCount()];
    for (int k = region.minK(); k <= region.maxK(); k++) {
      for (int j = region.minJ(); j <= region.maxJ(); j++) {
        int sourceOffset = labelMap.grid().toIndex(0, j, k);
        int targetOffset = grid.toIndex(-box.minI(), j - box.minJ(), k - box.minK());
        for (int i = region.minI(); i <= region.maxI(); i++) {
          foreground[targetOffset + i] = labelMap.labels()[sourceOffset + i] == label;
        }
      }
    }
    return new VoxelMask(grid, box, foreground);
  }

  public int countVoxels() {
    int count = 0;
    for (boolean voxel : foreground) {
      count += voxel ? 1 : 0;
    }
    return count;
  }

  /** Returns the largest 26-connected component. */
  public VoxelMask keepLargestComponent() {
    int[] neighbourOffsets =
        IntStream.range(0, 27)
            .map(n -> grid.toIndex(n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1))
            .toArray();
    boolean[] unvisited = foreground.clone();
    int[] queue = new int[countVoxels()];
    int[] largest = {};
    for (int start = 0; start < foreground.length; start++) {
      int size = unvisited[start] ? floodFill(unvisited, start, neighbourOffsets, queue) : 0;
      largest = size > largest.length ? Arrays.copyOf(queue, size) : largest;
    }
    for (int voxel : largest) {
      unvisited[voxel] = true;
    }
    return new VoxelMask(grid, box, unvisited);
  }

  /** Fills enclosed cavities, such as an unlabelled pulp. */
  public VoxelMask fillHoles() {
    boolean[] unvisited = new boolean[foreground.length];
    for (int i = 0; i < foreground.length; i++) {
      unvisited[i] = !foreground[i];
    }
    int sliceSize = grid.sizeI() * grid.sizeJ();
    int[] neighbourOffsets = {-1, 1, -grid.sizeI(), grid.sizeI(), -sliceSize, sliceSize};
    floodFill(unvisited, 0, neighbourOffsets, new int[foreground.length]);
    for (int i = 0; i < foreground.length; i++) {
      unvisited[i] |= foreground[i];
    }
    return new VoxelMask(grid, box, unvisited);
  }

  /**
   * A neighbour offset may wrap around the grid boundary, which only connects background voxels of
   * the margin.
   */
  private static int floodFill(
      boolean[] unvisited, int start, int[] neighbourOffsets, int[] queue) {
    int size = 0;
    queue[size++] = start;
    unvisited[start] = false;
    for (int head = 0; head < size; head++) {
      for (int neighbourOffset : neighbourOffsets) {
        int voxel = queue[head] + neighbourOffset;
        if (voxel >= 0 && voxel < unvisited.length && unvisited[voxel]) {
          unvisited[voxel] = false;
          queue[size++] = voxel;
        }
      }
    }
    return size;
  }

  /** Returns a label map on {@link #grid} with {@code label} in the foreground voxels. */
  public LabelMap toLabelMap(int label) {
    byte[] labels = new byte[foreground.length];
    for (int i = 0; i < foreground.length; i++) {
      labels[i] = (byte) (foreground[i] ? label : 0);
    }
    return new LabelMap(grid, labels);
  }

  /** Returns the bounding box of the foreground, in the indices of the source label map. */
  public VoxelBox computeBounds() {
    VoxelBox localBounds = VoxelBox.ofLabels(toLabelMap(1)).firstEntry().getValue();
    return new VoxelBox(
        box.minI() + localBounds.minI(),
        box.minJ() + localBounds.minJ(),
        box.minK() + localBounds.minK(),
        box.minI() + localBounds.maxI(),
        box.minJ() + localBounds.maxJ(),
        box.minK() + localBounds.maxK());
  }

  /**
   * Extracts a smooth surface between foreground and background. Blurring alone would shrink a
   * pointed apex more than a blunt one, so the residual is blurred and added back (twicing).
   */
  public Mesh extractSurface() {
    float[] binary = new float[foreground.length];
    for (int i = 0; i < foreground.length; i++) {
      binary[i] = foreground[i] ? 1 : 0;
    }
    float[] blurredOnce = applyBlur(binary);
    float[] blurredTwice = applyBlur(blurredOnce);
    return SurfaceNets.extractIsosurface(
        grid,
        (k, slice) -> {
          for (int i = 0, index = k * slice.length; i < slice.length; i++, index++) {
            float fieldValue = 0.5f - 2 * blurredOnce[index] + blurredTwice[index];
            slice[i] =
                foreground[index]
                    ? Math.min(fieldValue, -MIN_FIELD_MAGNITUDE)
                    : Math.max(fieldValue, MIN_FIELD_MAGNITUDE);
          }
        });
  }

  private float[] applyBlur(float[] values) {
    float[] blurred = values.clone();
    for (int pass = 0; pass < 2; pass++) {
      BlurFilters.applyThreeTapGaussian(
          blurred, grid.sizeI(), grid.sizeJ(), grid.sizeK(), BLUR_SIGMA / Math.sqrt(2));
    }
    return blurred;
  }
}
