package cuspid.nn;

import cuspid.nn.internal.TorchScriptRunner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A call of an ATen operator as TorchScript source, with the tensors that it refers to. */
final class OperatorCall {
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_]\\w*");
  private static final Pattern STRING_LITERAL = Pattern.compile("[ -~&&[^\"\\\\]]*");

  private final List<Tensor> tensors = new ArrayList<>();
  private final String source;

  OperatorCall(String operator, @Nullable Object... arguments) {
    source =
        "torch."
            + requireMatch(IDENTIFIER, operator)
            + "("
            + formatAll(Arrays.stream(arguments))
            + ")";
  }

  String getSource() {
    return source;
  }

  Tensor[] getTensors() {
    return tensors.toArray(Tensor[]::new);
  }

  private String formatAll(Stream<? extends @Nullable Object> arguments) {
    return arguments.map(this::formatArgument).collect(Collectors.joining(", "));
  }

  private String formatArgument(@Nullable Object argument) {
    return switch (argument) {
      case null -> "None";
      case Tensor tensor -> {
        tensors.add(tensor);
        yield TorchScriptRunner.getInputName(tensors.size() - 1);
      }
      case Double number -> formatDouble(number);
      case Float number -> formatDouble(number);
      case Integer _, Long _, Short _, Byte _ -> argument.toString();
      case Boolean flag -> flag ? "True" : "False";
      case String text -> '"' + requireMatch(STRING_LITERAL, text) + '"';
      case ElementType type -> String.valueOf(type.getScalarType());
      case int[] values -> Arrays.toString(values);
      case long[] values -> Arrays.toString(values);
      case double[] values -> "[" + formatAll(Arrays.stream(values).boxed()) + "]";
      case List<?> values -> "[" + formatAll(values.stream()) + "]";
      case Map.Entry<?, ?> keyword ->
          requireMatch(IDENTIFIER, String.valueOf(keyword.getKey()))
              + "="
              + formatArgument(keyword.getValue());
      default ->
          throw new IllegalArgumentException(
              "unsupported operator argument type: " + argument.getClass().getTypeName());
    };
  }

  /** TorchScript has no literals for NaN and the infinities. */
  private static String formatDouble(double value) {
    if (Double.isFinite(value)) {
      return Double.toString(value);
    }
    return Double.isNaN(value)
        ? "float(\"nan\")"
        : value > 0 ? "float(\"inf\")" : "float(\"-inf\")";
  }

  private static String requireMatch(Pattern pattern, String text) {
    if (!pattern.matcher(text).matches()) {
      throw new IllegalArgumentException("'" + text + "' must match " + pattern);
    }
    return text;
  }
}
