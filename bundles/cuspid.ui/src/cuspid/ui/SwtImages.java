package cuspid.ui;

import cuspid.data.Chart;
import cuspid.render.RgbImage;
import cuspid.render.chart.Charts;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import org.eclipse.swt.graphics.Color;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.graphics.ImageData;
import org.eclipse.swt.graphics.PaletteData;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Control;

/** Converts Cuspid's colours, images and charts to SWT types. */
public final class SwtImages {
  private static final PaletteData RGB_MASKS = new PaletteData(0xff0000, 0xff00, 0xff);

  private SwtImages() {}

  public static Color toColour(int rgb) {
    return new Color(rgb >> 16 & 0xff, rgb >> 8 & 0xff, rgb & 0xff);
  }

  public static ImageData toImageData(RgbImage picture) {
    return toImageData(picture.getWidth(), picture.getHeight(), picture.getPixels());
  }

  /** {@code pixels} are 0xRRGGBB in row-major order. */
  public static ImageData toImageData(int width, int height, int[] pixels) {
    var data = new ImageData(width, height, 24, RGB_MASKS);
    data.setPixels(0, 0, width * height, pixels, 0);
    return data;
  }

  /** Renders a chart at {@code size} points, with {@code scale} pixels per point. */
  public static ImageData toImageData(Chart chart, String footnote, Point size, double scale) {
    int width = (int) (size.x * scale);
    int height = (int) (size.y * scale);
    var image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    Graphics2D graphics = image.createGraphics();
    graphics.scale(scale, scale);
    Charts.draw(chart, footnote, graphics, new Rectangle2D.Double(0, 0, size.x, size.y));
    graphics.dispose();
    return toImageData(width, height, image.getRGB(0, 0, width, height, null, 0, width));
  }

  /** Returns the device pixels per point. */
  public static double getDeviceScale(Control control) {
    return control.getShell().getZoom() / 100.0;
  }

  /** Draws an image scaled to fill {@code area}. */
  public static void drawImage(GC gc, ImageData data, Rectangle area) {
    var image = new Image(gc.getDevice(), data);
    gc.drawImage(image, 0, 0, data.width, data.height, area.x, area.y, area.width, area.height);
    image.dispose();
  }

  /**
   * Returns the largest rectangle with the aspect ratio {@code width : height}, centred in {@code
   * area}.
   */
  public static Rectangle fitCentred(double width, double height, Rectangle area) {
    double scale = Math.min(area.width / width, area.height / height);
    int fittedWidth = (int) (width * scale);
    int fittedHeight = (int) (height * scale);
    return new Rectangle(
        area.x + (area.width - fittedWidth) / 2,
        area.y + (area.height - fittedHeight) / 2,
        fittedWidth,
        fittedHeight);
  }
}
