package cuspid.io.labels;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import cuspid.data.CuspidException;
import cuspid.data.LabelLayer;
import cuspid.data.LabelSchema;
import cuspid.io.InputLimit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The {@code face_structures} field of a label file: a label schema and a value for each face. */
final class StructuresJson {
  private StructuresJson() {}

  static LabelLayer read(JsonReader json) throws IOException {
    List<LabelSchema.Label> labels = new ArrayList<>();
    ByteArrayOutputStream values = new ByteArrayOutputStream();
    json.beginObject();
    while (json.hasNext()) {
      switch (json.nextName()) {
        case "schema" -> readSchema(json, labels);
        case "values" -> readValues(json, values);
        default -> json.skipValue();
      }
    }
    json.endObject();
    return new LabelLayer(new LabelSchema(labels), values.toByteArray());
  }

  static void write(LabelLayer layer, JsonWriter json) throws IOException {
    json.beginObject().name("schema").beginArray();
    for (LabelSchema.Label label : layer.schema().labels()) {
      json.beginObject().name("value").value(label.value()).name("name").value(label.name());
      if (label.fdi() != null) {
        json.name("fdi").value(label.fdi());
      }
      json.endObject();
    }
    json.endArray().name("values").beginArray();
    for (byte value : layer.values()) {
      json.value(Byte.toUnsignedInt(value));
    }
    json.endArray().endObject();
  }

  private static void readSchema(JsonReader json, List<LabelSchema.Label> labels)
      throws IOException {
    json.beginArray();
    while (json.hasNext()) {
      if (labels.size() == LabelSchema.MAX_VALUE) {
        throw new CuspidException(
            "face_structures.schema has more than " + LabelSchema.MAX_VALUE + " labels");
      }
      labels.add(readLabel(json));
    }
    json.endArray();
  }

  private static LabelSchema.Label readLabel(JsonReader json) throws IOException {
    int value = 0;
    String name = "";
    Integer fdi = null;
    json.beginObject();
    while (json.hasNext()) {
      String field = json.nextName();
      switch (json.peek() == JsonToken.NULL ? "" : field) {
        case "value" -> value = json.nextInt();
        case "name" -> name = json.nextString();
        case "fdi" -> fdi = json.nextInt();
        default -> json.skipValue();
      }
    }
    json.endObject();
    return new LabelSchema.Label(value, name, fdi);
  }

  private static void readValues(JsonReader json, ByteArrayOutputStream values) throws IOException {
    json.beginArray();
    while (json.hasNext()) {
      InputLimit.FACES.checkCount(values.size() + 1);
      int value = json.nextInt();
      if (value < 0 || value > LabelSchema.MAX_VALUE) {
        throw new CuspidException(
            "face_structures.values contains "
                + value
                + ", expected 0 to "
                + LabelSchema.MAX_VALUE);
      }
      values.write(value);
    }
    json.endArray();
  }
}
