package cuspid.geometry;

import cuspid.data.Mesh;
import cuspid.data.Vec3;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Bounding volume hierarchy for exact closest-point queries on a triangle mesh. Queries are
 * thread-safe.
 */
public final class TriangleBvh {
  /** The face index returned when no surface is within the search radius. */
  public static final int NONE = -1;

  private static final int LEAF_SIZE = 6;

  /**
   * From this depth on, splits halve the triangle count, so that the depth stays below {@link
   * #MAX_DEPTH}.
   */
  private static final int BALANCED_SPLIT_DEPTH = 32;

  private static final int MAX_DEPTH = 64;

  private final int[] faces;
  private final float[] corners;
  private final float[] nodeBounds;

  /**
   * Two entries per node: the first triangle and the triangle count of a leaf, or the first of two
   * children and 0.
   */
  private int[] nodeLinks;

  private int nodeCount = 1;

  /** A closest point; {@code face} is an index into the whole mesh. */
  public record SurfaceHit(int face, double distance, Vec3 point) {}

  /** The closest face and distance for each query point, or {@link #NONE} and infinity. */
  public record NearestFaces(int[] faces, float[] distances) {}

  public static TriangleBvh of(Mesh mesh) {
    return new TriangleBvh(mesh, IntStream.range(0, mesh.faceCount()).toArray());
  }

  /** Builds a hierarchy over a subset of faces; results use the original face indices. */
  public static TriangleBvh of(Mesh mesh, int[] faces) {
    return new TriangleBvh(mesh, faces.clone());
  }

  private TriangleBvh(Mesh mesh, int[] faces) {
    this.faces = faces;
    float[] vertices = mesh.vertices();
    float[] centres = new float[3 * faces.length];
    for (int i = 0; i < faces.length; i++) {
      for (int corner = 0; corner < 3; corner++) {
        int vertex = 3 * mesh.faces()[3 * faces[i] + corner];
        for (int axis = 0; axis < 3; axis++) {
          centres[3 * i + axis] += vertices[vertex + axis] / 3;
        }
      }
    }
    nodeLinks = new int[faces.length + 6];
    buildSubtree(0, 0, faces.length, centres, 0);
    corners = new float[9 * faces.length];
    for (int i = 0; i < 3 * faces.length; i++) {
      System.arraycopy(vertices, 3 * mesh.faces()[3 * faces[i / 3] + i % 3], corners, 3 * i, 3);
    }
    nodeBounds = new float[6 * nodeCount];
    for (int node = faces.length == 0 ? -1 : nodeCount - 1; node >= 0; node--) {
      if (nodeLinks[2 * node + 1] > 0) {
        computeBounds(
            corners, 3 * nodeLinks[2 * node], 3 * nodeLinks[2 * node + 1], nodeBounds, 6 * node);
      } else {
        computeBounds(nodeBounds, 2 * nodeLinks[2 * node], 4, nodeBounds, 6 * node);
      }
    }
  }

  /** Returns the closest point; empty only if the hierarchy has no faces. */
  public Optional<SurfaceHit> findClosestPoint(Vec3 point) {
    return findClosestPoint(point, Double.POSITIVE_INFINITY);
  }

  /** Returns the closest point if its distance is at most {@code radius}. */
  public Optional<SurfaceHit> findClosestPoint(Vec3 point, double radius) {
    BvhTraversal traversal = new BvhTraversal();
    if (!traversal.findClosestTriangle(point.x(), point.y(), point.z(), radius)) {
      return Optional.empty();
    }
    traversal.triangle.computeSquaredDistance(
        corners, 9 * traversal.closestTriangle, point.x(), point.y(), point.z());
    Vec3 closest = point.plus(traversal.triangle.getOffset());
    return Optional.of(
        new SurfaceHit(
            faces[traversal.closestTriangle], Math.sqrt(traversal.minSquaredDistance), closest));
  }

  /**
   * Batch query for x, y, z triples. It is fastest when consecutive points are spatially coherent.
   */
  public NearestFaces findNearestFaces(float[] points) {
    return findNearestFaces(points, Double.POSITIVE_INFINITY);
  }

  /** Same as {@link #findNearestFaces(float[])}, limited to {@code radius}. */
  public NearestFaces findNearestFaces(float[] points, double radius) {
    int[] faceIndices = new int[points.length / 3];
    float[] distances = new float[faceIndices.length];
    BvhTraversal traversal = new BvhTraversal();
    for (int i = 0; i < faceIndices.length; i++) {
      boolean withinRadius =
          traversal.findClosestTriangle(
              points[3 * i], points[3 * i + 1], points[3 * i + 2], radius);
      faceIndices[i] = withinRadius ? faces[traversal.closestTriangle] : NONE;
      distances[i] =
          withinRadius ? (float) Math.sqrt(traversal.minSquaredDistance) : Float.POSITIVE_INFINITY;
    }
    return new NearestFaces(faceIndices, distances);
  }

  private void buildSubtree(int node, int from, int to, float[] centres, int depth) {
    if (to - from <= LEAF_SIZE) {
      nodeLinks[2 * node] = from;
      nodeLinks[2 * node + 1] = to - from;
      return;
    }
    int middle = depth < BALANCED_SPLIT_DEPTH ? partitionTriangles(from, to, centres) : from;
    if (middle == from || middle == to) {
      middle = (from + to) >>> 1;
    }
    int child = nodeCount;
    nodeCount += 2;
    if (2 * nodeCount > nodeLinks.length) {
      nodeLinks = Arrays.copyOf(nodeLinks, 4 * nodeCount);
    }
    nodeLinks[2 * node] = child;
    buildSubtree(child, from, middle, centres, depth + 1);
    buildSubtree(child + 1, middle, to, centres, depth + 1);
  }

  /**
   * Partitions triangles at the midpoint of their longest axis, and returns the start index of the
   * second partition.
   */
  private int partitionTriangles(int from, int to, float[] centres) {
    float[] box = new float[6];
    computeBounds(centres, from, to - from, box, 0);
    int axis = box[3] - box[0] >= box[4] - box[1] ? 0 : 1;
    axis = box[3 + axis] - box[axis] >= box[5] - box[2] ? axis : 2;
    float splitPosition = (box[axis] + box[3 + axis]) / 2;
    int middle = from;
    for (int i = from; i < to; i++) {
      if (centres[3 * i + axis] < splitPosition) {
        int face = faces[i];
        faces[i] = faces[middle];
        faces[middle] = face;
        for (int k = 0; k < 3; k++) {
          float value = centres[3 * i + k];
          centres[3 * i + k] = centres[3 * middle + k];
          centres[3 * middle + k] = value;
        }
        middle++;
      }
    }
    return middle;
  }

  private static void computeBounds(float[] points, int first, int count, float[] box, int offset) {
    for (int axis = 0; axis < 3; axis++) {
      float min = Float.POSITIVE_INFINITY;
      float max = Float.NEGATIVE_INFINITY;
      for (int i = 3 * first + axis; i < 3 * (first + count); i += 3) {
        min = points[i] < min ? points[i] : min;
        max = points[i] > max ? points[i] : max;
      }
      box[offset + axis] = min;
      box[offset + 3 + axis] = max;
    }
  }

  /** Traversal state of one thread. Distances are squared. */
  private final class BvhTraversal {
    private final PointTriangleDistance triangle = new PointTriangleDistance();
    private final int[] stack = new int[MAX_DEPTH];
    private final double[] stackDistances = new double[MAX_DEPTH];
    private int closestTriangle = NONE;
    private double minSquaredDistance;

    boolean findClosestTriangle(double x, double y, double z, double radius) {
      minSquaredDistance = Math.nextUp(radius * radius);
      int previous = closestTriangle;
      closestTriangle = NONE;
      if (previous != NONE) {
        // The previous result is usually close, which prunes most of the tree.
        testTriangle(previous, x, y, z);
      }
      int stackSize = faces.length == 0 ? 0 : pushNode(0, 0, computeSquaredBoxDistance(0, x, y, z));
      while (stackSize > 0) {
        stackSize--;
        if (stackDistances[stackSize] >= minSquaredDistance) {
          continue;
        }
        int first = nodeLinks[2 * stack[stackSize]];
        int count = nodeLinks[2 * stack[stackSize] + 1];
        for (int i = first; i < first + count; i++) {
          testTriangle(i, x, y, z);
        }
        if (count == 0) {
          double left = computeSquaredBoxDistance(first, x, y, z);
          double right = computeSquaredBoxDistance(first + 1, x, y, z);
          stackSize =
              left < right
                  ? pushNode(pushNode(stackSize, first + 1, right), first, left)
                  : pushNode(pushNode(stackSize, first, left), first + 1, right);
        }
      }
      return closestTriangle != NONE;
    }

    private int pushNode(int stackSize, int node, double squaredDistance) {
      stack[stackSize] = node;
      stackDistances[stackSize] = squaredDistance;
      return squaredDistance < minSquaredDistance ? stackSize + 1 : stackSize;
    }

    private void testTriangle(int index, double x, double y, double z) {
      double distance = triangle.computeSquaredDistance(corners, 9 * index, x, y, z);
      if (distance < minSquaredDistance) {
        minSquaredDistance = distance;
        closestTriangle = index;
      }
    }

    private double computeSquaredBoxDistance(int node, double x, double y, double z) {
      return computeSquaredAxisDistance(6 * node, x)
          + computeSquaredAxisDistance(6 * node + 1, y)
          + computeSquaredAxisDistance(6 * node + 2, z);
    }

    private double computeSquaredAxisDistance(int offset, double value) {
      double below = nodeBounds[offset] - value;
      double above = value - nodeBounds[offset + 3];
      // Branch-free 2 * max(0, x): at most one of the two terms is positive.
      double doubledDistance = (below + Math.abs(below)) + (above + Math.abs(above));
      return doubledDistance * doubledDistance / 4;
    }
  }
}
