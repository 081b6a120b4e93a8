package cuspid.ui.viewer.mesh;

import cuspid.ui.SwtImages;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.Cursor;
import org.eclipse.swt.graphics.ImageData;
import org.eclipse.swt.widgets.Control;

/**
 * Provides the brush outline as a mouse cursor, which tracks the pointer without redrawing the
 * canvas.
 */
final class BrushCursorCache {
  /** In points. Operating systems limit the cursor size. */
  private static final int MAX_RADIUS = 120;

  private final Control canvas;
  private final Map<Integer, Cursor> cursorsByRadius = new HashMap<>();

  BrushCursorCache(Control canvas) {
    this.canvas = canvas;
    canvas.addListener(SWT.Dispose, _ -> cursorsByRadius.values().forEach(Cursor::dispose));
  }

  /** {@code radius} is in points. Returns a crosshair if it is outside the displayable range. */
  Cursor getCursor(double radius) {
    return radius < 3 || radius > MAX_RADIUS
        ? canvas.getDisplay().getSystemCursor(SWT.CURSOR_CROSS)
        : cursorsByRadius.computeIfAbsent((int) Math.round(radius), this::createCursor);
  }

  /** A black circle inside a white one, visible on any background. */
  private Cursor createCursor(int radius) {
    int centre = radius + 2;
    int size = 2 * centre + 1;
    ImageData image = SwtImages.toImageData(size, size, new int[size * size]);
    image.alphaData = new byte[size * size];
    for (int y = 0; y < size; y++) {
      for (int x = 0; x < size; x++) {
        double signedDistance = Math.hypot(x - centre, y - centre) - radius;
        image.setPixel(x, y, signedDistance > 0 ? 0xffffff : 0);
        image.setAlpha(x, y, (int) (255 * Math.clamp(1.6 - Math.abs(signedDistance), 0, 1)));
      }
    }
    return new Cursor(canvas.getDisplay(), image, centre, centre);
  }
}
