package cuspid.data;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A triangle surface, with its vertices and faces in the order of the user's file.
 *
 * @param vertices x, y, z of each vertex
 * @param faces three vertex indices for each triangle, degenerate ones included
 */
public record Mesh(float[] vertices, int[] faces) {
  public int vertexCount() {
    return vertices.length / 3;
  }

  public int faceCount() {
    return faces.length / 3;
  }

  /** Corner 0, 1 or 2 of a face. */
  public Vec3 corner(int face, int corner) {
    return Vec3.at(vertices, faces[3 * face + corner]);
  }

  /** Returns this mesh with its vertices transformed by {@code pose}. */
  public Mesh transformTo(Pose pose) {
    return new Mesh(pose.apply(vertices), faces);
  }

  /** Returns this mesh with reversed winding and the same face order. */
  public Mesh flipWinding() {
    int[] flipped = faces.clone();
    for (int i = 0; i < faces.length; i += 3) {
      flipped[i + 1] = faces[i + 2];
      flipped[i + 2] = faces[i + 1];
    }
    return new Mesh(vertices, flipped);
  }

  /**
   * Collapses the given faces, sorted by index, to a vertex of a remaining face. Face indices do
   * not change.
   */
  public Mesh collapseFaces(int[] removedFaces) {
    if (removedFaces.length == 0) {
      return this;
    }
    int remainingFace = 0;
    while (Arrays.binarySearch(removedFaces, remainingFace) >= 0) {
      remainingFace++;
    }
    int[] collapsed = faces.clone();
    for (int face : removedFaces) {
      Arrays.fill(collapsed, 3 * face, 3 * face + 3, faces[3 * remainingFace]);
    }
    return new Mesh(vertices, collapsed);
  }

  /** A face's normal, with twice the face's area as its length. */
  public Vec3 areaVector(int face) {
    // Scalar arithmetic, because each Vec3 is an allocation until the JIT compiler removes it.
    int a = 3 * faces[3 * face];
    int b = 3 * faces[3 * face + 1];
    int c = 3 * faces[3 * face + 2];
    double ux = (double) vertices[b] - vertices[a];
    double uy = (double) vertices[b + 1] - vertices[a + 1];
    double uz = (double) vertices[b + 2] - vertices[a + 2];
    double vx = (double) vertices[c] - vertices[a];
    double vy = (double) vertices[c + 1] - vertices[a + 1];
    double vz = (double) vertices[c + 2] - vertices[a + 2];
    return new Vec3(uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx);
  }

  public float[] faceAreas() {
    float[] areas = new float[faceCount()];
    for (int face = 0; face < areas.length; face++) {
      areas[face] = (float) (areaVector(face).length() / 2);
    }
    return areas;
  }

  /** x, y, z of each face's centroid. */
  public float[] faceCentres() {
    float[] centres = new float[faces.length];
    for (int i = 0; i < faces.length; i += 3) {
      int a = 3 * faces[i];
      int b = 3 * faces[i + 1];
      int c = 3 * faces[i + 2];
      for (int axis = 0; axis < 3; axis++) {
        centres[i + axis] = (vertices[a + axis] + vertices[b + axis] + vertices[c + axis]) / 3;
      }
    }
    return centres;
  }

  /** x, y, z of each face's unit normal; zero for a degenerate face. */
  public float[] faceNormals() {
    float[] normals = new float[faces.length];
    for (int face = 0; face < faceCount(); face++) {
      areaVector(face).unit().writeTo(normals, face);
    }
    return normals;
  }

  /** x, y, z of each vertex's unit normal, the area-weighted mean of its faces. */
  public float[] vertexNormals() {
    float[] normals = new float[vertices.length];
    for (int i = 0; i < faces.length; i += 3) {
      accumulateFaceNormal(vertices, 3 * faces[i], 3 * faces[i + 1], 3 * faces[i + 2], normals);
    }
    for (int i = 0; i < normals.length; i += 3) {
      double x = normals[i];
      double y = normals[i + 1];
      double z = normals[i + 2];
      double inverse = 1 / (Math.sqrt(x * x + y * y + z * z) + Double.MIN_NORMAL);
      normals[i] = (float) (x * inverse);
      normals[i + 1] = (float) (y * inverse);
      normals[i + 2] = (float) (z * inverse);
    }
    return normals;
  }

  private static void accumulateFaceNormal(
      float[] positions, int a, int b, int c, float[] normals) {
    for (int axis = 0; axis < 3; axis++) {
      int j = axis == 2 ? 0 : axis + 1;
      int k = axis == 0 ? 2 : axis - 1;
      float component =
          (positions[b + j] - positions[a + j]) * (positions[c + k] - positions[a + k])
              - (positions[b + k] - positions[a + k]) * (positions[c + j] - positions[a + j]);
      normals[a + axis] += component;
      normals[b + axis] += component;
      normals[c + axis] += component;
    }
  }

  /** SHA-256 of the triangles' corners: independent of the file format. */
  public String contentHash() {
    ByteBuffer corners = ByteBuffer.allocate(12 * faces.length).order(ByteOrder.LITTLE_ENDIAN);
    for (int vertex : faces) {
      for (int axis = 0; axis < 3; axis++) {
        corners.putFloat(vertices[3 * vertex + axis] + 0f); // Adding zero turns -0 into 0.
      }
    }
    return Sha256.of(corners.array());
  }
}
