package cuspid.ui.viewer.mesh;

import cuspid.data.Vec3;
import cuspid.render.ColourPalette;
import cuspid.render.RgbImage;
import cuspid.ui.SwtImages;
import java.util.List;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.widgets.Canvas;

/** The slower fallback without OpenGL. It uses the software rasteriser of the reports' images. */
record SoftwareRenderer(Canvas canvas) implements ViewportRenderer {
  @Override
  public void paintFrame(RenderFrame frame, GC gc) {
    SwtImages.drawImage(gc, SwtImages.toImageData(captureImage(frame)), canvas.getClientArea());
  }

  @Override
  public RgbImage captureImage(RenderFrame frame) {
    var target = new RgbImage(frame.width(), frame.height(), frame.background());
    for (PaneTile tile : frame.tiles()) {
      RgbImage source = tile.pane().scene().renderImage(tile.camera(), frame.background());
      for (MeshViewModel.ToothBoundingBox box : tile.pane().boxes()) {
        List<Vec3> endpoints =
            box.getEdgeEndpoints().stream().map(tile.camera()::projectToPixels).toList();
        for (int i = 0; i < endpoints.size(); i += 2) {
          source.drawPolyline(
              ColourPalette.getToothColour(box.fdi()),
              2,
              endpoints.get(i).x(),
              endpoints.get(i).y(),
              endpoints.get(i + 1).x(),
              endpoints.get(i + 1).y());
        }
      }
      blitImage(source, target, tile.x(), tile.y());
    }
    frame
        .overlays()
        .forEach(overlay -> blitImage(overlay.picture(), target, overlay.x(), overlay.y()));
    return target;
  }

  private static void blitImage(RgbImage source, RgbImage target, int left, int top) {
    for (int y = Math.max(0, -top);
        y < Math.min(source.getHeight(), target.getHeight() - top);
        y++) {
      for (int x = Math.max(0, -left);
          x < Math.min(source.getWidth(), target.getWidth() - left);
          x++) {
        target.getPixels()[(top + y) * target.getWidth() + left + x] =
            source.getPixels()[y * source.getWidth() + x];
      }
    }
  }
}
