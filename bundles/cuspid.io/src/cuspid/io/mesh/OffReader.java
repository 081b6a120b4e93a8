package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import cuspid.io.binary.ScalarType;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Geomview's text Object File Format, with face colours. */
final class OffReader {
  /** ModelNet omits the line break between the keyword and the vertex count. */
  private static final Pattern KEYWORD = Pattern.compile("(?:ST)?C?N?OFF(\\d{1,18})?");

  private final BufferTokenizer tokenizer;
  private final CellArrayBuilder cells = new CellArrayBuilder();
  private final IntArrayList colours = new IntArrayList();

  private OffReader(ByteBuffer data) {
    tokenizer = new BufferTokenizer(data);
  }

  static MeshFile readMesh(ByteBuffer data) {
    return new OffReader(data).parseContent();
  }

  private MeshFile parseContent() {
    skipComments();
    Matcher keyword = KEYWORD.matcher(tokenizer.readToken());
    if (!keyword.matches() || tokenizer.acceptToken("binary")) {
      throw new CuspidException("not a three-dimensional text OFF file");
    }
    skipComments();
    int vertexCount =
        InputLimit.VERTICES.checkCount(
            keyword.group(1) == null ? tokenizer.readLong() : Long.parseLong(keyword.group(1)));
    int faceCount = InputLimit.FACES.checkCount(tokenizer.readLong());
    float[] vertices = new float[tokenizer.requireRemaining(3L * vertexCount, ScalarType.FLOAT32)];
    for (int i = 0; i < vertices.length; i++) {
      if (i % 3 == 0) {
        moveToNextRow();
      }
      requireValue();
      vertices[i] = (float) tokenizer.readDouble();
    }
    for (int face = 0; face < faceCount; face++) {
      moveToNextRow();
      readFace();
    }
    MeshArray faceColours = new MeshArray(3, colours.toFloats()).toByteColours();
    return cells.buildMeshFile("OFF", vertices, Map.of(MeshFile.COLOUR, faceColours), Map.of());
  }

  private void readFace() {
    for (long remaining = tokenizer.readLong(); remaining > 0; remaining--) {
      requireValue();
      cells.addVertexIndex(Math.clamp(tokenizer.readLong(), -1, Integer.MAX_VALUE));
    }
    cells.endPolygon();
    for (int channel = 0; channel < 3 && tokenizer.hasTokenOnLine(); channel++) {
      colours.addFloat(tokenizer.readDouble());
    }
  }

  private void requireValue() {
    if (!tokenizer.hasTokenOnLine()) {
      throw tokenizer.createSyntaxException(
          "the row has too few values; the file may be truncated");
    }
  }

  private void moveToNextRow() {
    tokenizer.skipLine();
    skipComments();
  }

  private void skipComments() {
    while (tokenizer.hasToken() && !tokenizer.hasTokenOnLine()) {
      tokenizer.skipLine();
    }
  }
}
