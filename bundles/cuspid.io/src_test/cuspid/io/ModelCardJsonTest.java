package cuspid.io;

import static cuspid.io.IoTestSupport.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.ModelCard;
import cuspid.data.TensorSpec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ModelCardJsonTest {
  private static final String TEMPLATE =
      "{'format': 1, 'task': 't', 'architecture': 'onnx', 'input': 'i', 'training': {'data': 'd'%s}%s}";
  private static final String TENSORS =
      ", 'tensors': {'inputs': [{'name': 'x', 'layout': 'NC', 'shape': [null, 6]}], 'outputs': []}";

  @Test
  void aCardWithoutTheFlagCountsAsSimulated() throws IOException {
    assertTrue(parseCard(TEMPLATE.formatted("", "")).training().simulated());
    assertTrue(parseCard(TEMPLATE.formatted(", 'simulated': null", "")).training().simulated());
    assertFalse(parseCard(TEMPLATE.formatted(", 'simulated': false", "")).training().simulated());
  }

  @Test
  void tensorsAreOptionalAndSurviveARoundTrip() throws IOException {
    assertFalse(ModelFiles.toCardJson(parseCard(TEMPLATE.formatted("", ""))).contains("tensors"));
    ModelCard card = parseCard(TEMPLATE.formatted("", TENSORS));
    assertEquals(
        List.of(new TensorSpec("x", "NC", Arrays.asList(null, 6))), card.tensors().inputs());
    assertEquals(card, parseCard(ModelFiles.toCardJson(card)));
  }

  @Test
  void invalidTensorsAreRejectedWithTheirCause() {
    assertRejected(
        () -> parseCard(TEMPLATE.formatted("", TENSORS.replace("NC", "NCH"))), "layout 'NCH'");
    assertRejected(
        () -> parseCard(TEMPLATE.formatted("", TENSORS.replace("shape", "size"))), "shape");
    assertRejected(
        () -> parseCard(TEMPLATE.formatted("", TENSORS.replace("6", "'six'"))), "model.json");
    assertRejected(() -> parseCard(TEMPLATE.formatted("", ", 'tensors': 3")), "model.json");
  }

  @Test
  void aMissingPatientIsNullInMemoryAndEmptyInTheFile() throws IOException {
    ModelCard card = parseCard(TEMPLATE.formatted(", 'cases': [{'hash': 'h'}]", ""));
    assertNull(card.training().cases().getFirst().patient());
    assertTrue(
        ModelFiles.toCardJson(card)
            .replaceAll("\\s", "")
            .replace('"', '\'')
            .contains("[{'hash':'h','data_set':'','patient':'','validation':false}]"));
  }

  private static ModelCard parseCard(String json) throws IOException {
    byte[] bytes = json.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    return ModelFiles.readModel("m", _ -> new ByteArrayInputStream(bytes)).card();
  }
}
