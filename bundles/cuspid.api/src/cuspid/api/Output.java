package cuspid.api;

/**
 * A named, typed output port. The cache stores records of primitives, their arrays, strings, enums,
 * lists, maps and nested records (also behind a sealed interface) without a {@link Codec}.
 */
public record Output<T>(String name, Class<T> type) {
  public static <T> Output<T> of(String name, Class<T> type) {
    return new Output<>(name, type);
  }
}
