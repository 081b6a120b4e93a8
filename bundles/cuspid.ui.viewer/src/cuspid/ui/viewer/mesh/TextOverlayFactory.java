package cuspid.ui.viewer.mesh;

import cuspid.data.Vec3;
import cuspid.render.ColourPalette;
import cuspid.render.OrthographicCamera;
import cuspid.render.RgbImage;
import cuspid.ui.SwtImages;
import cuspid.ui.Theme;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.jface.resource.FontDescriptor;
import org.eclipse.swt.graphics.Font;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.graphics.ImageData;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.RGB;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Control;

/** Rasterises and caches the 3D view's text labels in the system font. */
final class TextOverlayFactory {
  static final int DEFAULT_FONT_POINTS = 10;

  /** In millimetres, so that the numbers do not hide the teeth in a small view. */
  private static final double NUMBER_HEIGHT = 1.5;

  private final Control canvas;
  private final Map<List<Object>, RgbImage> cache = new HashMap<>();

  TextOverlayFactory(Control canvas) {
    this.canvas = canvas;
  }

  /** Returns {@code text} rendered on {@code background}, in device pixels. */
  RgbImage getTextImage(String text, int background, int fontPoints) {
    int zoom = canvas.getShell().getZoom();
    return cache.computeIfAbsent(
        List.of(text, background, fontPoints, zoom),
        _ -> rasteriseText(text, background, fontPoints, zoom));
  }

  /**
   * Adds the tooth numbers and then their annotations, skipping any that would overlap another
   * label.
   */
  void addToothLabels(
      ViewportRenderer.PaneTile tile,
      Map<Integer, Vec3> positions,
      List<ViewportRenderer.TextOverlay> overlays) {
    OrthographicCamera camera = tile.camera();
    int fontPoints =
        Math.clamp(
            Math.round(NUMBER_HEIGHT / camera.pixelSize() / SwtImages.getDeviceScale(canvas)),
            7,
            DEFAULT_FONT_POINTS);
    Map<Integer, ViewportRenderer.TextOverlay> numberOverlays = new TreeMap<>();
    positions.forEach((fdi, position) -> {
      ViewportRenderer.TextOverlay overlay =
          createCentredOverlay(
              getTextImage(fdi.toString(), ColourPalette.BACKGROUND, fontPoints),
              tile.x() + position.x(),
              tile.y() + position.y());
      if (position.x() >= 0
          && position.y() >= 0
          && position.x() <= camera.width()
          && position.y() <= camera.height()
          && addIfNoOverlap(overlay, overlays)) {
        numberOverlays.put(fdi, overlay);
      }
    });
    numberOverlays.forEach((fdi, number) -> {
      String annotation = tile.pane().annotations().get(fdi);
      Rectangle numberBounds = number.getBounds();
      if (annotation != null) {
        addIfNoOverlap(
            createCentredOverlay(
                getTextImage(annotation, ColourPalette.FOREGROUND, fontPoints),
                numberBounds.x + numberBounds.width / 2.0,
                numberBounds.y + 1.5 * numberBounds.height),
            overlays);
      }
    });
  }

  static ViewportRenderer.TextOverlay createCentredOverlay(RgbImage picture, double x, double y) {
    return new ViewportRenderer.TextOverlay(
        picture, (int) x - picture.getWidth() / 2, (int) y - picture.getHeight() / 2);
  }

  private static boolean addIfNoOverlap(
      ViewportRenderer.TextOverlay overlay, List<ViewportRenderer.TextOverlay> overlays) {
    return overlays.stream()
            .map(ViewportRenderer.TextOverlay::getBounds)
            .noneMatch(overlay.getBounds()::intersects)
        && overlays.add(overlay);
  }

  private RgbImage rasteriseText(String text, int background, int fontPoints, int zoom) {
    Font font =
        FontDescriptor.createFrom(canvas.getFont())
            .setHeight(fontPoints)
            .createFont(canvas.getDisplay());
    var measuringGc = new GC(canvas.getParent());
    measuringGc.setFont(font);
    Point size = measuringGc.stringExtent(text);
    measuringGc.dispose();
    var image =
        new Image(
            canvas.getDisplay(),
            (gc, width, height) -> {
              gc.setBackground(SwtImages.toColour(background));
              gc.fillRectangle(0, 0, width, height);
              gc.setForeground(SwtImages.toColour(Theme.getContrastingTextColour(background)));
              gc.setFont(font);
              gc.drawString(text, 1, 0, true);
            },
            size.x + 2,
            size.y);
    ImageData data = image.getImageData(zoom);
    image.dispose();
    font.dispose();
    var picture = new RgbImage(data.width, data.height, 0);
    for (int i = 0; i < picture.getPixels().length; i++) {
      RGB rgb = data.palette.getRGB(data.getPixel(i % data.width, i / data.width));
      picture.getPixels()[i] = rgb.red << 16 | rgb.green << 8 | rgb.blue;
    }
    return picture;
  }
}
