package cuspid.io;

import static cuspid.io.IoTestSupport.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.ModelCard;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ModelFilesTest {
  private static ModelCard readCard(String simulated) throws IOException {
    byte[] json =
        """
        {"format": 1, "task": "t", "architecture": "a", "input": "i", "excludes": [null, "metal"],
         "scores": {"dice": null}, "training": {"data": "d", "simulated": %s}}\
        """
            .formatted(simulated)
            .getBytes(StandardCharsets.UTF_8);
    return ModelFiles.readModel("m", _ -> new ByteArrayInputStream(json)).card();
  }

  @Test
  void rejectsNonBooleanSimulatedFlag() throws IOException {
    assertTrue(readCard("true").training().simulated());
    assertRejected(() -> readCard("\"yes\""), "neither true nor false");
  }

  @Test
  void dropsNullValues() throws IOException {
    assertEquals(List.of("metal"), readCard("false").excludes());
    assertEquals(Map.of(), readCard("false").scores());
  }

  @Test
  void malformedJsonGivesReadableMessage() {
    assertRejected(
        () -> readCard("true, \"cases\" []"), "not a model card: Expected ':' at line 2");
  }
}
