package cuspid.ui;

import org.eclipse.swt.graphics.Color;

/**
 * The colours of custom-painted content, as 0xRRGGBB. Native widgets are styled by the files in
 * css/.
 */
public record Theme(
    boolean dark,
    int background,
    int nodeBackground,
    int border,
    int foreground,
    int muted,
    int accent,
    int success,
    int error) {
  public static final Theme LIGHT =
      new Theme(
          false, 0xf4f6f8, 0xffffff, 0xa9b3bf, 0x1c2430, 0x5d6875, 0x0b6bb5, 0x187a55, 0xc2352b);
  public static final Theme DARK =
      new Theme(
          true, 0x1f2226, 0x33383f, 0x69727d, 0xe8ebee, 0xa4adb8, 0x62b4f0, 0x55c79c, 0xff8a80);

  /** Returns black or white, whichever is legible on the background {@code rgb}. */
  public static int getContrastingTextColour(int rgb) {
    Color colour = SwtImages.toColour(rgb);
    return 3 * colour.getRed() + 6 * colour.getGreen() + colour.getBlue() > 1350
        ? LIGHT.foreground
        : 0xffffff;
  }
}
