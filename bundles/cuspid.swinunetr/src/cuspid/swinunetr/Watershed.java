package cuspid.swinunetr;

import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Watershed on the distance transform, which separates teeth at their narrow contacts. */
final class Watershed {
  /**
   * In millimetres: a basin stays separate if its maximum is this far above its saddle to a deeper
   * basin.
   */
  private static final double MIN_BASIN_DEPTH = 0.5;

  private final VoxelGrid grid;
  private final float[] distances;

  /** Union-find parents, whose roots are the basins' distance maxima; -1 for background. */
  private final int[] parents;

  Watershed(VoxelGrid grid, float[] probability) {
    this.grid = grid;
    distances = new float[probability.length];
    int[] foreground =
        IntStream.range(0, probability.length).filter(index -> probability[index] > 0.5).toArray();
    float[] stepLengths = new float[27];
    for (int n = 0; n < stepLengths.length; n++) {
      int axisCount = Math.abs(n % 3 - 1) + Math.abs(n / 3 % 3 - 1) + Math.abs(n / 9 - 1);
      stepLengths[n] = (float) (Math.sqrt(axisCount) * VolumeResampler.computeMeanSpacing(grid));
    }
    Arrays.stream(foreground).forEach(index -> distances[index] = Float.MAX_VALUE);
    // Chamfer distance transform: one forward and one backward pass.
    for (int i = 0; i < 2 * foreground.length; i++) {
      int index = foreground[Math.min(i, 2 * foreground.length - 1 - i)];
      int[] neighbourhood = getNeighbourhood(index);
      for (int n = 0; n < neighbourhood.length; n++) {
        distances[index] = Math.min(distances[index], distances[neighbourhood[n]] + stepLengths[n]);
      }
    }
    parents = new int[probability.length];
    Arrays.fill(parents, -1);
    // The bit patterns of positive floats sort in numeric order.
    Arrays.stream(foreground)
        .mapToLong(index -> -((long) Float.floatToIntBits(distances[index]) << 32 | index))
        .sorted()
        .forEach(key -> floodVoxel((int) -key));
  }

  private void floodVoxel(int index) {
    int deepest = -1;
    int[] neighbourhood = getNeighbourhood(index);
    for (int neighbour : neighbourhood) {
      if (parents[neighbour] >= 0 && (deepest < 0 || distances[neighbour] > distances[deepest])) {
        deepest = neighbour;
      }
    }
    parents[index] = deepest < 0 ? index : findRoot(deepest);
    for (int neighbour : neighbourhood) {
      int ownRoot = findRoot(index);
      int otherRoot = parents[neighbour] < 0 ? ownRoot : findRoot(neighbour);
      int shallowerRoot = distances[ownRoot] < distances[otherRoot] ? ownRoot : otherRoot;
      if (distances[shallowerRoot] - distances[index] < MIN_BASIN_DEPTH) {
        parents[shallowerRoot] = ownRoot + otherRoot - shallowerRoot;
      }
    }
  }

  private int findRoot(int voxel) {
    int root = voxel;
    while (parents[root] != root) {
      parents[root] = parents[parents[root]];
      root = parents[root];
    }
    return root;
  }

  /** Returns the voxel indices of each basin. */
  List<int[]> getBasins() {
    Collection<List<Integer>> basins =
        IntStream.range(0, parents.length)
            .filter(index -> parents[index] >= 0)
            .boxed()
            .collect(Collectors.groupingBy(this::findRoot))
            .values();
    return basins.stream().map(basin -> basin.stream().mapToInt(index -> index).toArray()).toList();
  }

  /** Returns the distance in millimetres from a voxel to the nearest background voxel. */
  float getDistance(int index) {
    return distances[index];
  }

  /** Returns the 3x3x3 neighbourhood of a voxel, including itself, clamped to the grid. */
  int[] getNeighbourhood(int index) {
    int row = index / grid.sizeI();
    int[] neighbourhood = new int[27];
    for (int n = 0; n < neighbourhood.length; n++) {
      neighbourhood[n] =
          grid.toIndex(
              Math.clamp(index % grid.sizeI() + n % 3 - 1, 0, grid.sizeI() - 1),
              Math.clamp(row % grid.sizeJ() + n / 3 % 3 - 1, 0, grid.sizeJ() - 1),
              Math.clamp(row / grid.sizeJ() + n / 9 - 1, 0, grid.sizeK() - 1));
    }
    return neighbourhood;
  }
}
