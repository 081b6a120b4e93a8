package cuspid.io.mesh;

import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.io.InputLimit;
import java.util.Map;

/** Concatenates the transformed mesh instances of a scene graph. */
final class SceneFlattener {
  private final IntArrayList coordinates = new IntArrayList();
  private final IntArrayList faces = new IntArrayList();
  private final long fileBytes;
  private long nodeCount;

  /** {@code fileBytes} bounds the result, because instancing can expand a file exponentially. */
  SceneFlattener(long fileBytes) {
    this.fileBytes = fileBytes;
  }

  /** Counts a node, and throws for a graph that is too large or has a cycle. */
  void visitNode(int depth) {
    InputLimit.NESTING_DEPTH.checkCount(depth);
    InputLimit.SCENE_NODES.checkCount(++nodeCount);
  }

  /** Throws if {@code valueCount} further coordinates and indices would exceed the limit. */
  void checkCapacity(long valueCount) {
    InputLimit.checkCompressionRatio(
        Float.BYTES * (valueCount + coordinates.size() + faces.size()), fileBytes);
  }

  /** A reflection reverses the winding, so that the faces keep pointing outwards. */
  void addInstance(Mesh mesh, AffineTransform transform) {
    int firstVertex = coordinates.size() / 3;
    InputLimit.VERTICES.checkCount((long) firstVertex + mesh.vertexCount());
    InputLimit.FACES.checkCount(faces.size() / 3L + mesh.faceCount());
    checkCapacity((long) mesh.vertices().length + mesh.faces().length);
    MeshFiles.checkIndices(mesh.faces(), mesh.vertexCount());
    float[] transformed = new float[mesh.vertices().length];
    for (int vertex = 0; vertex < mesh.vertexCount(); vertex++) {
      transform.transformPoint(Vec3.at(mesh.vertices(), vertex)).writeTo(transformed, vertex);
    }
    coordinates.addFloats(transformed);
    int second = transform.isReflection() ? 2 : 1;
    for (int i = 0; i < mesh.faces().length; i += 3) {
      faces.add(firstVertex + mesh.faces()[i]);
      faces.add(firstVertex + mesh.faces()[i + second]);
      faces.add(firstVertex + mesh.faces()[i + 3 - second]);
    }
  }

  MeshFile buildMeshFile(String format) {
    return new MeshFile(
        new Mesh(coordinates.toFloats(), faces.toArray()), format, Map.of(), Map.of());
  }
}
