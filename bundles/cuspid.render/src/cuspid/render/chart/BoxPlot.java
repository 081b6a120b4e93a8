package cuspid.render.chart;

import cuspid.data.Chart;
import cuspid.stats.SampleSummary;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Dimension;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import org.jfree.chart.LegendItem;
import org.jfree.chart.LegendItemCollection;
import org.jfree.chart.annotations.XYBoxAnnotation;
import org.jfree.chart.annotations.XYLineAnnotation;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/**
 * Tukey box plots. JFreeChart's renderer would merge outliers, hide far outliers, and define
 * quartiles differently from the tables.
 */
final class BoxPlot {
  private static final double WHISKER_IQR_FACTOR = 1.5;

  /** The fraction of a category's width that its boxes occupy. */
  private static final double CATEGORY_FILL_FRACTION = 0.76;

  private BoxPlot() {}

  static Dimension getPreferredSize(Chart.Boxes chart) {
    int maxLabelLength = chart.categories().stream().mapToInt(String::length).max().orElse(0);
    int categoryWidth = Math.max(8 * maxLabelLength + 8, 22 * chart.series().size() + 16);
    return new Dimension(
        Math.clamp(80 + (long) categoryWidth * chart.categories().size(), 460, 940), 400);
  }

  static XYPlot createPlot(Chart.Boxes chart) {
    XYSeriesCollection outliers = new XYSeriesCollection();
    XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer(false, true);
    renderer.setDrawOutlines(false);
    LegendItemCollection legend = new LegendItemCollection();
    int seriesCount = chart.series().size();
    for (int series = 0; series < seriesCount; series++) {
      Chart.Samples samples = chart.series().get(series);
      Color colour = ChartStyle.getSeriesColour(series);
      XYSeries points = new XYSeries(series, false);
      for (int category = 0; category < samples.values().size(); category++) {
        double x = category + CATEGORY_FILL_FRACTION * ((series + 0.5) / seriesCount - 0.5);
        double[] values = samples.values().get(category);
        addBox(
            renderer,
            points,
            x,
            Math.min(0.2, 0.4 * CATEGORY_FILL_FRACTION / seriesCount),
            colour,
            values);
      }
      outliers.addSeries(points);
      renderer.setSeriesPaint(series, colour);
      renderer.setSeriesShape(series, ChartStyle.createMarker(1.7));
      legend.add(new LegendItem(samples.name(), colour));
    }
    outliers.addSeries(createRangeSeries(chart));
    renderer.setSeriesShapesVisible(seriesCount, false);
    XYPlot plot =
        ChartStyle.createPlot(
            outliers,
            ChartStyle.createCategoryAxis(chart.xLabel(), chart.categories()),
            ChartStyle.createNumberAxis(chart.y()),
            renderer);
    plot.setFixedLegendItems(legend);
    ChartStyle.applyBounds(plot.getRangeAxis(), chart.y());
    return plot;
  }

  /** Axis auto-ranging ignores annotations, so these invisible points mark the data range. */
  private static XYSeries createRangeSeries(Chart.Boxes chart) {
    DoubleSummaryStatistics statistics =
        chart.series().stream()
            .flatMap(samples -> samples.values().stream())
            .flatMapToDouble(Arrays::stream)
            .filter(Double::isFinite)
            .summaryStatistics();
    XYSeries rangeSeries = new XYSeries(chart.series().size());
    if (statistics.getCount() > 0) {
      rangeSeries.add(0, statistics.getMin());
      rangeSeries.add(0, statistics.getMax());
    }
    return rangeSeries;
  }

  private static void addBox(
      XYLineAndShapeRenderer renderer,
      XYSeries outliers,
      double x,
      double halfWidth,
      Color colour,
      double... values) {
    SampleSummary summary = SampleSummary.of(values);
    if (summary.n() == 0) {
      return;
    }
    double whiskerLength = WHISKER_IQR_FACTOR * (summary.q3() - summary.q1());
    DoubleSummaryStatistics inliers = new DoubleSummaryStatistics();
    for (double value : Arrays.stream(values).filter(Double::isFinite).distinct().toArray()) {
      if (value < summary.q1() - whiskerLength || value > summary.q3() + whiskerLength) {
        outliers.add(x, value);
      } else {
        inliers.accept(value);
      }
    }
    renderer.addAnnotation(
        new XYLineAnnotation(
            x, inliers.getMin(), x, inliers.getMax(), ChartStyle.THIN_STROKE, colour));
    renderer.addAnnotation(
        new XYBoxAnnotation(
            x - halfWidth,
            summary.q1(),
            x + halfWidth,
            summary.q3(),
            ChartStyle.THIN_STROKE,
            colour,
            ChartStyle.createTint(colour, 0.35)));
    renderer.addAnnotation(
        new XYLineAnnotation(
            x - halfWidth,
            summary.median(),
            x + halfWidth,
            summary.median(),
            new BasicStroke(2, BasicStroke.CAP_BUTT, BasicStroke.JOIN_MITER),
            colour.darker()));
  }
}
