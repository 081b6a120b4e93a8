package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import java.nio.ByteBuffer;
import java.util.Map;

/** Reads Wavefront OBJ. Vertices are never welded or dropped, because label files index them. */
final class ObjReader {
  private final BufferTokenizer tokenizer;
  private final IntArrayList coordinates = new IntArrayList();
  private final IntArrayList colours = new IntArrayList();
  private final CellArrayBuilder cells = new CellArrayBuilder();
  private final double[] vertexValues = new double[6];

  private ObjReader(ByteBuffer data) {
    tokenizer = new BufferTokenizer(data);
  }

  static MeshFile readMesh(ByteBuffer data) {
    if (data.limit() >= 2 && (data.getChar(0) == 0xfeff || data.getChar(0) == 0xfffe)) {
      throw new CuspidException("the text is UTF-16; save it as UTF-8");
    }
    return new ObjReader(data).parseContent();
  }

  private MeshFile parseContent() {
    while (tokenizer.hasToken()) {
      if (tokenizer.acceptToken("v")) {
        readVertex();
      } else if (tokenizer.acceptToken("f")) {
        readFace();
      }
      tokenizer.skipLine();
    }
    return cells.buildMeshFile(
        "OBJ",
        coordinates.toFloats(),
        Map.of(),
        Map.of(MeshFile.COLOUR, new MeshArray(3, colours.toFloats()).toByteColours()));
  }

  private void readVertex() {
    int count = 0;
    while (count < vertexValues.length && tokenizer.hasTokenOnLine()) {
      vertexValues[count++] = tokenizer.readDouble();
    }
    if (count < 3) {
      throw tokenizer.createSyntaxException(
          "a vertex has fewer than three coordinates; the file may be truncated");
    }
    for (int axis = 0; axis < 3; axis++) {
      coordinates.addFloat(vertexValues[axis]);
      if (count == 6) {
        colours.addFloat(vertexValues[3 + axis]);
      }
    }
    InputLimit.VERTICES.checkCount(coordinates.size() / 3);
  }

  private void readFace() {
    int count = 0;
    for (; tokenizer.hasTokenOnLine(); count++) {
      long index = tokenizer.readLong();
      long vertex = index < 0 ? coordinates.size() / 3 + index : index - 1;
      if (vertex < 0 || vertex > Integer.MAX_VALUE) {
        throw tokenizer.createSyntaxException(
            "invalid vertex index " + index + "; OBJ indices start at 1");
      }
      cells.addVertexIndex((int) vertex);
    }
    if (count < 3 && tokenizer.getRemainingBytes() == 0) {
      throw tokenizer.createSyntaxException("the file is truncated within a face");
    }
    cells.endPolygon();
  }
}
