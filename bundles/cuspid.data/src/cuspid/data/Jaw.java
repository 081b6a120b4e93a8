package cuspid.data;

import java.util.Locale;

/** The maxilla or the mandible. */
public enum Jaw {
  UPPER,
  LOWER;

  public Jaw opposite() {
    return this == UPPER ? LOWER : UPPER;
  }

  /** The name in files and messages: {@code upper} or {@code lower}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
