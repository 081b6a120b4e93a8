package cuspid.data;

import java.math.BigDecimal;

/**
 * A trained network: on disk, a directory with {@code model.json} and {@code weights.safetensors}.
 *
 * @param weights the bytes of the safetensors file
 */
public record Model(String name, ModelCard card, byte[] weights) {
  /** Throws unless the card's task is {@code task}. */
  public Model requireTask(String task) {
    if (!card.task().equals(task)) {
      throw new CuspidException(
          "model '%s' has task %s, but this node needs a %s".formatted(name, card.task(), task));
    }
    return this;
  }

  /** Throws unless the card's input is {@code input}. */
  public Model requireInput(String input) {
    if (!card.input().equals(input)) {
      throw new CuspidException(
          "model '%s' takes input %s, not %s".formatted(name, card.input(), input));
    }
    return this;
  }

  /** Returns a numeric parameter of the card, and throws unless it is in the closed range. */
  public double getNumber(String key, double minimum, double maximum) {
    double value = getNumber(key);
    if (!(value >= minimum && value <= maximum)) {
      String range = formatNumber(minimum) + " to " + formatNumber(maximum);
      throw new CuspidException(
          "model '%s': card parameter %s must be %s, but is %s"
              .formatted(name, key, range, getParameter(key)));
    }
    return value;
  }

  private static String formatNumber(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  /** Returns a numeric parameter of the card. */
  public double getNumber(String key) {
    try {
      return Double.parseDouble(getParameter(key));
    } catch (NumberFormatException e) {
      throw new CuspidException(
          "model '%s': card parameter %s must be a number, but is '%s'"
              .formatted(name, key, getParameter(key)),
          e);
    }
  }

  /** Returns a parameter of the card, and throws if it is missing. */
  public String getParameter(String key) {
    String value = card.parameters().get(key);
    if (value == null) {
      throw new CuspidException("model '%s': card parameter %s is missing".formatted(name, key));
    }
    return value;
  }
}
