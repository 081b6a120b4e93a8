package cuspid.io.mesh;

import cuspid.data.Mesh;
import java.util.Arrays;
import java.util.Map;

/**
 * The content of a mesh file.
 *
 * @param format a display name, such as {@code binary STL}
 * @param faceArrays keyed by array name; the triangles of a polygon share its values
 */
public record MeshFile(
    Mesh mesh,
    String format,
    Map<String, MeshArray> faceArrays,
    Map<String, MeshArray> vertexArrays) {
  /** The name of the colour array: red, green, blue and optionally alpha, from 0 to 255. */
  public static final String COLOUR = "colour";

  /** Returns the surface area, in the file's units. */
  public double computeArea() {
    double area = 0;
    for (int face = 0; face < mesh.faceCount(); face++) {
      area += mesh.areaVector(face).length() / 2;
    }
    return area;
  }

  /** Returns the bounding box of the referenced vertices: minimum x, y, z and maximum x, y, z. */
  public double[][] computeBounds() {
    double[][] bounds = new double[2][3];
    boolean[] referenced = new boolean[mesh.vertexCount()];
    for (int vertex : mesh.faces()) {
      referenced[vertex] = true;
    }
    Arrays.fill(bounds[0], Double.POSITIVE_INFINITY);
    Arrays.fill(bounds[1], Double.NEGATIVE_INFINITY);
    for (int i = 0; i < mesh.vertices().length; i++) {
      if (referenced[i / 3]) {
        bounds[0][i % 3] = Math.min(bounds[0][i % 3], mesh.vertices()[i]);
        bounds[1][i % 3] = Math.max(bounds[1][i % 3], mesh.vertices()[i]);
      }
    }
    return bounds;
  }
}
