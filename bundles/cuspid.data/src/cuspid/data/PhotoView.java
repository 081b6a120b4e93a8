package cuspid.data;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The standard views of an orthodontic photograph series. */
public enum PhotoView {
  FRONTAL,
  RIGHT_BUCCAL,
  LEFT_BUCCAL,
  UPPER_OCCLUSAL,
  LOWER_OCCLUSAL,
  EXTRAORAL_FRONTAL,
  EXTRAORAL_SMILE,
  EXTRAORAL_PROFILE;

  /** Parses a view's name in any letter case, with spaces, hyphens or underscores. */
  public static Optional<PhotoView> parse(String text) {
    String name = text.strip().toUpperCase(Locale.ROOT).replaceAll("[\\s_-]+", "_");
    return Arrays.stream(values()).filter(view -> view.name().equals(name)).findFirst();
  }
}
