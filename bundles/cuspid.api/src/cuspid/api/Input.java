package cuspid.api;

/** A named, typed input port. */
public record Input<T>(String name, Class<T> type, Arity arity) {
  /** The number of wires that a port accepts. */
  public enum Arity {
    ONE,
    OPTIONAL,
    /**
     * One or more. All variants of a sweep arrive at this port, instead of multiplying the node.
     */
    MANY,
    /** As {@link #MANY}, but it may be left unwired. */
    ANY
  }

  /** Returns whether the type of {@code output} is assignable to this port. */
  public boolean acceptsOutput(Output<?> output) {
    return type.isAssignableFrom(output.type());
  }

  public static <T> Input<T> of(String name, Class<T> type) {
    return new Input<>(name, type, Arity.ONE);
  }

  public static <T> Input<T> optional(String name, Class<T> type) {
    return new Input<>(name, type, Arity.OPTIONAL);
  }

  public static <T> Input<T> many(String name, Class<T> type) {
    return new Input<>(name, type, Arity.MANY);
  }

  public static <T> Input<T> any(String name, Class<T> type) {
    return new Input<>(name, type, Arity.ANY);
  }
}
