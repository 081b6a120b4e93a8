package cuspid.dental.augmentation;

import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.geometry.FaceAdjacency;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Generates the study model bases that laboratories and software add under a scan. */
public final class ModelBase {
  private static final int PLINTH_SIDES = 20;

  private ModelBase() {}

  /**
   * Extrudes the mesh boundary down to {@code floorZ}, and closes the mesh with a floor at that
   * height.
   */
  public static Mesh createSkirt(Mesh mesh, double floorZ) {
    int vertexCount = mesh.vertexCount();
    float[] vertices = Arrays.copyOf(mesh.vertices(), 6 * vertexCount);
    for (int vertex = 0; vertex < vertexCount; vertex++) {
      Vec3 point = Vec3.at(vertices, vertex);
      new Vec3(point.x(), point.y(), Math.min(point.z(), floorZ))
          .writeTo(vertices, vertexCount + vertex);
    }
    int[] corners = mesh.faces();
    int[] neighbours = FaceAdjacency.of(mesh).neighbours();
    IntStream.Builder faces = IntStream.builder();
    for (int edge = 0; edge < corners.length; edge++) {
      int from = corners[edge];
      int to = corners[FaceAdjacency.getEdgeEnd(edge)];
      if (neighbours[edge] == FaceAdjacency.NONE) {
        faces
            .add(to)
            .add(from)
            .add(vertexCount + from)
            .add(to)
            .add(vertexCount + from)
            .add(vertexCount + to);
      }
      if (edge % 3 == 0 && mesh.areaVector(edge / 3).z() > 0) {
        faces.add(vertexCount + to).add(vertexCount + from).add(vertexCount + corners[edge + 2]);
      }
    }
    return new Mesh(vertices, faces.build().toArray());
  }

  /** A closed block between two heights: rounded anteriorly and flat posteriorly. */
  public static Mesh createPlinth(
      double halfWidth, double front, double back, double top, double bottom) {
    float[] vertices = new float[6 * PLINTH_SIDES];
    IntStream.Builder faces = IntStream.builder();
    for (int i = 0; i < PLINTH_SIDES; i++) {
      double angle = Math.PI * i / (PLINTH_SIDES - 1);
      double x = halfWidth * Math.cos(angle);
      double y = back + (front - back) * Math.pow(Math.abs(Math.sin(angle)), 0.7);
      new Vec3(x, y, top).writeTo(vertices, 2 * i);
      new Vec3(x, y, bottom).writeTo(vertices, 2 * i + 1);
      int current = 2 * i;
      int next = 2 * ((i + 1) % PLINTH_SIDES);
      faces.add(current).add(current + 1).add(next + 1).add(current).add(next + 1).add(next);
      if (i > 0 && next > 0) {
        faces.add(0).add(current).add(next).add(1).add(next + 1).add(current + 1);
      }
    }
    return new Mesh(vertices, faces.build().toArray());
  }
}
