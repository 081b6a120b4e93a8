package cuspid.geometry;

import cuspid.data.Mesh;
import java.util.Arrays;

/**
 * Edge adjacency of a mesh's faces. Coincident vertices are treated as one, so an unwelded mesh has
 * the same adjacency as a welded one.
 *
 * @param neighbours at index {@code 3 * f + e}, the face across edge {@code e} of face {@code f},
 *     which runs from corner {@code e} to the next corner; {@link #NONE} for a boundary edge
 */
public record FaceAdjacency(int[] neighbours) {
  public static final int NONE = -1;

  public static FaceAdjacency of(Mesh mesh) {
    int[] canonicalVertex = findCanonicalVertices(mesh.vertices());
    int[] faces = mesh.faces();
    int[] neighbours = new int[faces.length];
    Arrays.fill(neighbours, NONE);
    // Chained hash table of unmatched edges, keyed by their two endpoints.
    int mask = computeTableSize(faces.length / 2) - 1;
    int[] bucketHeads = new int[mask + 1];
    Arrays.fill(bucketHeads, NONE);
    int[] nextInBucket = new int[faces.length];
    long[] keys = new long[faces.length];
    for (int edge = 0; edge < faces.length; edge++) {
      int from = canonicalVertex[faces[edge]];
      int to = canonicalVertex[faces[getEdgeEnd(edge)]];
      keys[edge] = (long) Math.min(from, to) << 32 | Math.max(from, to);
      int slot = hashKey(keys[edge]) & mask;
      int matchingEdge = bucketHeads[slot];
      while (matchingEdge != NONE && keys[matchingEdge] != keys[edge]) {
        matchingEdge = nextInBucket[matchingEdge];
      }
      if (matchingEdge == NONE) {
        nextInBucket[edge] = bucketHeads[slot];
        bucketHeads[slot] = edge;
      } else {
        // A third face on a non-manifold edge also gets a neighbour, so that it is not isolated.
        neighbours[edge] = matchingEdge / 3;
        if (neighbours[matchingEdge] == NONE) {
          neighbours[matchingEdge] = edge / 3;
        }
      }
    }
    return new FaceAdjacency(neighbours);
  }

  /** Returns the index in {@code mesh.faces()} of the corner at which {@code edge} ends. */
  public static int getEdgeEnd(int edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
  }

  /**
   * Returns, for each face, the lowest face index in its connected component of equally labelled
   * faces (union-find).
   */
  public int[] findConnectedComponents(byte[] labels) {
    int[] parent = new int[labels.length];
    Arrays.setAll(parent, face -> face);
    for (int edge = 0; edge < neighbours.length; edge++) {
      int neighbour = neighbours[edge];
      if (neighbour != NONE && labels[neighbour] == labels[edge / 3]) {
        int a = findRoot(parent, neighbour);
        int b = findRoot(parent, edge / 3);
        parent[Math.max(a, b)] = Math.min(a, b);
      }
    }
    for (int face = 0; face < parent.length; face++) {
      parent[face] = parent[parent[face]];
    }
    return parent;
  }

  private static int findRoot(int[] parent, int start) {
    int face = start;
    while (parent[face] != face) {
      parent[face] = parent[parent[face]];
      face = parent[face];
    }
    return face;
  }

  /** Returns, for each vertex, the index of the first vertex with identical coordinates. */
  private static int[] findCanonicalVertices(float[] vertices) {
    int[] canonicalVertex = new int[vertices.length / 3];
    int mask = computeTableSize(2 * canonicalVertex.length) - 1;
    int[] table = new int[mask + 1];
    Arrays.fill(table, NONE);
    for (int vertex = 0; vertex < canonicalVertex.length; vertex++) {
      int offset = 3 * vertex;
      long key = 0;
      for (int axis = 0; axis < 3; axis++) {
        key = key * 0x100000001b3L + Float.floatToRawIntBits(vertices[offset + axis]);
      }
      int slot = hashKey(key) & mask;
      while (table[slot] != NONE
          && !Arrays.equals(
              vertices, offset, offset + 3, vertices, 3 * table[slot], 3 * table[slot] + 3)) {
        slot = (slot + 1) & mask;
      }
      if (table[slot] == NONE) {
        table[slot] = vertex;
      }
      canonicalVertex[vertex] = table[slot];
    }
    return canonicalVertex;
  }

  private static int computeTableSize(int itemCount) {
    return Integer.highestOneBit(itemCount + 1) * 2;
  }

  private static int hashKey(long key) {
    return (int) ((key ^ key >>> 29) * 0x9e3779b97f4a7c15L >>> 32);
  }
}
