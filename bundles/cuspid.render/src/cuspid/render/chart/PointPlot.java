package cuspid.render.chart;

import cuspid.data.Chart;
import java.awt.BasicStroke;
import java.awt.Color;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.data.xy.DefaultXYDataset;

/** Scatter and line plots. */
final class PointPlot {
  private PointPlot() {}

  static XYPlot createPlot(Chart.Xy chart) {
    DefaultXYDataset data = new DefaultXYDataset();
    XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer();
    renderer.setDrawOutlines(false);
    renderer.setDrawSeriesLineAsPath(true);
    // Series are keyed by index, because names need not be unique.
    renderer.setLegendItemLabelGenerator((_, series) -> chart.series().get(series).name());
    for (int series = 0; series < chart.series().size(); series++) {
      Chart.Points points = chart.series().get(series);
      boolean guide = points.mark() == Chart.Mark.GUIDE;
      data.addSeries(series, new double[][] {points.x(), points.y()});
      renderer.setSeriesShapesVisible(series, points.mark() == Chart.Mark.DOTS);
      renderer.setSeriesLinesVisible(series, points.mark() != Chart.Mark.DOTS);
      renderer.setSeriesVisibleInLegend(series, !guide);
      renderer.setSeriesPaint(series, guide ? Color.GRAY : ChartStyle.getSeriesColour(series));
      renderer.setSeriesStroke(series, guide ? ChartStyle.THIN_STROKE : new BasicStroke(1.8f));
      renderer.setSeriesShape(series, ChartStyle.createMarker(2.5));
    }
    XYPlot plot =
        ChartStyle.createPlot(
            data,
            ChartStyle.createNumberAxis(chart.x()),
            ChartStyle.createNumberAxis(chart.y()),
            renderer);
    ChartStyle.applyBounds(plot.getDomainAxis(), chart.x());
    ChartStyle.applyBounds(plot.getRangeAxis(), chart.y());
    return plot;
  }
}
