package cuspid.io.labels;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import cuspid.data.CuspidException;
import cuspid.data.LabelProvenance;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code provenance} field of a label file. */
final class ProvenanceJson {
  private ProvenanceJson() {}

  /** Returns null for a value without {@code kind}, as other programs use this key too. */
  static @Nullable LabelProvenance read(JsonReader json) throws IOException {
    if (json.peek() != JsonToken.BEGIN_OBJECT) {
      json.skipValue();
      return null;
    }
    Map<String, String> fields = new HashMap<>();
    json.beginObject();
    while (json.hasNext()) {
      String name = json.nextName();
      if (json.peek() == JsonToken.STRING && List.of("kind", "rater", "model").contains(name)) {
        fields.put(name, json.nextString());
      } else {
        json.skipValue();
      }
    }
    json.endObject();
    String kind = fields.get("kind");
    return kind == null
        ? null
        : new LabelProvenance(parseKind(kind), fields.get("rater"), fields.get("model"));
  }

  static void write(LabelProvenance provenance, JsonWriter json) throws IOException {
    json.beginObject().name("kind").value(formatKind(provenance.kind()));
    if (provenance.rater() != null) {
      json.name("rater").value(provenance.rater());
    }
    if (provenance.model() != null) {
      json.name("model").value(provenance.model());
    }
    json.endObject();
  }

  private static LabelProvenance.Kind parseKind(String text) {
    List<String> kinds =
        Arrays.stream(LabelProvenance.Kind.values()).map(ProvenanceJson::formatKind).toList();
    if (!kinds.contains(text)) {
      throw new CuspidException(
          "provenance.kind is '" + text + "', expected one of " + String.join(", ", kinds));
    }
    return LabelProvenance.Kind.values()[kinds.indexOf(text)];
  }

  private static String formatKind(LabelProvenance.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }
}
