package cuspid.ui.viewer;

import cuspid.data.Photo;
import cuspid.ui.SwtImages;
import cuspid.ui.Viewer;
import cuspid.ui.WidgetFactory;
import jakarta.inject.Inject;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.graphics.ImageData;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Composite;
import org.jspecify.annotations.Nullable;

/**
 * Displays a photograph. The wheel zooms about the cursor, and a double click fits the image to the
 * canvas.
 */
public final class PhotoViewer implements Viewer {
  private final Canvas canvas;
  private @Nullable Image image;
  private @Nullable Rectangle zoomedBounds;
  private Point mousePosition = new Point(0, 0);

  @Inject
  public PhotoViewer(Composite parent) {
    canvas = WidgetFactory.fillBothAxes(new Canvas(parent, SWT.DOUBLE_BUFFERED));
    canvas.addListener(
        SWT.Paint,
        event -> {
          if (image != null) {
            Rectangle destination = getImageBounds();
            event.gc.drawImage(
                image,
                0,
                0,
                image.getBounds().width,
                image.getBounds().height,
                destination.x,
                destination.y,
                destination.width,
                destination.height);
          }
        });
    canvas.addListener(
        SWT.MouseWheel,
        event -> {
          Rectangle currentBounds = getImageBounds();
          double factor =
              Math.clamp(currentBounds.width * Math.pow(1.06, event.count), 64, 30_000)
                  / currentBounds.width;
          setZoomedBounds(
              new Rectangle(
                  (int) (event.x - (event.x - currentBounds.x) * factor),
                  (int) (event.y - (event.y - currentBounds.y) * factor),
                  (int) (currentBounds.width * factor),
                  (int) (currentBounds.height * factor)));
        });
    canvas.addListener(
        SWT.MouseMove,
        event -> {
          if ((event.stateMask & SWT.BUTTON1) != 0) {
            Rectangle currentBounds = getImageBounds();
            setZoomedBounds(
                new Rectangle(
                    currentBounds.x + event.x - mousePosition.x,
                    currentBounds.y + event.y - mousePosition.y,
                    currentBounds.width,
                    currentBounds.height));
          }
          mousePosition = new Point(event.x, event.y);
        });
    canvas.addListener(SWT.MouseDoubleClick, _ -> setZoomedBounds(null));
    canvas.addListener(SWT.Dispose, _ -> replaceImage(null));
  }

  @Override
  public Runnable load(Shown shown) {
    var photo = (Photo) shown.value();
    ImageData data = SwtImages.toImageData(photo.width(), photo.height(), photo.pixels());
    return () -> {
      replaceImage(new Image(canvas.getDisplay(), data));
      setZoomedBounds(null);
    };
  }

  private Rectangle getImageBounds() {
    Rectangle clientArea = canvas.getClientArea();
    return zoomedBounds != null
        ? zoomedBounds
        : image == null
            ? clientArea
            : SwtImages.fitCentred(image.getBounds().width, image.getBounds().height, clientArea);
  }

  private void setZoomedBounds(@Nullable Rectangle bounds) {
    zoomedBounds = bounds;
    canvas.redraw();
  }

  private void replaceImage(@Nullable Image newImage) {
    if (image != null) {
      image.dispose();
    }
    image = newImage;
  }
}
