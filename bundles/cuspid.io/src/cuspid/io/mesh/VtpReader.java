package cuspid.io.mesh;

import static cuspid.io.mesh.VtpDocument.getChildElements;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import cuspid.io.binary.ScalarType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.w3c.dom.Element;

/** Reads VTK XML PolyData. All pieces of a file are concatenated into one mesh. */
final class VtpReader {

  private final VtpArrayDecoder decoder;
  private final IntArrayList coordinates = new IntArrayList();
  private final CellArrayBuilder cells = new CellArrayBuilder();
  private final Map<String, ArrayAccumulator> cellData = new LinkedHashMap<>();
  private final Map<String, ArrayAccumulator> pointData = new LinkedHashMap<>();

  private record ArrayAccumulator(int components, IntArrayList values) {}

  private VtpReader(VtpArrayDecoder decoder) {
    this.decoder = decoder;
  }

  static MeshFile readMesh(ByteBuffer content) throws IOException {
    VtpDocument document = new VtpDocument(content);
    Element root = document.root;
    if (!"PolyData".equals(root.getAttribute("type"))) {
      throw new CuspidException("contains no surface: it is not VTK PolyData");
    }
    VtpReader reader = new VtpReader(new VtpArrayDecoder(document));
    for (Element polyData : getChildElements(root, "PolyData")) {
      getChildElements(polyData, "Piece").forEach(reader::readPiece);
    }
    return reader.cells.buildMeshFile(
        "VTP",
        reader.coordinates.toFloats(),
        toMeshArrays(reader.cellData),
        toMeshArrays(reader.pointData));
  }

  private void readPiece(Element piece) {
    int firstVertex = coordinates.size() / 3;
    int pointCount =
        InputLimit.VERTICES.checkCount(
            VtpArrayDecoder.parseCountAttribute(piece, "NumberOfPoints", 0));
    InputLimit.VERTICES.checkCount(firstVertex + pointCount);
    InputLimit.FACES.checkCount(VtpArrayDecoder.parseCountAttribute(piece, "NumberOfPolys", 0));
    if (pointCount > 0) {
      appendValues(getDataArray(piece, "Points", ""), 3L * pointCount, coordinates);
    }
    long cellCount = 0;
    for (String cellSection : List.of("Verts", "Lines", "Polys", "Strips")) {
      int count =
          InputLimit.VERTICES.checkCount(
              VtpArrayDecoder.parseCountAttribute(piece, "NumberOf" + cellSection, 0));
      if (count > 0) {
        readCells(piece, cellSection, count, firstVertex);
      }
      cellCount += count;
    }
    readAttributes(piece, "PointData", pointCount, pointData);
    readAttributes(piece, "CellData", cellCount, cellData);
  }

  private void readCells(Element piece, String cellSection, int count, int firstVertex) {
    int[] endOffsets = readInts(getDataArray(piece, cellSection, "offsets"), count);
    int[] offsets = new int[count + 1];
    int[] connectivity = {};
    // Vertex and line cells are added as empty cells.
    if ("Polys".equals(cellSection) || "Strips".equals(cellSection)) {
      System.arraycopy(endOffsets, 0, offsets, 1, count);
      connectivity =
          readInts(
              getDataArray(piece, cellSection, "connectivity"),
              InputLimit.VERTICES.checkCount(endOffsets[count - 1]));
    }
    cells.addCells(connectivity, offsets, firstVertex, "Strips".equals(cellSection));
  }

  private void readAttributes(
      Element piece, String section, long tupleCount, Map<String, ArrayAccumulator> target) {
    for (Element array : getDataArrays(piece, section)) {
      String type = array.getAttribute("type");
      if (tupleCount == 0 || Set.of("String", "Bit").contains(type)) {
        continue;
      }
      int components =
          InputLimit.VERTICES.checkCount(
              VtpArrayDecoder.parseCountAttribute(array, "NumberOfComponents", 1));
      boolean isColour = "UInt8".equals(type) && (components == 3 || components == 4);
      String name = isColour ? MeshFile.COLOUR : array.getAttribute("Name");
      ArrayAccumulator accumulator =
          target.computeIfAbsent(name, _ -> new ArrayAccumulator(components, new IntArrayList()));
      appendValues(array, tupleCount * components, accumulator.values());
    }
  }

  private void appendValues(Element array, long count, IntArrayList target) {
    ScalarType type = ScalarTypeNames.parseScalarType(array.getAttribute("type"));
    target.addFloats(decoder.openArray(array, type, count).readFloats(type, count));
  }

  private int[] readInts(Element array, int count) {
    ScalarType type = ScalarTypeNames.parseScalarType(array.getAttribute("type"));
    return decoder.openArray(array, type, count).readInts(type, count);
  }

  private static Map<String, MeshArray> toMeshArrays(Map<String, ArrayAccumulator> accumulators) {
    Map<String, MeshArray> arrays = new LinkedHashMap<>();
    accumulators.forEach((name, accumulator) ->
        arrays.put(name, new MeshArray(accumulator.components(), accumulator.values().toFloats())));
    return arrays;
  }

  /**
   * Returns the array {@code name} of {@code section}, or its first array if {@code name} is empty.
   */
  private static Element getDataArray(Element piece, String section, String name) {
    return getDataArrays(piece, section).stream()
        .filter(array -> name.isEmpty() || name.equals(array.getAttribute("Name")))
        .findFirst()
        .orElseThrow(() ->
            new CuspidException(
                ("it declares " + section + " but lacks the data array " + name).strip()));
  }

  private static List<Element> getDataArrays(Element piece, String section) {
    return getChildElements(piece, section).stream()
        .flatMap(e -> getChildElements(e, "DataArray").stream())
        .toList();
  }
}
