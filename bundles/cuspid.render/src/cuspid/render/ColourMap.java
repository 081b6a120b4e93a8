package cuspid.render;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/**
 * Maps values from {@code low} to {@code high} to colours. Values outside the range are clamped,
 * and NaN is grey.
 *
 * @param stops evenly spaced colours
 */
public record ColourMap(double low, double high, List<Integer> stops) {
  private static final int NAN_COLOUR = 0xd0d0d0;

  /** Viridis, a perceptually uniform sequential map. */
  public static ColourMap createViridis(double low, double high) {
    return new ColourMap(
        low,
        high,
        List.of(
            0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30,
            0xfde725));
  }

  /** Blue below the midpoint and red above it, for signed values. */
  public static ColourMap createDiverging(double low, double high) {
    return new ColourMap(low, high, List.of(0x2166ac, 0x92c5de, 0xf7f7f7, 0xf4a582, 0xb2182b));
  }

  /** Red at occlusal contacts, as with articulating paper, and pale at {@code maxDistance}. */
  public static ColourMap createOcclusalClearance(double maxDistance) {
    return new ColourMap(0, maxDistance, List.of(0xd7191c, 0xfdb340, 0xbfe08a, 0x8fc4e6, 0xdfe9f5));
  }

  public int mapValue(double value) {
    if (Double.isNaN(value)) {
      return NAN_COLOUR;
    }
    double fraction = high == low ? 0.5 : Math.clamp((value - low) / (high - low), 0, 1);
    double position = fraction * (stops.size() - 1);
    int stop = Math.min((int) position, stops.size() - 2);
    return ColourPalette.interpolateColour(stops.get(stop), stops.get(stop + 1), position - stop);
  }

  public int[] mapValues(float[] values) {
    int[] colours = new int[values.length];
    for (int i = 0; i < colours.length; i++) {
      colours[i] = mapValue(values[i]);
    }
    return colours;
  }

  /**
   * Returns a copy of {@code image} with a colour bar, its range labels and {@code title} below it.
   */
  public RgbImage withLegend(RgbImage image, String title) {
    int fontSize = Math.max(9, image.getWidth() / 56);
    RgbImage extendedImage = image.padBottom(5 * fontSize);
    int left = image.getWidth() / 4;
    int barLength = image.getWidth() / 2;
    int top = image.getHeight() + fontSize / 2;
    for (int x = 0; x < barLength; x++) {
      int rgb = mapValue(low + (high - low) * (x + 0.5) / barLength);
      for (int y = top; y < top + fontSize; y++) {
        extendedImage.getPixels()[y * extendedImage.getWidth() + left + x] = rgb;
      }
    }
    double centreY = top + fontSize / 2.0;
    extendedImage.drawText(
        formatLabel(low),
        left - fontSize - RgbImage.measureTextWidth(formatLabel(low), fontSize),
        centreY,
        fontSize,
        ColourPalette.FOREGROUND);
    extendedImage.drawText(
        formatLabel(high),
        left + barLength + fontSize,
        centreY,
        fontSize,
        ColourPalette.FOREGROUND);
    extendedImage.drawLabel(title, image.getWidth() / 2.0, centreY + 2.2 * fontSize, fontSize);
    return extendedImage;
  }

  private static String formatLabel(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
