package cuspid.engine.plan;

import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.catalogue.ModelRegistry;
import cuspid.engine.catalogue.NameSuggestions;
import cuspid.engine.catalogue.SettingSpec;
import cuspid.engine.catalogue.SettingSpec.ValueCardinality;
import cuspid.engine.policy.SimulatedModelPolicy;
import cuspid.engine.store.PathRedactor;
import cuspid.model.ExperimentFile;
import cuspid.model.Value;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Converts a YAML value to the type of its setting.
 *
 * @param baseDirectory against which relative paths are resolved
 */
record SettingParser(SettingSpec spec, Path baseDirectory, ModelRegistry models) {
  /** A value that is invalid for its setting. */
  static final class InvalidSettingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String remedy;

    InvalidSettingException(String summary, String remedy) {
      super(summary);
      this.remedy = remedy;
    }

    String getRemedy() {
      return remedy;
    }
  }

  /** A setting's typed value, with its source text. */
  record ParsedValue(Object value, String sourceText) {}

  ParsedValue parseValue(Value value) {
    if (value.isNull()) {
      return parseDefault();
    }
    String sourceText = value.toPlainText();
    Object typedValue =
        switch (spec.cardinality()) {
          case ONE -> parseScalar(value);
          case OPTIONAL -> Optional.of(parseScalar(value));
          case LIST ->
              (value instanceof Value.SequenceValue(var items) ? items : List.of(value))
                  .stream().map(this::parseScalar).toList();
        };
    return new ParsedValue(typedValue, sourceText);
  }

  private ParsedValue parseDefault() {
    if (spec.isRequired()) {
      throw new InvalidSettingException(
          spec.name() + " is not set", "Set it: " + spec.formatHelp());
    }
    Optional<String> text =
        spec.defaultText().filter(t -> !t.isEmpty() || spec.cardinality() == ValueCardinality.ONE);
    if (text.isEmpty()) {
      return new ParsedValue(
          spec.cardinality() == ValueCardinality.LIST ? List.of() : Optional.empty(), "");
    }
    ParsedValue parsed =
        parseValue(
            spec.cardinality() == ValueCardinality.LIST
                ? Value.parseUserInput(text.get())
                : Value.of(text.get()));
    if (parsed.value() instanceof Model model && !SimulatedModelPolicy.permitsDefault(model)) {
      throw new InvalidSettingException(
          "the default model " + model.name() + " was trained only on simulated data",
          "To use it anyway, set it explicitly: " + spec.name() + ": " + model.name());
    }
    return parsed;
  }

  private Object parseScalar(Value value) {
    if (!(value instanceof Value.ScalarValue(var text, var _))) {
      throw new InvalidSettingException(
          spec.name() + " cannot be " + value.toYaml(),
          spec.cardinality() == ValueCardinality.LIST
              ? "Write [A, B], or {sweep: [[A], [B, C]]} to try several lists."
              : "Give one value, or {sweep: [A, B]} to try several.");
    }
    Class<?> type = spec.type();
    if ((type == Path.class || type == Model.class) && text.startsWith(PathRedactor.PLACEHOLDER)) {
      throw new InvalidSettingException(
          "the path of " + spec.name() + " is not recorded outside .cuspid-run",
          "Set it, as in --set NODE." + spec.name() + "=PATH.");
    }
    if (type == String.class) {
      return text;
    }
    if (type == Path.class) {
      return parsePath(text);
    }
    if (type == Model.class) {
      return parseModel(text);
    }
    if (type == Boolean.class) {
      return parseBoolean(text);
    }
    return type.isEnum() ? parseEnum(text) : parseNumber(text);
  }

  private boolean parseBoolean(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw createError(text, "Write true or false.");
    };
  }

  private Object parseEnum(String text) {
    int index = spec.getChoices().indexOf(SettingSpec.toYamlName(text.strip()));
    if (index < 0) {
      throw createError(text, "Choose from " + spec.formatRange() + ".");
    }
    return spec.type().getEnumConstants()[index];
  }

  private Object parseNumber(String text) {
    BigDecimal number;
    try {
      number = new BigDecimal(text.strip().replace("_", ""));
    } catch (NumberFormatException _) {
      String unit = spec.annotation().unit().isEmpty() ? "" : ", in " + spec.annotation().unit();
      throw createError(text, "Write only a number" + unit + ", with a point for any decimals.");
    }
    if (spec.type() != Double.class && text.matches("[1-9][0-9]{0,2}\\.[0-9]{3}")) {
      throw createError(text, "Write an integer without a decimal point or thousands separator.");
    }
    double doubleValue = number.doubleValue();
    if (!Double.isFinite(doubleValue)
        || doubleValue < spec.annotation().min()
        || doubleValue > spec.annotation().max()) {
      throw createError(
          text,
          Double.isFinite(doubleValue)
              ? "It must be " + spec.formatRange() + "."
              : "Use a smaller magnitude.");
    }
    try {
      if (spec.type() == Integer.class) {
        return number.intValueExact();
      }
      if (spec.type() == Long.class) {
        return number.longValueExact();
      }
      return doubleValue;
    } catch (ArithmeticException _) {
      throw createError(
          text,
          doubleValue == Math.rint(doubleValue) ? "Use a smaller magnitude." : "Write an integer.");
    }
  }

  /** A missing list element is left to the node, where it fails one case instead of the run. */
  private Path parsePath(String text) {
    if (text.isEmpty()) {
      throw createError("empty", "Specify a file or a directory.");
    }
    try {
      Path path = baseDirectory.resolve(ExperimentFile.expandHomeDirectory(text)).normalize();
      if (spec.cardinality() != ValueCardinality.LIST && !Files.exists(path)) {
        throw new InvalidSettingException(
            spec.name() + " is " + text + ", but there is no " + path,
            "Specify a file or directory that exists. A relative path starts at "
                + baseDirectory
                + ".");
      }
      return path;
    } catch (InvalidPathException e) {
      throw createError(text, "It is not a valid path: " + e.getReason() + ".");
    }
  }

  private Model parseModel(String text) {
    try {
      return models
          .findModel(ExperimentFile.expandHomeDirectory(text), baseDirectory)
          .orElseThrow(() -> createMissingModelError(text));
    } catch (CuspidException | UncheckedIOException | InvalidPathException e) {
      throw new InvalidSettingException(
          ErrorMessages.formatError(e), "Specify a directory that a training node wrote.");
    }
  }

  private InvalidSettingException createMissingModelError(String name) {
    return models
        .findUpgradeStep(name)
        .map(step -> new InvalidSettingException("model " + name + " is retired", step))
        .orElseGet(() ->
            new InvalidSettingException(
                name + " is neither an installed model nor a directory",
                NameSuggestions.suggestNearest(name, models.listNames())
                    .orElse(
                        "See `cuspid models`, or wire a training node to " + spec.name() + ".")));
  }

  private InvalidSettingException createError(String text, String remedy) {
    return new InvalidSettingException(spec.name() + " cannot be " + text, remedy);
  }
}
