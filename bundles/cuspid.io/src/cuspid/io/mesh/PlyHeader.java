package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import cuspid.io.binary.ScalarType;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The header of a PLY file, which identifies a data set without the cost of reading the mesh. */
public final class PlyHeader {
  private static final int MAX_LINE_COUNT = 2000;
  private static final int HEADER_PREFIX_BYTES = 1 << 14;

  final List<PlyElement> elements = new ArrayList<>();
  String encoding = "";

  record PlyElement(String name, long count, List<PlyProperty> properties) {}

  /** {@code lengthType} is non-null for a list property. */
  record PlyProperty(String name, ScalarType type, @Nullable ScalarType lengthType) {}

  PlyHeader(BufferTokenizer tokenizer) {
    if (!tokenizer.acceptToken("ply")) {
      throw new CuspidException("not a PLY file: it does not begin with 'ply'");
    }
    for (int line = 0; !tokenizer.acceptToken("end_header"); line++) {
      if (line == MAX_LINE_COUNT) {
        throw new CuspidException(
            "no 'end_header' within the limit of " + MAX_LINE_COUNT + " lines");
      }
      if (tokenizer.acceptToken("format")) {
        encoding = tokenizer.readToken();
      } else if (tokenizer.acceptToken("element")) {
        elements.add(
            new PlyElement(tokenizer.readToken(), tokenizer.readLong(), new ArrayList<>()));
      } else if (!elements.isEmpty() && tokenizer.acceptToken("property")) {
        ScalarType lengthType =
            tokenizer.acceptToken("list")
                ? ScalarTypeNames.parseScalarType(tokenizer.readToken())
                : null;
        ScalarType type = ScalarTypeNames.parseScalarType(tokenizer.readToken());
        elements
            .getLast()
            .properties()
            .add(new PlyProperty(tokenizer.readToken(), type, lengthType));
      } else {
        tokenizer.skipToken();
      }
      tokenizer.skipLine();
    }
    tokenizer.skipLine();
  }

  /** Reads only the start of a file. */
  public static PlyHeader readHeader(Path file) {
    return InputFiles.parseFile(
        file,
        InputLimit.MESH_BYTES,
        _ -> {
          try (InputStream in = Files.newInputStream(file)) {
            return new PlyHeader(
                new BufferTokenizer(ByteBuffer.wrap(in.readNBytes(HEADER_PREFIX_BYTES))));
          }
        });
  }

  public long getFaceCount() {
    return getFaceElements().stream().mapToLong(PlyElement::count).sum();
  }

  public boolean hasFaceProperty(String name) {
    return getFaceElements().stream()
        .flatMap(face -> face.properties().stream())
        .anyMatch(property -> property.name().equals(name));
  }

  private List<PlyElement> getFaceElements() {
    return elements.stream().filter(element -> "face".equals(element.name())).toList();
  }
}
