package cuspid.io;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import cuspid.data.CuspidException;
import cuspid.data.MissingValues;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.TensorSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Reads a model directory: the model card and the weights. */
public final class ModelFiles {
  public static final String CARD_FILE_NAME = "model.json";

  private static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .disableHtmlEscaping()
          .serializeSpecialFloatingPointValues()
          .setPrettyPrinting()
          .create();

  private ModelFiles() {}

  /** Opens a model's files by name, on disk or in a bundle. */
  @FunctionalInterface
  public interface ModelFileSource {
    InputStream open(String file) throws IOException;
  }

  public static ModelFileSource fromDirectory(Path directory) {
    return file -> Files.newInputStream(directory.resolve(file));
  }

  public static Model readModel(String name, ModelFileSource source) throws IOException {
    try {
      ModelCard card =
          parseCard(
              new String(
                  readBytes(source, CARD_FILE_NAME, InputLimit.MODEL_CARD_BYTES.getMaximum()),
                  StandardCharsets.UTF_8));
      String weightsFile = getWeightsFileName(card);
      byte[] weights = readBytes(source, weightsFile, InputLimit.WEIGHT_BYTES.getMaximum());
      return new Model(
          name,
          card,
          weightsFile.endsWith(".onnx") ? OnnxFiles.inlineExternalData(weights, source) : weights);
    } catch (CuspidException e) {
      throw new CuspidException("model " + name + ": " + e.getMessage(), e);
    }
  }

  public static String getWeightsFileName(ModelCard card) {
    return card.architecture().equals("onnx") ? "model.onnx" : "weights.safetensors";
  }

  public static String toCardJson(ModelCard card) {
    JsonObject json = GSON.toJsonTree(card).getAsJsonObject();
    JsonArray cases = new JsonArray();
    for (ModelCard.Seen trainingCase : card.training().cases()) {
      // The format spells a missing hash or patient as an empty string.
      JsonObject entry = new JsonObject();
      entry.addProperty("hash", MissingValues.nullToEmpty(trainingCase.hash()));
      entry.addProperty("data_set", trainingCase.dataSet());
      entry.addProperty("patient", MissingValues.nullToEmpty(trainingCase.patient()));
      entry.addProperty("validation", trainingCase.validation());
      cases.add(entry);
    }
    json.getAsJsonObject("training").add("cases", cases);
    return GSON.toJson(json) + "\n";
  }

  private static ModelCard parseCard(String json) {
    try {
      JsonObject card = JsonParser.parseString(json).getAsJsonObject();
      requireFields(card, "format");
      if (!card.get("format").equals(new JsonPrimitive(ModelCard.FORMAT))) {
        throw new CuspidException(
            CARD_FILE_NAME
                + " has format "
                + card.get("format")
                + ", but this Cuspid version supports format "
                + ModelCard.FORMAT);
      }
      requireFields(card, "task", "architecture", "input", "training");
      setDefaults(card, new JsonObject(), "parameters", "scores");
      setDefaults(card, new JsonArray(), "excludes");
      setDefaults(card, new JsonPrimitive(""), "experiment", "terms");
      JsonObject training = card.get("training").getAsJsonObject();
      requireFields(training, "data");
      setDefaults(training, new JsonArray(), "cases");
      for (JsonElement trainingCase : training.get("cases").getAsJsonArray()) {
        setDefaults(
            trainingCase.getAsJsonObject(), new JsonPrimitive(""), "hash", "data_set", "patient");
      }
      // Gson would parse "yes" as false, and so treat a simulated model as a real one.
      setDefaults(training, new JsonPrimitive(true), "simulated");
      if (!(training.get("simulated") instanceof JsonPrimitive flag && flag.isBoolean())) {
        throw new CuspidException(
            "in " + CARD_FILE_NAME + ", 'simulated' is neither true nor false");
      }
      card.get("parameters").getAsJsonObject().asMap().values().removeIf(JsonElement::isJsonNull);
      card.get("scores").getAsJsonObject().asMap().values().removeIf(JsonElement::isJsonNull);
      card.get("excludes").getAsJsonArray().asList().removeIf(JsonElement::isJsonNull);
      if (!isMissing(card, "tensors")) {
        validateTensors(card.get("tensors").getAsJsonObject());
      }
      return GSON.fromJson(card, ModelCard.class);
    } catch (JsonParseException | IllegalStateException | NumberFormatException e) {
      throw new CuspidException(
          CARD_FILE_NAME + " is not a model card: " + InputFiles.formatJsonError(e), e);
    }
  }

  /** Gson would wrap a failure of the records' own validation in a RuntimeException. */
  private static void validateTensors(JsonObject tensors) {
    requireFields(tensors, "inputs", "outputs");
    for (String direction : List.of("inputs", "outputs")) {
      for (JsonElement element : tensors.get(direction).getAsJsonArray()) {
        JsonObject spec = element.getAsJsonObject();
        requireFields(spec, "name", "layout", "shape");
        new TensorSpec(
            GSON.fromJson(spec.get("name"), String.class),
            GSON.fromJson(spec.get("layout"), String.class),
            Arrays.asList(GSON.fromJson(spec.get("shape"), Integer[].class)));
      }
    }
  }

  private static void requireFields(JsonObject object, String... fields) {
    List<String> missing = List.of(fields).stream().filter(f -> isMissing(object, f)).toList();
    if (!missing.isEmpty()) {
      throw new CuspidException(
          CARD_FILE_NAME + " is missing required fields: " + String.join(", ", missing));
    }
  }

  private static void setDefaults(JsonObject object, JsonElement defaultValue, String... fields) {
    for (String field : fields) {
      if (isMissing(object, field)) {
        object.add(field, defaultValue);
      }
    }
  }

  private static boolean isMissing(JsonObject object, String field) {
    return !object.has(field) || object.get(field).isJsonNull();
  }

  private static byte[] readBytes(ModelFileSource source, String file, int maxBytes)
      throws IOException {
    try (InputStream in = source.open(file)) {
      if (in.available() <= maxBytes) {
        byte[] bytes = in.readNBytes(maxBytes);
        if (in.read() < 0) {
          return bytes;
        }
      }
      throw new CuspidException(file + " exceeds the size limit of " + (maxBytes >> 20) + " MB");
    }
  }
}
