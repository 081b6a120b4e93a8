package cuspid.geometry;

import cuspid.data.Mesh;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;

/** Submesh extraction, concatenation, mirroring, vertex clustering and smoothing. */
public final class MeshOperations {
  private MeshOperations() {}

  /**
   * Returns the faces in {@code faceIndices}, in that order, with only the vertices that they
   * reference.
   */
  public static Mesh extractSubmesh(Mesh mesh, int[] faceIndices) {
    int[] vertexMapping = new int[mesh.vertexCount()];
    float[] vertices = new float[Math.min(9 * faceIndices.length, mesh.vertices().length)];
    int[] faces = new int[3 * faceIndices.length];
    int vertexCount = 0;
    for (int corner = 0; corner < faces.length; corner++) {
      int vertex = mesh.faces()[3 * faceIndices[corner / 3] + corner % 3];
      if (vertexMapping[vertex] == 0) {
        System.arraycopy(mesh.vertices(), 3 * vertex, vertices, 3 * vertexCount, 3);
        vertexMapping[vertex] = ++vertexCount;
      }
      faces[corner] = vertexMapping[vertex] - 1;
    }
    return new Mesh(Arrays.copyOf(vertices, 3 * vertexCount), faces);
  }

  /**
   * Reflects a mesh in the plane x = 0 and flips its winding, so that normals still point outwards.
   */
  public static Mesh mirrorX(Mesh mesh) {
    float[] vertices = mesh.vertices().clone();
    for (int i = 0; i < vertices.length; i += 3) {
      vertices[i] = -vertices[i];
    }
    return new Mesh(vertices, mesh.faces()).flipWinding();
  }

  /** Returns a mesh with the faces of {@code first} followed by those of {@code second}. */
  public static Mesh concatenate(Mesh first, Mesh second) {
    int coordinateCount = first.vertices().length;
    float[] vertices = Arrays.copyOf(first.vertices(), coordinateCount + second.vertices().length);
    System.arraycopy(second.vertices(), 0, vertices, coordinateCount, second.vertices().length);
    int cornerCount = first.faces().length;
    int[] faces = Arrays.copyOf(first.faces(), cornerCount + second.faces().length);
    for (int i = cornerCount; i < faces.length; i++) {
      faces[i] = second.faces()[i - cornerCount] + first.vertexCount();
    }
    return new Mesh(vertices, faces);
  }

  /**
   * Moves the vertices in each grid cell to their centroid. Face indices are preserved, so labels
   * stay valid; faces smaller than {@code cellSize} become degenerate.
   */
  public static Mesh clusterVertices(Mesh mesh, double cellSize) {
    Map<Long, double[]> sums = new HashMap<>();
    double[][] clusterSums = new double[mesh.vertexCount()][];
    for (int vertex = 0; vertex < clusterSums.length; vertex++) {
      long key = 0;
      for (int axis = 0; axis < 3; axis++) {
        key = key * 1_000_003 + (long) Math.floor(mesh.vertices()[3 * vertex + axis] / cellSize);
      }
      clusterSums[vertex] = sums.computeIfAbsent(key, _ -> new double[4]);
      for (int axis = 0; axis < 3; axis++) {
        clusterSums[vertex][axis] += mesh.vertices()[3 * vertex + axis];
      }
      clusterSums[vertex][3]++;
    }
    float[] vertices = new float[mesh.vertices().length];
    for (int i = 0; i < vertices.length; i++) {
      vertices[i] = (float) (clusterSums[i / 3][i % 3] / clusterSums[i / 3][3]);
    }
    return new Mesh(vertices, mesh.faces());
  }

  /**
   * Moves each vertex that matches {@code vertexFilter} towards the mean of its neighbours by
   * {@code relaxationFactor}.
   */
  public static Mesh applyLaplacianSmoothing(
      Mesh mesh, IntPredicate vertexFilter, double relaxationFactor) {
    float[] vertices = mesh.vertices().clone();
    float[] sums = new float[vertices.length];
    int[] counts = new int[mesh.vertexCount()];
    int[] faces = mesh.faces();
    for (int edge = 0; edge < faces.length; edge++) {
      int from = faces[edge];
      int to = faces[FaceAdjacency.getEdgeEnd(edge)];
      counts[from]++;
      counts[to]++;
      for (int axis = 0; axis < 3; axis++) {
        sums[3 * from + axis] += vertices[3 * to + axis];
        sums[3 * to + axis] += vertices[3 * from + axis];
      }
    }
    for (int vertex = 0; vertex < counts.length; vertex++) {
      if (counts[vertex] > 0 && vertexFilter.test(vertex)) {
        for (int i = 3 * vertex; i < 3 * vertex + 3; i++) {
          vertices[i] += (float) (relaxationFactor * (sums[i] / counts[vertex] - vertices[i]));
        }
      }
    }
    return new Mesh(vertices, faces);
  }
}
