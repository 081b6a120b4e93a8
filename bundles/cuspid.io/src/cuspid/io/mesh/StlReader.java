package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/** Reads STL, and welds the vertices of its triangle soup. */
final class StlReader {
  static final int HEADER_BYTES = 84;
  static final int FACET_BYTES = 50;

  private StlReader() {}

  static MeshFile readMesh(ByteBuffer data) {
    data.order(ByteOrder.LITTLE_ENDIAN);
    int bodyBytes = data.limit() - HEADER_BYTES;
    long declaredCount = bodyBytes < 0 ? -1 : Integer.toUnsignedLong(data.getInt(HEADER_BYTES - 4));
    // Many binary files also begin with "solid", so that keyword does not identify ASCII.
    if (declaredCount * FACET_BYTES != bodyBytes && isAscii(data)) {
      return readAscii(new BufferTokenizer(data));
    }
    if (bodyBytes < 0) {
      throw new CuspidException("not an STL file, or truncated: it is smaller than an STL header");
    }
    int storedCount = bodyBytes / FACET_BYTES;
    boolean facetAligned = bodyBytes % FACET_BYTES == 0;
    // Streaming exporters leave the facet count at zero.
    int count =
        InputLimit.FACES.checkCount(
            declaredCount == 0 && facetAligned ? storedCount : declaredCount);
    if (count > storedCount || count < storedCount && facetAligned) {
      throw new CuspidException(
          (count > storedCount ? "the file is truncated" : "the file is corrupt")
              + ": its header declares "
              + count
              + " faces, but it contains "
              + storedCount);
    }
    VertexWelder welder = new VertexWelder(count);
    for (int face = 0; face < count; face++) {
      readBinaryFacet(data, HEADER_BYTES + FACET_BYTES * face, welder);
    }
    return new MeshFile(welder.toMesh(), "binary STL", Map.of(), Map.of());
  }

  private static void readBinaryFacet(ByteBuffer data, int start, VertexWelder welder) {
    for (int offset = start + 12; offset < start + 48; offset += 12) {
      welder.addCorner(data.getFloat(offset), data.getFloat(offset + 4), data.getFloat(offset + 8));
    }
  }

  /**
   * ASCII STL contains neither byte 0 nor byte 255, except for zero padding in the solid's name.
   */
  private static boolean isAscii(ByteBuffer data) {
    for (int i = 0; i < Math.min(data.limit(), HEADER_BYTES + FACET_BYTES); i++) {
      if (data.get(i) == 0 || data.get(i) == (byte) 0xff) {
        BufferTokenizer tokenizer = new BufferTokenizer(data);
        tokenizer.skipLine();
        return tokenizer.acceptToken("facet");
      }
    }
    return true;
  }

  private static MeshFile readAscii(BufferTokenizer tokenizer) {
    if (!tokenizer.hasToken() || !tokenizer.readLine().regionMatches(true, 0, "solid", 0, 5)) {
      throw new CuspidException("not an STL file: it has neither a binary header nor 'solid'");
    }
    IntArrayList coordinates = new IntArrayList();
    boolean ended = false;
    while (tokenizer.hasToken()) {
      if (tokenizer.acceptToken("vertex")) {
        for (int axis = 0; axis < 3; axis++) {
          coordinates.addFloat(tokenizer.readDouble());
        }
        InputLimit.FACES.checkCount(coordinates.size() / 9);
        ended = false;
      } else if (tokenizer.acceptToken("endloop")) {
        if (coordinates.size() % 9 != 0) {
          throw tokenizer.createSyntaxException("a facet does not have three vertices");
        }
      } else if (tokenizer.acceptToken("endsolid") || tokenizer.acceptToken("solid")) {
        tokenizer.skipLine();
        ended = true;
      } else {
        tokenizer.skipToken();
      }
    }
    if (!ended || coordinates.size() % 9 != 0) {
      throw new CuspidException("the file is truncated: 'endsolid' is missing");
    }
    float[] corners = coordinates.toFloats();
    VertexWelder welder = new VertexWelder(corners.length / 9);
    for (int i = 0; i < corners.length; i += 3) {
      welder.addCorner(corners[i], corners[i + 1], corners[i + 2]);
    }
    return new MeshFile(welder.toMesh(), "ASCII STL", Map.of(), Map.of());
  }
}
