package cuspid.io.mesh;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.io.InputLimit;
import cuspid.io.binary.ScalarType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads the triangles of the default scene of a binary glTF 2.0 file, in millimetres. */
final class GlbReader {
  private static final int MAGIC = 0x46546c67;
  private static final int JSON_OFFSET = 20;
  private static final int CHUNK_HEADER_BYTES = 8;
  private static final int MODE_TRIANGLES = 4;
  private static final int MODE_TRIANGLE_STRIP = 5;
  private static final int MODE_TRIANGLE_FAN = 6;

  /** No scan is this large, so the exporter wrote millimetres without converting them. */
  private static final double MAX_EXTENT_METRES = 2;

  private final JsonObject root;
  private final ByteBuffer binaryChunk;
  private final SceneFlattener scene;

  private GlbReader(ByteBuffer data) {
    if (data.limit() < JSON_OFFSET || data.getInt(0) != MAGIC || data.getInt(4) != 2) {
      throw new CuspidException("not a GLB file of version 2");
    }
    int jsonLength = InputLimit.HEADER_BYTES.checkCount(data.getInt(12));
    if (data.getInt(8) > data.limit() || jsonLength > data.limit() - JSON_OFFSET) {
      throw BufferTokenizer.createTruncationException();
    }
    String json = StandardCharsets.UTF_8.decode(data.slice(JSON_OFFSET, jsonLength)).toString();
    root = JsonParser.parseString(json.trim()).getAsJsonObject();
    int start = Math.min(data.limit(), JSON_OFFSET + jsonLength + CHUNK_HEADER_BYTES);
    binaryChunk = data.slice(start, data.limit() - start);
    scene = new SceneFlattener(data.limit());
  }

  static MeshFile readMesh(ByteBuffer data) {
    try {
      return new GlbReader(data.order(ByteOrder.LITTLE_ENDIAN)).readScene();
    } catch (JsonParseException
        | IllegalStateException
        | UnsupportedOperationException
        | NumberFormatException e) {
      throw new CuspidException("its JSON chunk is not valid glTF", e);
    }
  }

  private MeshFile readScene() {
    for (JsonElement extension : getList(root, "extensionsRequired")) {
      if (!extension
          .getAsString()
          .matches("KHR_mesh_quantization|.*_(materials?|texture|lights)_.*")) {
        throw new CuspidException(
            "it requires the glTF extension %s; export it without compression"
                .formatted(BufferTokenizer.quoteForMessage(extension.getAsString())));
      }
    }
    if (getList(root, "scenes").isEmpty()) {
      for (int mesh = 0; mesh < getList(root, "meshes").size(); mesh++) {
        addMesh(mesh, AffineTransform.IDENTITY);
      }
    } else {
      for (JsonElement node : getList(getElement("scenes", getInt(root, "scene", 0)), "nodes")) {
        addNode(node.getAsInt(), AffineTransform.IDENTITY, 0);
      }
    }
    MeshFile file = scene.buildMeshFile("GLB");
    double[][] bounds = file.computeBounds();
    if (IntStream.range(0, 3).allMatch(a -> bounds[1][a] - bounds[0][a] <= MAX_EXTENT_METRES)) {
      float[] coordinates = file.mesh().vertices();
      for (int i = 0; i < coordinates.length; i++) {
        coordinates[i] *= 1000;
      }
    }
    return file;
  }

  private void addNode(int index, AffineTransform parent, int depth) {
    scene.visitNode(depth);
    JsonObject node = getElement("nodes", index);
    AffineTransform transform = parent.compose(parseTransform(node));
    if (node.has("mesh")) {
      addMesh(getInt(node, "mesh", -1), transform);
    }
    for (JsonElement child : getList(node, "children")) {
      addNode(child.getAsInt(), transform, depth + 1);
    }
  }

  private static AffineTransform parseTransform(JsonObject node) {
    if (node.has("matrix")) {
      return AffineTransform.ofColumns(getDoubles(node, "matrix", new double[16]), 4);
    }
    double[] translation = getDoubles(node, "translation", 0, 0, 0);
    double[] quaternion = getDoubles(node, "rotation", 0, 0, 0, 1);
    double[] scale = getDoubles(node, "scale", 1, 1, 1);
    return new AffineTransform(
        rotateVector(Vec3.X.times(scale[0]), quaternion),
        rotateVector(Vec3.Y.times(scale[1]), quaternion),
        rotateVector(Vec3.Z.times(scale[2]), quaternion),
        new Vec3(translation[0], translation[1], translation[2]));
  }

  private static Vec3 rotateVector(Vec3 vector, double[] quaternion) {
    Vec3 axis = new Vec3(quaternion[0], quaternion[1], quaternion[2]);
    double squaredNorm = axis.dot(axis) + quaternion[3] * quaternion[3];
    Vec3 cross = axis.cross(vector).times(2 / squaredNorm);
    return vector.plus(cross.times(quaternion[3])).plus(axis.cross(cross));
  }

  /** Primitives with the same positions, one for each material, share their vertices. */
  private void addMesh(int index, AffineTransform transform) {
    Map<Integer, IntArrayList> facesByPositions = new LinkedHashMap<>();
    long indexCount = 0;
    for (JsonElement element : getList(getElement("meshes", index), "primitives")) {
      scene.visitNode(0);
      JsonObject primitive = element.getAsJsonObject();
      int mode = getInt(primitive, "mode", MODE_TRIANGLES);
      if (mode >= MODE_TRIANGLES
          && mode <= MODE_TRIANGLE_FAN
          && primitive.get("attributes") instanceof JsonObject attributes
          && attributes.has("POSITION")) {
        int positions = getInt(attributes, "POSITION", -1);
        int[] indices =
            primitive.has("indices")
                ? Arrays.stream(readAccessor(getInt(primitive, "indices", -1), 1))
                    .mapToInt(value -> (int) value)
                    .toArray()
                : IntStream.range(0, readAccessor(positions, 3).length / 3).toArray();
        indexCount += (mode == MODE_TRIANGLES ? 1L : 3L) * indices.length;
        scene.checkCapacity(indexCount);
        InputLimit.FACES.checkCount(indexCount / 3);
        addTriangles(
            indices, mode, facesByPositions.computeIfAbsent(positions, _ -> new IntArrayList()));
      }
    }
    facesByPositions.forEach((positions, faces) -> {
      IntArrayList coordinates = new IntArrayList();
      Arrays.stream(readAccessor(positions, 3)).forEach(coordinates::addFloat);
      scene.addInstance(new Mesh(coordinates.toFloats(), faces.toArray()), transform);
    });
  }

  private static void addTriangles(int[] indices, int mode, IntArrayList faces) {
    for (int i = 0; i + 2 < indices.length; i += mode == MODE_TRIANGLES ? 3 : 1) {
      int swap = mode == MODE_TRIANGLE_STRIP ? i % 2 : 0;
      faces.add(indices[mode == MODE_TRIANGLE_FAN ? 0 : i]);
      faces.add(indices[i + 1 + swap]);
      faces.add(indices[i + 2 - swap]);
    }
  }

  private double[] readAccessor(int index, int components) {
    JsonObject accessor = getElement("accessors", index);
    if (accessor.has("sparse") || !accessor.has("bufferView")) {
      throw new CuspidException(
          "accessor " + index + " is sparse or has no data, which is not supported");
    }
    JsonObject view = getElement("bufferViews", getInt(accessor, "bufferView", -1));
    if (getElement("buffers", getInt(view, "buffer", 0)).has("uri")) {
      throw new CuspidException(
          "its geometry is in an external buffer; export a self-contained GLB");
    }
    ScalarType type = parseComponentType(getInt(accessor, "componentType", 0));
    int count = InputLimit.VERTICES.checkCount(getInt(accessor, "count", -1));
    int tupleBytes = components * type.byteSize;
    int stride = Math.max(tupleBytes, getInt(view, "byteStride", 0));
    long start = (long) getInt(view, "byteOffset", 0) + getInt(accessor, "byteOffset", 0);
    if (start < 0 || start + (count - 1L) * stride + tupleBytes > binaryChunk.limit()) {
      throw BufferTokenizer.createTruncationException();
    }
    boolean signed = type == ScalarType.INT8 || type == ScalarType.INT16;
    double divisor =
        accessor.has("normalized") && accessor.get("normalized").getAsBoolean() && type.byteSize < 4
            ? (1 << Byte.SIZE * type.byteSize - (signed ? 1 : 0)) - 1
            : 1;
    double[] values = new double[count * components];
    ByteBuffer data = binaryChunk.order(ByteOrder.LITTLE_ENDIAN);
    Arrays.setAll(
        values,
        i ->
            type.readValue(
                    data, (int) start + i / components * stride + i % components * type.byteSize)
                / divisor);
    return values;
  }

  private static ScalarType parseComponentType(int code) {
    return switch (code) {
      case 5120 -> ScalarType.INT8;
      case 5121 -> ScalarType.UINT8;
      case 5122 -> ScalarType.INT16;
      case 5123 -> ScalarType.UINT16;
      case 5125 -> ScalarType.UINT32;
      case 5126 -> ScalarType.FLOAT32;
      default -> throw new CuspidException("unknown accessor componentType " + code);
    };
  }

  private JsonObject getElement(String arrayName, int index) {
    List<JsonElement> elements = getList(root, arrayName);
    if (index < 0 || index >= elements.size()) {
      throw new CuspidException("its array '" + arrayName + "' has no element " + index);
    }
    return elements.get(index).getAsJsonObject();
  }

  private static List<JsonElement> getList(JsonObject object, String name) {
    return object.has(name) ? object.get(name).getAsJsonArray().asList() : List.of();
  }

  private static int getInt(JsonObject object, String name, int defaultValue) {
    return object.has(name) ? object.get(name).getAsInt() : defaultValue;
  }

  private static double[] getDoubles(JsonObject node, String name, double... defaultValues) {
    double[] values = getList(node, name).stream().mapToDouble(JsonElement::getAsDouble).toArray();
    if (node.has(name) && values.length != defaultValues.length) {
      throw new CuspidException(
          "a node's '%s' has %d numbers, expected %d"
              .formatted(name, values.length, defaultValues.length));
    }
    return node.has(name) ? values : defaultValues;
  }
}
