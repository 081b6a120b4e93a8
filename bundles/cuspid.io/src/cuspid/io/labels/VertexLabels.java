package cuspid.io.labels;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Converts between per-face and per-vertex labels. */
public final class VertexLabels {
  private VertexLabels() {}

  /**
   * Assigns each face the majority label of its vertices, or the first vertex's label if all
   * differ.
   */
  public static byte[] toFaces(Mesh mesh, byte[] vertexLabels) {
    int[] corners =
        vertexLabels.length == mesh.vertexCount()
            ? mesh.faces()
            : renumberCorners(mesh, vertexLabels.length);
    byte[] faceLabels = new byte[mesh.faceCount()];
    for (int face = 0; face < faceLabels.length; face++) {
      byte secondLabel = vertexLabels[corners[3 * face + 1]];
      faceLabels[face] =
          secondLabel == vertexLabels[corners[3 * face + 2]]
              ? secondLabel
              : vertexLabels[corners[3 * face]];
    }
    return faceLabels;
  }

  /**
   * Mesh libraries such as trimesh drop unreferenced vertices and can merge coincident ones, in
   * which case they label fewer vertices than the file has.
   */
  private static int[] renumberCorners(Mesh mesh, int labelCount) {
    var referenced = new BitSet();
    Arrays.stream(mesh.faces()).forEach(referenced::set);
    boolean merged = labelCount != referenced.cardinality();
    Map<Object, Integer> indicesByKey = new HashMap<>();
    int[] newIndices = new int[mesh.vertexCount()];
    referenced.stream()
        .forEach(vertex ->
            newIndices[vertex] =
                indicesByKey.computeIfAbsent(
                    merged ? Vec3.at(mesh.vertices(), vertex) : vertex, _ -> indicesByKey.size()));
    if (indicesByKey.size() != labelCount) {
      throw new CuspidException(
          labelCount + " labels do not match a mesh with " + mesh.vertexCount() + " vertices");
    }
    return Arrays.stream(mesh.faces()).map(vertex -> newIndices[vertex]).toArray();
  }

  /**
   * Assigns each vertex the majority label of its incident faces, or any of their labels if there
   * is no majority.
   */
  public static byte[] fromFaces(Mesh mesh, byte[] faceLabels) {
    int[] corners = mesh.faces();
    byte[] vertexLabels = new byte[mesh.vertexCount()];
    // The Boyer-Moore majority vote needs no vertex-to-face adjacency list.
    int[] voteCounts = new int[vertexLabels.length];
    for (int i = 0; i < corners.length; i++) {
      int vertex = corners[i];
      if (voteCounts[vertex] == 0) {
        vertexLabels[vertex] = faceLabels[i / 3];
      }
      voteCounts[vertex] += vertexLabels[vertex] == faceLabels[i / 3] ? 1 : -1;
    }
    return vertexLabels;
  }
}
