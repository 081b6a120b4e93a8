package cuspid.orient;

import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.geometry.MeshOperations;
import java.util.Arrays;

/** Meshes whose areas, centroids and connected components are known by construction. */
final class TestMeshes {
  private TestMeshes() {}

  /** Two triangles in a horizontal plane, facing +z. */
  static Mesh createRectangle(Vec3 centre, double width, double depth) {
    float[] vertices = new float[12];
    for (int corner = 0; corner < 4; corner++) {
      int row = corner / 2;
      centre
          .plus(new Vec3((corner % 2 - 0.5) * width, (row - 0.5) * depth, 0))
          .writeTo(vertices, corner);
    }
    return new Mesh(vertices, new int[] {0, 1, 2, 1, 3, 2});
  }

  static Mesh joinMeshes(Mesh... meshes) {
    return Arrays.stream(meshes).reduce(MeshOperations::concatenate).orElseThrow();
  }
}
