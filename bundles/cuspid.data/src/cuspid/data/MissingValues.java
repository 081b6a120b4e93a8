package cuspid.data;

import org.jspecify.annotations.Nullable;

/**
 * Converts at the boundary between records, where a missing value is null, and numeric code or file
 * formats, where it is NaN or an empty string.
 */
public final class MissingValues {
  private MissingValues() {}

  public static @Nullable Double nanToNull(@Nullable Double value) {
    return value == null || value.isNaN() ? null : value;
  }

  public static double nullToNan(@Nullable Double value) {
    return value == null ? Double.NaN : value;
  }

  public static @Nullable String emptyToNull(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }

  public static String nullToEmpty(@Nullable String text) {
    return text == null ? "" : text;
  }

  static byte @Nullable [] emptyArrayToNull(byte @Nullable [] bytes) {
    return bytes == null || bytes.length == 0 ? null : bytes;
  }

  static @Nullable Integer gingivaToNull(@Nullable Integer fdi) {
    return fdi == null || fdi == Fdi.GINGIVA ? null : fdi;
  }
}
