package cuspid.data;

import java.util.List;
import java.util.stream.Collectors;

/** The named inputs and outputs of a network, as its model card specifies them. */
public record TensorSignature(List<TensorSpec> inputs, List<TensorSpec> outputs) {
  public TensorSignature {
    inputs = List.copyOf(inputs);
    outputs = List.copyOf(outputs);
  }

  /** Throws unless an input has this name and accepts this shape. */
  public void requireInput(String name, long... shape) {
    getSpec(inputs, "input", name).requireShape(shape);
  }

  /** Throws unless an output has this name and accepts this shape. */
  public void requireOutput(String name, long... shape) {
    getSpec(outputs, "output", name).requireShape(shape);
  }

  /** Returns one line, such as {@code image [N=?, C=1] -> logits [N=?, C=33]}. */
  public String getDescription() {
    return formatSpecs(inputs) + " -> " + formatSpecs(outputs);
  }

  private static String formatSpecs(List<TensorSpec> specs) {
    return specs.stream()
        .map(spec -> spec.name() + " " + spec.formatShape())
        .collect(Collectors.joining(", "));
  }

  private static TensorSpec getSpec(List<TensorSpec> specs, String direction, String name) {
    return specs.stream()
        .filter(spec -> spec.name().equals(name))
        .findFirst()
        .orElseThrow(() ->
            new CuspidException(
                "the model card specifies no %s tensor '%s', only: %s"
                    .formatted(direction, name, formatSpecs(specs))));
  }
}
