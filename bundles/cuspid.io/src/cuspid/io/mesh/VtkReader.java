package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import cuspid.io.binary.ScalarType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;

/** Reads the surface cells of legacy VTK PolyData and UnstructuredGrid files, up to version 5.1. */
final class VtkReader {
  private static final int VTK_TRIANGLE = 5;
  private static final int VTK_TRIANGLE_STRIP = 6;
  private static final int VTK_PIXEL = 8;
  private static final int VTK_QUAD = 9;

  private final BufferTokenizer tokenizer;
  private final Map<String, CellArray> cellsBySection = new HashMap<>();
  private final Map<String, MeshArray> cellData = new LinkedHashMap<>();
  private final Map<String, MeshArray> pointData = new LinkedHashMap<>();
  private float[] vertices = {};
  private int[] cellTypes = {};

  /** The current attribute section, point data or cell data, and its tuple count. */
  private Map<String, MeshArray> currentArrays = new HashMap<>();

  private long tupleCount;

  /** Of the array to which the next metadata section applies. */
  private int lastComponentCount;

  /** Cell i has the vertex indices from {@code offsets[i]} up to {@code offsets[i + 1]}. */
  private record CellArray(int[] offsets, int[] connectivity) {}

  private VtkReader(ByteBuffer data) {
    tokenizer = new BufferTokenizer(data);
  }

  static MeshFile readMesh(ByteBuffer data) {
    return new VtkReader(data).parseContent();
  }

  private MeshFile parseContent() {
    if (!tokenizer.readLine().toLowerCase(Locale.ROOT).contains("vtk datafile")) {
      throw new CuspidException("not a VTK file: it does not begin with '# vtk DataFile'");
    }
    tokenizer.skipLine();
    if ("binary".equalsIgnoreCase(tokenizer.readToken())) {
      tokenizer.setBinaryMode(ByteOrder.BIG_ENDIAN);
    }
    if (!tokenizer.acceptToken("dataset")
        || !(tokenizer.acceptToken("polydata") || tokenizer.acceptToken("unstructured_grid"))) {
      throw new CuspidException(
          "contains no surface: its data set type is "
              + BufferTokenizer.quoteForMessage(tokenizer.readToken()));
    }
    while (tokenizer.hasToken()) {
      readSection(tokenizer.readToken().toUpperCase(Locale.ROOT));
    }
    MeshFile file =
        collectCells()
            .buildMeshFile(
                tokenizer.isBinary() ? "binary VTK" : "ASCII VTK", vertices, cellData, pointData);
    if (file.mesh().faceCount() == 0 && cellTypes.length > 0 && cellTypes[0] > VTK_QUAD) {
      throw new CuspidException(
          "contains no surface, only volumetric or nonlinear cells (VTK type "
              + cellTypes[0]
              + "); extract its surface first");
    }
    return file;
  }

  private void readSection(String keyword) {
    switch (keyword) {
      case "POINTS" -> {
        long count = InputLimit.VERTICES.checkCount(tokenizer.readLong());
        vertices = tokenizer.readFloats(readScalarType(), 3 * count);
        lastComponentCount = 3;
      }
      case "VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS", "CELLS" ->
          cellsBySection.put(keyword, readCellArray());
      case "CELL_TYPES" -> {
        long count = readCount();
        tokenizer.skipLine();
        cellTypes = tokenizer.readInts(ScalarType.INT32, count);
      }
      case "POINT_DATA", "CELL_DATA" -> {
        currentArrays = "CELL_DATA".equals(keyword) ? cellData : pointData;
        tupleCount = readCount();
      }
      case "METADATA" -> skipMetadata();
      case "FIELD" -> readFieldData();
      default -> readAttribute(keyword);
    }
  }

  private void readAttribute(String keyword) {
    switch (keyword) {
      case "SCALARS" -> {
        String name = tokenizer.readToken();
        String type = tokenizer.readToken();
        int components = tokenizer.hasTokenOnLine() ? readCount() : 1;
        tokenizer.skipLine();
        if (tokenizer.acceptToken("lookup_table")) {
          tokenizer.skipLine();
        }
        readDataArray(name, components, tupleCount, type);
      }
      case "COLOR_SCALARS" -> {
        tokenizer.skipToken();
        int components = readCount();
        MeshArray colours = readColours(components, tupleCount);
        if (components >= 3) {
          currentArrays.put(MeshFile.COLOUR, colours);
        }
      }
      case "LOOKUP_TABLE" -> {
        tokenizer.skipToken();
        readColours(4, readCount());
      }
      case "GLOBAL_IDS", "PEDIGREE_IDS", "EDGE_FLAGS" ->
          readDataArray(tokenizer.readToken(), 1, tupleCount, readTypeName());
      case "VECTORS", "NORMALS" ->
          readDataArray(tokenizer.readToken(), 3, tupleCount, readTypeName());
      case "TENSORS6" -> readDataArray(tokenizer.readToken(), 6, tupleCount, readTypeName());
      case "TENSORS" -> readDataArray(tokenizer.readToken(), 9, tupleCount, readTypeName());
      case "TEXTURE_COORDINATES" ->
          readDataArray(tokenizer.readToken(), readCount(), tupleCount, readTypeName());
      default ->
          throw tokenizer.createSyntaxException(
              "unknown VTK section " + BufferTokenizer.quoteForMessage(keyword));
    }
  }

  private void readDataArray(String name, int components, long count, String type) {
    lastComponentCount = components;
    long valueCount = components * count;
    switch (type.toLowerCase(Locale.ROOT)) {
      case "string", "utf8_string" -> skipStrings(valueCount);
      case "variant" -> LongStream.range(0, valueCount).forEach(_ -> tokenizer.readLine());
      case "bit" -> currentArrays.put(name, new MeshArray(components, readBits(valueCount)));
      default ->
          currentArrays.put(
              name,
              new MeshArray(
                  components,
                  tokenizer.readFloats(ScalarTypeNames.parseScalarType(type), valueCount)));
    }
  }

  /** A binary file packs eight values into a byte, most significant bit first. */
  private float[] readBits(long count) {
    if (!tokenizer.isBinary()) {
      return tokenizer.readFloats(ScalarType.UINT8, count);
    }
    float[] bytes = tokenizer.readFloats(ScalarType.UINT8, Math.ceilDiv(count, Byte.SIZE));
    float[] bits = new float[InputLimit.VERTICES.checkCount(count)];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = (int) bytes[i / Byte.SIZE] >> 7 - i % Byte.SIZE & 1;
    }
    return bits;
  }

  /** Colours are bytes in a binary file, and floats from 0 to 1 in an ASCII file. */
  private MeshArray readColours(int components, long count) {
    lastComponentCount = components;
    tokenizer.skipLine();
    ScalarType type = tokenizer.isBinary() ? ScalarType.UINT8 : ScalarType.FLOAT32;
    return new MeshArray(components, tokenizer.readFloats(type, components * count))
        .times(type.isFloatingPoint() ? 255 : 1);
  }

  private void readFieldData() {
    tokenizer.skipToken();
    for (int remaining = readCount(); remaining > 0; remaining--) {
      if (tokenizer.acceptToken("metadata")) {
        skipMetadata();
      }
      String name = tokenizer.readToken();
      if ("NULL_ARRAY".equals(name)) {
        continue;
      }
      readDataArray(name, readCount(), readCount(), readTypeName());
    }
  }

  /**
   * In a binary file, the top two bits of a string's first byte encode the size of its length
   * prefix.
   */
  private void skipStrings(long count) {
    for (long i = 0; i < count; i++) {
      if (!tokenizer.isBinary()) {
        tokenizer.readLine();
        continue;
      }
      int firstByte = (int) tokenizer.readScalar(ScalarType.UINT8);
      long length = firstByte & 0x3f;
      for (int remainingBytes = (8 >> (firstByte >> 6)) - 1; remainingBytes > 0; remainingBytes--) {
        length = length << 8 | (long) tokenizer.readScalar(ScalarType.UINT8);
      }
      tokenizer.readInts(ScalarType.UINT8, length);
    }
  }

  /** Metadata ends at an empty line, but an unnamed component also has one. */
  private void skipMetadata() {
    tokenizer.skipLine();
    while (tokenizer.getRemainingBytes() > 0) {
      String line = tokenizer.readLine();
      if (line.isEmpty()) {
        return;
      }
      for (int i = 0; "COMPONENT_NAMES".equals(line) && i < lastComponentCount; i++) {
        tokenizer.readLine();
      }
    }
  }

  private CellArray readCellArray() {
    int count = readCount();
    long size = tokenizer.readLong();
    tokenizer.skipLine();
    if (tokenizer.acceptToken("offsets")) {
      int[] offsets = tokenizer.readInts(readScalarType(), count);
      tokenizer.skipToken();
      return new CellArray(offsets, tokenizer.readInts(readScalarType(), size));
    }
    // Before version 5.1, each cell begins with its vertex count.
    IntArrayList offsets = new IntArrayList();
    IntArrayList connectivity = new IntArrayList();
    offsets.add(0);
    for (int cell = 0; cell < count; cell++) {
      for (int remaining =
              tokenizer.requireRemaining(
                  (long) tokenizer.readScalar(ScalarType.INT32), ScalarType.INT32);
          remaining > 0;
          remaining--) {
        connectivity.add((int) tokenizer.readScalar(ScalarType.INT32));
      }
      offsets.add(connectivity.size());
    }
    return new CellArray(offsets.toArray(), connectivity.toArray());
  }

  /** Cell data follows this section order, regardless of the order in the file. */
  private CellArrayBuilder collectCells() {
    CellArrayBuilder cells = new CellArrayBuilder();
    for (String section : List.of("VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS", "CELLS")) {
      CellArray cellArray =
          cellsBySection.getOrDefault(section, new CellArray(new int[0], new int[0]));
      switch (section) {
        case "POLYGONS" -> cells.addCells(cellArray.connectivity(), cellArray.offsets(), 0, false);
        case "TRIANGLE_STRIPS" ->
            cells.addCells(cellArray.connectivity(), cellArray.offsets(), 0, true);
        case "CELLS" -> addMixedCells(cellArray, cells);
        default -> cells.addCells(new int[0], new int[cellArray.offsets().length], 0, false);
      }
    }
    return cells;
  }

  private void addMixedCells(CellArray cellArray, CellArrayBuilder cells) {
    int[] offsets = cellArray.offsets();
    if (cellTypes.length < offsets.length - 1) {
      throw BufferTokenizer.createTruncationException();
    }
    for (int cell = 0; cell < offsets.length - 1; cell++) {
      int type = cellTypes[cell];
      if (type >= VTK_TRIANGLE && type <= VTK_QUAD) {
        cells.addVertexIndices(cellArray.connectivity(), offsets[cell], offsets[cell + 1]);
      }
      // The four vertices of a pixel cell are in triangle strip order.
      if (type == VTK_TRIANGLE_STRIP || type == VTK_PIXEL) {
        cells.endStrip();
      } else {
        cells.endPolygon();
      }
    }
  }

  private int readCount() {
    return InputLimit.VERTICES.checkCount(tokenizer.readLong());
  }

  /** Reads the scalar type at the end of a section's header line. */
  private ScalarType readScalarType() {
    return ScalarTypeNames.parseScalarType(readTypeName());
  }

  private String readTypeName() {
    String type = tokenizer.readToken();
    tokenizer.skipLine();
    return type;
  }
}
