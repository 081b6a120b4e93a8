package cuspid.simulate.crowns;

import cuspid.data.Vec3;

/**
 * A square grid of the directions from a crown's centre, in Lambert's equal-area projection. The
 * occlusal pole is at the centre and the apical pole is the rim, so no seam crosses the crown.
 */
final class DirectionGrid {
  static final int SIZE = 64;
  static final int CELL_COUNT = SIZE * SIZE;

  /** The grid's centre coordinate, and the radius of its rim. */
  static final double CENTRE = (SIZE - 1) / 2.0;

  private static final Vec3[] CELL_DIRECTIONS = new Vec3[CELL_COUNT];

  static {
    for (int cell = 0; cell < CELL_COUNT; cell++) {
      int row = cell / SIZE;
      double u = cell % SIZE / CENTRE - 1;
      double v = row / CENTRE - 1;
      double squared = Math.min(1, u * u + v * v);
      double radialScale = 2 * Math.sqrt(1 - squared);
      CELL_DIRECTIONS[cell] = new Vec3(u * radialScale, v * radialScale, 1 - 2 * squared);
    }
  }

  private DirectionGrid() {}

  /** A cell's unit vector; beyond the rim, the apical pole. */
  static Vec3 getDirection(int cell) {
    return CELL_DIRECTIONS[cell];
  }

  /** The factor that converts a vector's x and y to grid offsets from the centre. */
  static double computeProjectionScale(double length, double z) {
    return (CENTRE - 1e-3) / Math.sqrt(2 * length * (length + z) + 1e-9);
  }

  /** Bilinear interpolation at a column and a row. */
  static double sampleBilinear(float[] map, double u, double v) {
    int column = (int) u;
    int row = (int) v;
    int index = row * SIZE + column;
    double s = u - column;
    double firstRow = map[index] + s * (map[index + 1] - map[index]);
    double secondRow = map[index + SIZE] + s * (map[index + SIZE + 1] - map[index + SIZE]);
    return firstRow + (v - row) * (secondRow - firstRow);
  }

  /** The mean of a cell's four neighbours. */
  static float averageNeighbours(float[] map, int cell) {
    int column = cell % SIZE;
    return (map[column == 0 ? cell : cell - 1]
            + map[column == SIZE - 1 ? cell : cell + 1]
            + map[cell < SIZE ? cell : cell - SIZE]
            + map[cell >= CELL_COUNT - SIZE ? cell : cell + SIZE])
        / 4;
  }

  static float[] applyBlur(float[] map, int passes) {
    float[] current = map;
    for (int pass = 0; pass < passes; pass++) {
      float[] next = new float[CELL_COUNT];
      for (int cell = 0; cell < CELL_COUNT; cell++) {
        next[cell] = 0.2f * current[cell] + 0.8f * averageNeighbours(current, cell);
      }
      current = next;
    }
    return current;
  }

  /** Fills {@code cells} by solving Laplace's equation with successive over-relaxation. */
  static void inpaintHarmonically(float[] map, int[] cells, int sweeps) {
    for (int sweep = 0; sweep < sweeps; sweep++) {
      for (int cell : cells) {
        map[cell] += 1.6f * (averageNeighbours(map, cell) - map[cell]);
      }
    }
  }
}
