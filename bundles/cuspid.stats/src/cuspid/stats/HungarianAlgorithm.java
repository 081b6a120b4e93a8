package cuspid.stats;

import java.util.Arrays;

/** The Hungarian algorithm for the minimum-cost linear assignment of rows to columns. */
public final class HungarianAlgorithm {
  /** The column index of an unassigned row. */
  public static final int UNASSIGNED = -1;

  private final double[][] cost;
  private final int size;
  private final double[] rowPotentials;
  private final double[] columnPotentials;
  private final int[] rowByColumn;

  private HungarianAlgorithm(double[][] cost, int size) {
    this.cost = cost;
    this.size = size;
    rowPotentials = new double[size];
    columnPotentials = new double[size + 1];
    rowByColumn = new int[size + 1];
    Arrays.fill(rowByColumn, UNASSIGNED);
  }

  /**
   * Returns the column assigned to each row. The smaller dimension is fully assigned; {@code cost}
   * must be finite.
   */
  public static int[] solveAssignment(double[]... cost) {
    int columnCount = cost.length == 0 ? 0 : cost[0].length;
    HungarianAlgorithm solver = new HungarianAlgorithm(cost, Math.max(cost.length, columnCount));
    for (int row = 0; row < solver.size; row++) {
      solver.augmentFromRow(row);
    }
    int[] columnByRow = new int[cost.length];
    Arrays.fill(columnByRow, UNASSIGNED);
    for (int column = 0; column < columnCount; column++) {
      if (solver.rowByColumn[column] < cost.length) {
        columnByRow[solver.rowByColumn[column]] = column;
      }
    }
    return columnByRow;
  }

  /**
   * Assigns {@code newRow} along the shortest augmenting path, starting from a dummy last column.
   */
  private void augmentFromRow(int newRow) {
    double[] slack = new double[size];
    Arrays.fill(slack, Double.POSITIVE_INFINITY);
    int[] previous = new int[size];
    boolean[] visited = new boolean[size + 1];
    int column = size;
    rowByColumn[column] = newRow;
    while (rowByColumn[column] != UNASSIGNED) {
      visited[column] = true;
      int next = UNASSIGNED;
      for (int candidate = 0; candidate < size; candidate++) {
        if (!visited[candidate]) {
          double reduced = computeReducedCost(rowByColumn[column], candidate);
          if (reduced < slack[candidate]) {
            slack[candidate] = reduced;
            previous[candidate] = column;
          }
          next = next == UNASSIGNED || slack[candidate] < slack[next] ? candidate : next;
        }
      }
      updatePotentials(slack[next], visited, slack);
      column = next;
    }
    while (column != size) {
      rowByColumn[column] = rowByColumn[previous[column]];
      column = previous[column];
    }
  }

  private void updatePotentials(double delta, boolean[] visited, double[] slack) {
    for (int column = 0; column <= size; column++) {
      if (visited[column]) {
        rowPotentials[rowByColumn[column]] += delta;
        columnPotentials[column] -= delta;
      } else {
        slack[column] -= delta;
      }
    }
  }

  /** The cost matrix is zero-padded to a square. */
  private double computeReducedCost(int row, int column) {
    double paddedCost = row < cost.length && column < cost[row].length ? cost[row][column] : 0;
    return paddedCost - rowPotentials[row] - columnPotentials[column];
  }
}
