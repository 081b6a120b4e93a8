package cuspid.nn;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import cuspid.data.CuspidException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;

/**
 * The content of a safetensors file. Every floating-point type is read as float32; integer tensors,
 * such as PyTorch's batch counters, are skipped.
 */
public record Safetensors(Map<String, TensorData> tensors, Map<String, String> metadata) {
  private static final String METADATA_KEY = "__metadata__";
  private static final int MAX_HEADER_BYTES = 1 << 22;
  private static final Map<String, Integer> BYTES_PER_ELEMENT =
      Map.of("F64", 8, "F32", 4, "F16", 2, "BF16", 2);

  public static Safetensors read(byte[] file) {
    try {
      ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
      int headerLength = Math.toIntExact(bytes.getLong(0));
      if (headerLength > MAX_HEADER_BYTES) {
        throw new IllegalArgumentException("The header exceeds 4 MiB");
      }
      long remainingBytes = file.length - 8L - headerLength;
      JsonObject header =
          JsonParser.parseString(new String(file, 8, headerLength, StandardCharsets.UTF_8))
              .getAsJsonObject();
      var result = new Safetensors(new LinkedHashMap<>(), new LinkedHashMap<>());
      for (var entry : header.entrySet()) {
        JsonObject item = entry.getValue().getAsJsonObject();
        if (METADATA_KEY.equals(entry.getKey())) {
          item.asMap().forEach((key, value) -> result.metadata.put(key, value.getAsString()));
        } else if (BYTES_PER_ELEMENT.containsKey(item.get("dtype").getAsString())) {
          int[] offsets = readIntArray(item, "data_offsets");
          // Overlapping tensors would let a small file exhaust the heap.
          remainingBytes -= (long) offsets[1] - offsets[0];
          if (remainingBytes < 0 || offsets[0] < 0) {
            throw new IllegalArgumentException("The data_offsets overlap or are out of bounds");
          }
          result.tensors.put(entry.getKey(), decodeTensor(item, bytes, 8 + headerLength));
        }
      }
      return result;
    } catch (RuntimeException e) {
      throw new CuspidException("the weights are truncated, corrupt or not a safetensors file", e);
    }
  }

  private static TensorData decodeTensor(JsonObject item, ByteBuffer file, int dataStart) {
    String type = item.get("dtype").getAsString();
    int[] shape = readIntArray(item, "shape");
    int[] offsets = readIntArray(item, "data_offsets");
    ByteBuffer data =
        file.slice(dataStart + offsets[0], offsets[1] - offsets[0]).order(ByteOrder.LITTLE_ENDIAN);
    if (Arrays.stream(shape).anyMatch(size -> size < 0)
        || (long) TensorData.countElements(shape) * BYTES_PER_ELEMENT.getOrDefault(type, 0)
            != data.remaining()) {
      throw new IllegalArgumentException("A tensor's shape does not match its data_offsets");
    }
    float[] values = new float[TensorData.countElements(shape)];
    switch (type) {
      case "F32" -> data.asFloatBuffer().get(values);
      case "F64" -> fillValues(values, _ -> data.getDouble());
      case "F16" -> fillValues(values, _ -> Float.float16ToFloat(data.getShort()));
      default -> fillValues(values, _ -> Float.intBitsToFloat(data.getShort() << 16));
    }
    return new TensorData(shape, values);
  }

  private static void fillValues(float[] values, IntToDoubleFunction elementReader) {
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) elementReader.applyAsDouble(i);
    }
  }

  private static int[] readIntArray(JsonObject item, String key) {
    return item.getAsJsonArray(key).asList().stream()
        .mapToInt(number -> Math.toIntExact(number.getAsLong()))
        .toArray();
  }

  /** Serialises the file, with the values as float32. */
  public byte[] toBytes() {
    Gson gson = new Gson();
    JsonObject header = new JsonObject();
    if (!metadata.isEmpty()) {
      header.add(METADATA_KEY, gson.toJsonTree(new TreeMap<>(metadata)));
    }
    int end = 0;
    for (var entry : tensors.entrySet()) {
      int start = end;
      end += 4 * entry.getValue().values().length;
      JsonObject item = new JsonObject();
      item.addProperty("dtype", "F32");
      item.add("shape", gson.toJsonTree(entry.getValue().shape()));
      item.add("data_offsets", gson.toJsonTree(new int[] {start, end}));
      header.add(entry.getKey(), item);
    }
    byte[] headerBytes = header.toString().getBytes(StandardCharsets.UTF_8);
    // Trailing spaces align the data to 8 bytes, because other readers memory-map it.
    byte[] padding = " ".repeat(-headerBytes.length & 7).getBytes(StandardCharsets.UTF_8);
    int headerLength = headerBytes.length + padding.length;
    ByteBuffer file = ByteBuffer.allocate(8 + headerLength + end).order(ByteOrder.LITTLE_ENDIAN);
    FloatBuffer data = file.putLong(headerLength).put(headerBytes).put(padding).asFloatBuffer();
    tensors.values().forEach(weights -> data.put(weights.values()));
    return file.array();
  }
}
