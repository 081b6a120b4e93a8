package cuspid.nn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SafetensorsTest {
  private static byte[] readFixture() throws IOException {
    try (var in = SafetensorsTest.class.getResourceAsStream("types.safetensors")) {
      return in.readAllBytes();
    }
  }

  @Test
  void readsEveryFloatTypeThatPythonWrites() throws IOException {
    Map<String, TensorData> tensors = Safetensors.read(readFixture()).tensors();
    assertEquals(Set.of("f16", "bf16", "f64"), tensors.keySet());
    for (TensorData weights : tensors.values()) {
      assertArrayEquals(new int[] {2, 2}, weights.shape());
      assertArrayEquals(new float[] {1.5f, -2.25f, 0, 96}, weights.values());
    }
  }

  @Test
  void serialisationRoundTrips() {
    var weights = new TensorData(new int[] {3}, new float[] {1, 2, 3});
    Safetensors parsed =
        Safetensors.read(new Safetensors(Map.of("ä", weights), Map.of("k", "v")).toBytes());
    assertArrayEquals(weights.values(), parsed.tensors().get("ä").values());
    assertEquals(Map.of("k", "v"), parsed.metadata());
  }

  @Test
  void rejectsTruncatedFiles() throws IOException {
    byte[] complete = readFixture();
    for (int length = 0; length < complete.length; length++) {
      byte[] truncated = Arrays.copyOf(complete, length);
      assertThrows(CuspidException.class, () -> Safetensors.read(truncated));
    }
  }

  @Test
  void errorNamesTheMismatchedParameter() {
    var mismatched = Map.of("weight", new TensorData(new int[] {2, 2}, new float[4]));
    try (var layer = new Linear(3, 2, Activation.NONE)) {
      var error =
          assertThrows(
              CuspidException.class, () -> layer.load(ComputeConfig.SINGLE_THREAD_CPU, mismatched));
      assertTrue(error.getMessage().endsWith("weight of shape [2, 3], not [2, 2]"));
    }
  }

  @Test
  void rejectsOverlappingTensors() {
    String tensor = "{\"dtype\":\"F32\",\"shape\":[1],\"data_offsets\":[0,4]}";
    byte[] header =
        ("{\"a\":" + tensor + ",\"b\":" + tensor + "}").getBytes(StandardCharsets.UTF_8);
    var file = ByteBuffer.allocate(12 + header.length).order(ByteOrder.LITTLE_ENDIAN);
    file.putLong(header.length).put(header);
    assertThrows(CuspidException.class, () -> Safetensors.read(file.array()));
  }
}
