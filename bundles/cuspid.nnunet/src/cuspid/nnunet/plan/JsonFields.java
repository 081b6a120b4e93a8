package cuspid.nnunet.plan;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import cuspid.data.CuspidException;
import cuspid.io.InputFiles;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A JSON value with its path, so that an error names the field. */
record JsonFields(String path, JsonElement element) {
  static JsonFields parse(String fileName, String json) {
    try {
      return new JsonFields(fileName, JsonParser.parseString(json));
    } catch (JsonParseException e) {
      throw new CuspidException(fileName + " is not JSON: " + InputFiles.formatJsonError(e), e);
    }
  }

  JsonObject asObject() {
    if (element instanceof JsonObject object) {
      return object;
    }
    throw createException("must be an object");
  }

  Optional<JsonFields> findField(String key) {
    return Optional.ofNullable(asObject().get(key))
        .filter(value -> !value.isJsonNull())
        .map(value -> new JsonFields(path + "/" + key, value));
  }

  JsonFields getField(String key) {
    return findField(key).orElseThrow(() -> createException("has no field " + key));
  }

  String asString() {
    if (element instanceof JsonPrimitive primitive) {
      return primitive.getAsString();
    }
    throw createException("must be a string, number or boolean");
  }

  /** Returns a Python class name without its module. */
  String asClassName() {
    return asString().substring(asString().lastIndexOf('.') + 1);
  }

  boolean asBoolean() {
    if (element instanceof JsonPrimitive primitive && primitive.isBoolean()) {
      return primitive.getAsBoolean();
    }
    throw createException("must be true or false");
  }

  double asDouble(double minimum, double maximum) {
    double value;
    try {
      value = Double.parseDouble(asString());
    } catch (NumberFormatException _) {
      value = Double.NaN;
    }
    if (!(value >= minimum && value <= maximum)) {
      throw createException("is %s, expected %s to %s".formatted(element, minimum, maximum));
    }
    return value;
  }

  int asInt(int minimum, int maximum) {
    if (!asString().matches("\\d{1,9}")
        || element.getAsInt() < minimum
        || element.getAsInt() > maximum) {
      throw createException(
          "is %s, expected an integer from %s to %s".formatted(element, minimum, maximum));
    }
    return element.getAsInt();
  }

  /** Returns an array's elements, or else this value alone. */
  List<JsonFields> asList() {
    return element.isJsonArray()
        ? element.getAsJsonArray().asList().stream().map(e -> new JsonFields(path, e)).toList()
        : List.of(this);
  }

  /** Parses an array of {@code size} elements, or a scalar that stands for all of them. */
  <T> List<T> asList(int size, Function<JsonFields, T> parser) {
    if (!element.isJsonArray()) {
      return Stream.generate(() -> parser.apply(this)).limit(size).toList();
    }
    if (asList().size() != size) {
      throw createException("has %s elements, expected %s".formatted(asList().size(), size));
    }
    return asList().stream().map(parser).toList();
  }

  /** Rejects the field {@code key} unless it is absent or names one of the {@code supported}. */
  void requireSupported(String key, String... supported) {
    findField(key)
        .filter(field -> !List.of(supported).contains(field.asClassName()))
        .ifPresent(field -> {
          throw field.createUnsupportedException();
        });
  }

  CuspidException createUnsupportedException() {
    return createException("is " + element + ", which is not supported");
  }

  CuspidException createException(String problem) {
    return new CuspidException(path + " " + problem);
  }
}
