package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import cuspid.io.binary.ScalarType;
import cuspid.io.mesh.PlyHeader.PlyElement;
import cuspid.io.mesh.PlyHeader.PlyProperty;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads ASCII, little-endian and big-endian PLY, with elements in any order. */
final class PlyReader {
  private final BufferTokenizer tokenizer;
  private final CellArrayBuilder cells = new CellArrayBuilder();

  /** The error for the first text row with values left over, or null. */
  private @Nullable CuspidException longRowError;

  private PlyReader(ByteBuffer data) {
    tokenizer = new BufferTokenizer(data);
  }

  static MeshFile readMesh(ByteBuffer data) {
    PlyReader reader = new PlyReader(data);
    try {
      return reader.parseContent();
    } catch (CuspidException e) {
      throw Objects.requireNonNullElse(reader.longRowError, e);
    }
  }

  private MeshFile parseContent() {
    PlyHeader header = new PlyHeader(tokenizer);
    switch (header.encoding) {
      case "ascii" -> {}
      case "binary_little_endian" -> tokenizer.setBinaryMode(ByteOrder.LITTLE_ENDIAN);
      case "binary_big_endian" -> tokenizer.setBinaryMode(ByteOrder.BIG_ENDIAN);
      default ->
          throw new CuspidException(
              "unknown PLY format " + BufferTokenizer.quoteForMessage(header.encoding));
    }
    for (PlyElement element : header.elements) {
      ("face".equals(element.name()) ? InputLimit.FACES : InputLimit.VERTICES)
          .checkCount(element.count());
    }
    Map<String, MeshArray> vertexArrays = new LinkedHashMap<>();
    Map<String, MeshArray> faceArrays = new LinkedHashMap<>();
    for (PlyElement element : header.elements) {
      Map<String, MeshArray> arrays = readElement(element);
      switch (element.name()) {
        case "vertex" -> vertexArrays.putAll(arrays);
        case "face" -> faceArrays.putAll(arrays);
        default -> {}
      }
    }
    // A line may hold several records, but then no values remain after the last one.
    if (longRowError != null && tokenizer.hasToken()) {
      throw longRowError;
    }
    MeshArray positions = interleaveArrays(vertexArrays, "x", "y", "z");
    if (positions == null) {
      throw new CuspidException(
          "the header declares no vertex element with the properties x, y and z");
    }
    String format = tokenizer.isBinary() ? "binary PLY" : "ASCII PLY";
    return cells.buildMeshFile(format, positions.values(), faceArrays, vertexArrays);
  }

  private Map<String, MeshArray> readElement(PlyElement element) {
    PlyProperty[] properties = element.properties().toArray(PlyProperty[]::new);
    tokenizer.requireRemaining(element.count() * properties.length, ScalarType.INT8);
    int count = properties.length == 0 ? 0 : (int) element.count();
    float[][] columns = new float[properties.length][];
    Map<String, MeshArray> arrays = new LinkedHashMap<>();
    int indexProperty = -1;
    for (int i = 0; i < properties.length; i++) {
      String name = properties[i].name();
      columns[i] = new float[properties[i].lengthType() == null ? count : 0];
      if (properties[i].lengthType() == null) {
        arrays.put(name, new MeshArray(1, columns[i]));
      } else if ("face".equals(element.name()) && name.startsWith("vertex_ind")) {
        indexProperty = i;
      }
    }
    for (int recordIndex = 0; recordIndex < count; recordIndex++) {
      readRecord(properties, indexProperty, columns, recordIndex);
      if (!tokenizer.isBinary() && longRowError == null && tokenizer.hasTokenOnLine()) {
        longRowError =
            tokenizer.createSyntaxException(
                "the row has more values than the header declares for the element "
                    + BufferTokenizer.quoteForMessage(element.name()));
      }
    }
    for (String prefix : List.of("", "diffuse_")) {
      MeshArray colour =
          interleaveArrays(arrays, prefix + "red", prefix + "green", prefix + "blue");
      if (colour != null) {
        boolean floatingPoint =
            element.properties().stream()
                .anyMatch(p -> p.name().equals(prefix + "red") && p.type().isFloatingPoint());
        arrays.put(MeshFile.COLOUR, floatingPoint ? colour.times(255) : colour);
        arrays.remove("alpha");
      }
    }
    return arrays;
  }

  private void readRecord(
      PlyProperty[] properties, int indexProperty, float[][] columns, int recordIndex) {
    for (int i = 0; i < properties.length; i++) {
      ScalarType type = properties[i].type();
      ScalarType lengthType = properties[i].lengthType();
      if (lengthType == null) {
        columns[i][recordIndex] = (float) tokenizer.readScalar(type);
        continue;
      }
      for (int remaining =
              tokenizer.requireRemaining((long) tokenizer.readScalar(lengthType), type);
          remaining > 0;
          remaining--) {
        double value = tokenizer.readScalar(type);
        if (i == indexProperty) {
          cells.addVertexIndex((int) value);
        }
      }
      if (i == indexProperty) {
        cells.endPolygon();
      }
    }
  }

  /** Removes three arrays from {@code arrays} and interleaves them; null if one is absent. */
  private static @Nullable MeshArray interleaveArrays(
      Map<String, MeshArray> arrays, String a, String b, String c) {
    MeshArray first = arrays.get(a);
    MeshArray second = arrays.get(b);
    MeshArray third = arrays.get(c);
    if (first == null || second == null || third == null) {
      return null;
    }
    int count =
        Math.min(first.values().length, Math.min(second.values().length, third.values().length));
    float[] interleaved = new float[3 * count];
    for (int i = 0; i < count; i++) {
      interleaved[3 * i] = first.values()[i];
      interleaved[3 * i + 1] = second.values()[i];
      interleaved[3 * i + 2] = third.values()[i];
    }
    arrays.keySet().removeAll(List.of(a, b, c));
    return new MeshArray(3, interleaved);
  }
}
