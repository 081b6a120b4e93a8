package cuspid.ui.viewer.mesh;

import cuspid.render.OrthographicCamera;
import cuspid.render.RgbImage;
import java.util.List;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Canvas;

/** Renders frames of the 3D view on a canvas. All sizes are in device pixels. */
interface ViewportRenderer {
  /** A pane and its position, relative to the top left corner. */
  record PaneTile(MeshViewModel.ViewPane pane, int x, int y, OrthographicCamera camera) {}

  /** A rasterised text label and its position. */
  record TextOverlay(RgbImage picture, int x, int y) {
    Rectangle getBounds() {
      return new Rectangle(x, y, picture.getWidth(), picture.getHeight());
    }
  }

  /** The content of one frame. */
  record RenderFrame(
      int width,
      int height,
      int background,
      double boundingRadius,
      List<PaneTile> tiles,
      List<TextOverlay> overlays) {}

  Canvas canvas();

  void paintFrame(RenderFrame frame, GC gc);

  RgbImage captureImage(RenderFrame frame);
}
