package cuspid.engine.catalogue;

import cuspid.api.Setting;
import cuspid.data.Model;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * One setting of a node. Validation, help and the node reference derive from it.
 *
 * @param name as in YAML
 * @param type of the value, or of each value of a list; never a primitive
 * @param defaultText the default, in YAML syntax
 */
public record SettingSpec(
    String name,
    Class<?> type,
    ValueCardinality cardinality,
    Setting annotation,
    Optional<String> defaultText) {
  private static final Map<Class<?>, String> TYPE_NAMES =
      Map.of(
          Boolean.class, "boolean",
          Integer.class, "integer",
          Long.class, "integer",
          Double.class, "number",
          String.class, "text",
          Path.class, "path",
          Model.class, "model");

  /** The number of values that a setting holds. */
  public enum ValueCardinality {
    ONE,
    OPTIONAL,
    LIST
  }

  public SettingSpec {
    if (!type.isEnum() && !TYPE_NAMES.containsKey(type)) {
      throw new IllegalArgumentException("setting " + name + " cannot be a " + type.getName());
    }
  }

  /** Takes the default from the annotation. */
  public SettingSpec(String name, Class<?> type, ValueCardinality cardinality, Setting annotation) {
    this(
        name,
        type,
        cardinality,
        annotation,
        Optional.of(annotation.value()).filter(text -> !text.equals(Setting.NONE)));
  }

  public boolean isRequired() {
    return cardinality == ValueCardinality.ONE && defaultText().isEmpty();
  }

  /** Returns whether a training node's output can be wired in place of a value. */
  public boolean isPort() {
    return type == Model.class && cardinality != ValueCardinality.LIST;
  }

  /** Returns an enum's YAML names in declaration order; empty for other types. */
  public List<String> getChoices() {
    return type.isEnum()
        ? Arrays.stream(type.getEnumConstants()).map(c -> toYamlName(((Enum<?>) c).name())).toList()
        : List.of();
  }

  /** Normalises an enum constant's name, or user input, to lower case with hyphens. */
  public static String toYamlName(String identifier) {
    return identifier.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns the type's display name, such as {@code number} or {@code list of path}. */
  public String getTypeName() {
    return (cardinality == ValueCardinality.LIST ? "list of " : "")
        + TYPE_NAMES.getOrDefault(type, "choice");
  }

  /** Returns the valid range, such as {@code 0 to 5 mm} or {@code upper, lower}; may be empty. */
  public String formatRange() {
    boolean hasMinimum = Double.isFinite(annotation.min());
    boolean hasMaximum = Double.isFinite(annotation.max());
    String bounds;
    if (hasMinimum && hasMaximum) {
      bounds = formatNumber(annotation.min()) + " to " + formatNumber(annotation.max());
    } else if (hasMinimum || hasMaximum) {
      bounds =
          hasMinimum
              ? "at least " + formatNumber(annotation.min())
              : "at most " + formatNumber(annotation.max());
    } else {
      bounds = String.join(", ", getChoices());
    }
    return (bounds + " " + annotation.unit()).strip();
  }

  /** Returns the help text with the type, range and default. */
  public String formatHelp() {
    String range = formatRange().isEmpty() ? "" : "; " + formatRange();
    String defaultSuffix =
        defaultText().filter(t -> !t.isEmpty()).map(t -> "; default " + t).orElse("");
    return annotation.help() + " (" + getTypeName() + range + defaultSuffix + ")";
  }

  private static String formatNumber(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
