package cuspid.geometry;

import cuspid.data.LabelMap;
import cuspid.data.VoxelGrid;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;

/** An axis-aligned bounding box of voxel indices; both bounds are inclusive. */
public record VoxelBox(int minI, int minJ, int minK, int maxI, int maxJ, int maxK) {
  /** Returns the bounding box of each positive label in {@code labelMap}. */
  public static SortedMap<Integer, VoxelBox> ofLabels(LabelMap labelMap) {
    VoxelGrid grid = labelMap.grid();
    byte[] labels = labelMap.labels();
    byte[] emptyRow = new byte[grid.sizeI()];
    SortedMap<Integer, VoxelBox> boxes = new TreeMap<>();
    for (int row = 0; row < grid.sizeJ() * grid.sizeK(); row++) {
      int start = row * emptyRow.length;
      int j = row % grid.sizeJ();
      int k = row / grid.sizeJ();
      int i = Arrays.mismatch(labels, start, start + emptyRow.length, emptyRow, 0, emptyRow.length);
      while (i >= 0 && i < emptyRow.length) {
        int runStart = i;
        byte label = labels[start + runStart];
        while (i < emptyRow.length && labels[start + i] == label) {
          i++;
        }
        if (label > 0) {
          boxes.merge((int) label, new VoxelBox(runStart, j, k, i - 1, j, k), VoxelBox::union);
        }
      }
    }
    return boxes;
  }

  /** Returns the bounding box of this box and {@code other}. */
  public VoxelBox union(VoxelBox other) {
    return new VoxelBox(
        Math.min(minI, other.minI),
        Math.min(minJ, other.minJ),
        Math.min(minK, other.minK),
        Math.max(maxI, other.maxI),
        Math.max(maxJ, other.maxJ),
        Math.max(maxK, other.maxK));
  }

  public VoxelBox expand(int margin) {
    return new VoxelBox(
        minI - margin, minJ - margin, minK - margin, maxI + margin, maxJ + margin, maxK + margin);
  }

  /** Returns the intersection with {@code grid}. */
  public VoxelBox clipTo(VoxelGrid grid) {
    return new VoxelBox(
        Math.max(minI, 0),
        Math.max(minJ, 0),
        Math.max(minK, 0),
        Math.min(maxI, grid.sizeI() - 1),
        Math.min(maxJ, grid.sizeJ() - 1),
        Math.min(maxK, grid.sizeK() - 1));
  }

  /** Returns whether the box contains a boundary voxel of {@code grid}. */
  public boolean touchesBoundary(VoxelGrid grid) {
    return !expand(1).clipTo(grid).equals(expand(1));
  }

  /** Returns the region of {@code grid} that this box covers, as a grid. */
  public VoxelGrid toSubgrid(VoxelGrid grid) {
    return new VoxelGrid(
        maxI - minI + 1,
        maxJ - minJ + 1,
        maxK - minK + 1,
        grid.toWorld(minI, minJ, minK),
        grid.stepI(),
        grid.stepJ(),
        grid.stepK());
  }
}
