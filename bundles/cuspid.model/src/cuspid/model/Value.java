package cuspid.model;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An untyped YAML value. The node's settings record determines its type. */
public sealed interface Value {
  /** Returns single-line YAML that is valid in both block and flow context. */
  String toYaml();

  /** Returns a scalar's text without quotes, and any other value as YAML. */
  default String toPlainText() {
    return this instanceof ScalarValue scalar ? scalar.text() : toYaml();
  }

  /** Returns the swept values, if this is {@code {sweep: [...]}}. */
  default Optional<List<Value>> getSweepValues() {
    return this instanceof MappingValue(var fields)
            && fields.size() == 1
            && fields.get("sweep") instanceof SequenceValue(var items)
        ? Optional.of(items)
        : Optional.empty();
  }

  /** Returns whether this is YAML null, which selects a setting's default. */
  default boolean isNull() {
    return this instanceof ScalarValue(var text, var quoted)
        && !quoted
        && ScalarValue.NULL_LITERALS.contains(text);
  }

  /** Creates a scalar that is never interpreted as null or as a collection. */
  static Value of(String text) {
    return new ScalarValue(text, ScalarValue.NULL_LITERALS.contains(text));
  }

  /** Parses user input: as YAML if it starts a sequence or mapping, and otherwise as a scalar. */
  static Value parseUserInput(String input) {
    return input.startsWith("[") || input.startsWith("{")
        ? new YamlDocument(input, input).readValue()
        : new ScalarValue(input, false);
  }

  /** A scalar. */
  record ScalarValue(String text, boolean quoted) implements Value {
    private static final List<String> NULL_LITERALS = List.of("", "~", "null", "Null", "NULL");
    private static final Pattern PLAIN_SCALAR_PATTERN =
        Pattern.compile("-?[\\p{L}\\p{N}_./~+(][\\p{L}\\p{M}\\p{N}_./~+()=\\\\ -]*(?<! )");

    @Override
    public String toYaml() {
      if (!quoted && PLAIN_SCALAR_PATTERN.matcher(text).matches()) {
        return text;
      }
      if (isNull()) {
        return "null";
      }
      if (text.chars().noneMatch(Character::isISOControl)) {
        return "'" + text.replace("'", "''") + "'";
      }
      var escaped = new StringBuilder("\"");
      for (char c : text.toCharArray()) {
        if (Character.isISOControl(c)) {
          escaped.append(String.format(Locale.ROOT, "\\x%02x", (int) c));
        } else {
          escaped.append(c == '"' || c == '\\' ? "\\" : "").append(c);
        }
      }
      return escaped.append('"').toString();
    }
  }

  /** A sequence. */
  record SequenceValue(List<Value> items) implements Value {
    @Override
    public String toYaml() {
      return items.stream().map(Value::toYaml).collect(Collectors.joining(", ", "[", "]"));
    }
  }

  /** A mapping, in the file's order. */
  record MappingValue(Map<String, Value> fields) implements Value {
    @Override
    public String toYaml() {
      return fields.entrySet().stream()
          .map(field -> of(field.getKey()).toYaml() + ": " + field.getValue().toYaml())
          .collect(Collectors.joining(", ", "{", "}"));
    }
  }
}
