package cuspid.geometry;

import cuspid.data.Vec3;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Exact farthest pair of a point set, by branch and bound on a k-d tree. Pairs of bounding boxes
 * that cannot exceed the current maximum are pruned.
 */
public final class PointSetDiameter {
  private static final int LEAF_SIZE = 16;

  private final float[] points;
  private final int[] order;
  private double maxSquaredDistance = -1;
  private int firstIndex;
  private int secondIndex;

  /**
   * The points from {@code start} (inclusive) to {@code end} (exclusive) in {@code order}, with
   * their bounding box.
   */
  private final class KdTreeNode {
    private final int start;
    private final int end;
    private final float[] min = {Float.MAX_VALUE, Float.MAX_VALUE, Float.MAX_VALUE};
    private final float[] max = {-Float.MAX_VALUE, -Float.MAX_VALUE, -Float.MAX_VALUE};
    private List<KdTreeNode> children = List.of();

    KdTreeNode(int start, int end) {
      this.start = start;
      this.end = end;
      for (int i = start; i < end; i++) {
        for (int axis = 0; axis < 3; axis++) {
          min[axis] = Math.min(min[axis], points[3 * order[i] + axis]);
          max[axis] = Math.max(max[axis], points[3 * order[i] + axis]);
        }
      }
    }

    int getPointCount() {
      return end - start;
    }

    double computeMaxSquaredDistance(KdTreeNode other) {
      double sum = 0;
      for (int axis = 0; axis < 3; axis++) {
        double span =
            Math.max((double) max[axis] - other.min[axis], (double) other.max[axis] - min[axis]);
        sum += span * span;
      }
      return sum;
    }

    /** Splits lazily, because most nodes of an elongated shape are pruned. */
    List<KdTreeNode> getChildren() {
      if (children.isEmpty()) {
        int splitAxis = 0;
        for (int axis = 1; axis < 3; axis++) {
          splitAxis = max[axis] - min[axis] > max[splitAxis] - min[splitAxis] ? axis : splitAxis;
        }
        double middle = ((double) min[splitAxis] + max[splitAxis]) / 2;
        int split = start;
        for (int i = start; i < end; i++) {
          if (points[3 * order[i] + splitAxis] < middle) {
            int swapped = order[i];
            order[i] = order[split];
            order[split++] = swapped;
          }
        }
        split = split == start ? (start + end) / 2 : split;
        children = List.of(new KdTreeNode(start, split), new KdTreeNode(split, end));
      }
      return children;
    }
  }

  private PointSetDiameter(float[] points) {
    this.points = points;
    order = IntStream.range(0, points.length / 3).toArray();
  }

  /** Returns the two farthest of {@code points}, which holds one or more x, y, z triples. */
  public static List<Vec3> findFarthestPair(float[] points) {
    PointSetDiameter search = new PointSetDiameter(points);
    KdTreeNode root = search.new KdTreeNode(0, search.order.length);
    search.searchNodePair(root, root);
    return List.of(Vec3.at(points, search.firstIndex), Vec3.at(points, search.secondIndex));
  }

  private void searchNodePair(KdTreeNode a, KdTreeNode b) {
    if (a.computeMaxSquaredDistance(b) <= maxSquaredDistance) {
      return;
    }
    if (a.getPointCount() < b.getPointCount()) {
      searchNodePair(b, a);
    } else if (a.getPointCount() > LEAF_SIZE) {
      KdTreeNode left = a.getChildren().getFirst();
      KdTreeNode right = a.getChildren().getLast();
      boolean leftFirst = left.computeMaxSquaredDistance(b) >= right.computeMaxSquaredDistance(b);
      searchNodePair(leftFirst ? left : right, b);
      searchNodePair(leftFirst ? right : left, b);
    } else {
      for (int i = a.start; i < a.end; i++) {
        for (int j = b.start; j < b.end; j++) {
          updateFarthestPair(order[i], order[j]);
        }
      }
    }
  }

  private void updateFarthestPair(int a, int b) {
    Vec3 difference = Vec3.at(points, a).minus(Vec3.at(points, b));
    if (difference.dot(difference) > maxSquaredDistance) {
      maxSquaredDistance = difference.dot(difference);
      firstIndex = a;
      secondIndex = b;
    }
  }
}
