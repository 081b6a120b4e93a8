package cuspid.ui;

import cuspid.data.Chart;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.ImageData;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Composite;
import org.jspecify.annotations.Nullable;

/** A canvas filled by one chart, which is rendered off the UI thread. */
public final class ChartCanvas {
  private final Canvas canvas;
  private final CoalescingExecutor renderExecutor;
  private @Nullable Chart chart;
  private @Nullable ImageData image;
  private String footnote = "";

  public ChartCanvas(Composite parent) {
    canvas = WidgetFactory.fillBothAxes(new Canvas(parent, SWT.DOUBLE_BUFFERED));
    renderExecutor = new CoalescingExecutor(canvas);
    canvas.addListener(SWT.Resize, _ -> renderAsync());
    canvas.addListener(
        SWT.Paint,
        event -> {
          if (image != null) {
            SwtImages.drawImage(event.gc, image, canvas.getClientArea());
          }
        });
  }

  public Canvas getCanvas() {
    return canvas;
  }

  public void setChart(Chart currentChart, String caveat) {
    chart = currentChart;
    footnote = caveat;
    renderAsync();
  }

  private void renderAsync() {
    Chart currentChart = chart;
    Point size = canvas.getSize();
    if (currentChart != null && size.x > 0 && size.y > 0) {
      double scale = SwtImages.getDeviceScale(canvas);
      String caveat = footnote;
      renderExecutor.submitTask(
          () -> SwtImages.toImageData(currentChart, caveat, size, scale),
          rendered -> {
            image = rendered;
            canvas.redraw();
          },
          canvas::setToolTipText);
    }
  }
}
