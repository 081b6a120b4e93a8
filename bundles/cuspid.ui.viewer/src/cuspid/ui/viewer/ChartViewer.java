package cuspid.ui.viewer;

import cuspid.data.Chart;
import cuspid.ui.ChartCanvas;
import cuspid.ui.Viewer;
import jakarta.inject.Inject;
import org.eclipse.swt.widgets.Composite;

/** Displays a chart. */
public final class ChartViewer implements Viewer {
  private final ChartCanvas canvas;

  @Inject
  public ChartViewer(Composite parent) {
    canvas = new ChartCanvas(parent);
  }

  @Override
  public Runnable load(Shown shown) {
    return () -> canvas.setChart((Chart) shown.value(), "");
  }
}
