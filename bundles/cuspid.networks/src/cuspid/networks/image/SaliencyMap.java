package cuspid.networks.image;

import cuspid.render.ColourMap;
import cuspid.render.ColourPalette;
import cuspid.render.RgbImage;
import java.util.List;

/**
 * A low-resolution saliency map that covers a whole image.
 *
 * @param values from 0 to 1, in row-major order
 */
public record SaliencyMap(int width, int height, float[] values) {
  /**
   * Pale yellow to dark red. The first stop is barely visible, because low saliency is transparent.
   */
  public static final ColourMap COLOUR_MAP =
      new ColourMap(0, 1, List.of(0xffffb2, 0xfed976, 0xfd8d3c, 0xe31a1c, 0x800026));

  /**
   * Interpolates bilinearly at coordinates relative to the image width and height, from the top
   * left.
   */
  public double interpolate(double relativeX, double relativeY) {
    double x = Math.clamp(relativeX * width - 0.5, 0, width - 1);
    double y = Math.clamp(relativeY * height - 0.5, 0, height - 1);
    int top = (int) y;
    double above = interpolateRow(top, x);
    return above + (y - top) * (interpolateRow(Math.min(top + 1, height - 1), x) - above);
  }

  private double interpolateRow(int row, double x) {
    int left = (int) x;
    float leftValue = values[row * width + left];
    return leftValue
        + (x - left) * (values[row * width + Math.min(left + 1, width - 1)] - leftValue);
  }

  /** Returns a greyscale copy of {@code image}, of any size, with this map overlaid. */
  public RgbImage overlayOn(RgbImage image) {
    var overlay = new RgbImage(image.getWidth(), image.getHeight(), 0);
    for (int i = 0; i < overlay.getPixels().length; i++) {
      int rgb = image.getPixels()[i];
      int grey = (2 * (rgb >> 16 & 0xff) + 5 * (rgb >> 8 & 0xff) + (rgb & 0xff)) / 8;
      int row = i / image.getWidth();
      double saliency =
          interpolate(
              (i % image.getWidth() + 0.5) / image.getWidth(), (row + 0.5) / image.getHeight());
      overlay.getPixels()[i] = blendColour(grey * 0x010101, saliency);
    }
    return overlay;
  }

  /** Blends {@code rgb} with the colour for {@code saliency}. */
  public static int blendColour(int rgb, double saliency) {
    return ColourPalette.interpolateColour(
        rgb, COLOUR_MAP.mapValue(saliency), 0.7 * Math.min(1, 2.5 * saliency));
  }
}
