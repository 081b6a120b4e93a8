package cuspid.render.chart;

import cuspid.data.Chart;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Shape;
import java.awt.Stroke;
import java.awt.geom.Ellipse2D;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.SymbolAxis;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.xy.XYDataset;

/** The common, print-ready style of all charts. */
final class ChartStyle {
  static final Color FOREGROUND = new Color(0x222222);
  static final Stroke THIN_STROKE = new BasicStroke(1);

  /** The Okabe-Ito palette, which is distinguishable with any type of colour vision deficiency. */
  private static final int[] SERIES_COLOURS = {
    0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x555555, 0xF0E442
  };

  private ChartStyle() {}

  static Font createFont(int size) {
    return new Font(Font.SANS_SERIF, Font.PLAIN, size);
  }

  static Color getSeriesColour(int series) {
    return new Color(SERIES_COLOURS[series % SERIES_COLOURS.length]);
  }

  /** Interpolates from white at {@code strength} 0 to {@code colour} at 1. */
  static Color createTint(Color colour, double strength) {
    float[] rgb = colour.getRGBColorComponents(null);
    float fraction = (float) strength;
    return new Color(
        1 - fraction * (1 - rgb[0]), 1 - fraction * (1 - rgb[1]), 1 - fraction * (1 - rgb[2]));
  }

  static Shape createMarker(double radius) {
    return new Ellipse2D.Double(-radius, -radius, 2 * radius, 2 * radius);
  }

  static NumberAxis createNumberAxis(Chart.Axis axis) {
    NumberAxis numberAxis = new NumberAxis(axis.label());
    numberAxis.setAutoRangeIncludesZero(false);
    numberAxis.setStandardTickUnits(NumberAxis.createStandardTickUnits(Locale.ROOT));
    numberAxis.setTickLabelInsets(new RectangleInsets(8, 4, 8, 4));
    if (axis.min() != null && axis.max() != null && axis.max() - axis.min() <= 1) {
      numberAxis.setNumberFormatOverride(
          new DecimalFormat("0.00##", DecimalFormatSymbols.getInstance(Locale.ROOT)));
    }
    return numberAxis;
  }

  /**
   * Applies the specified bounds. {@code plotAxis} must already belong to its plot, so that it has
   * the data range.
   */
  static void applyBounds(ValueAxis plotAxis, Chart.Axis axis) {
    double min = axis.min() == null ? plotAxis.getLowerBound() : axis.min();
    double max = axis.max() == null ? plotAxis.getUpperBound() : axis.max();
    double margin = 0.025 * (max - min); // The margin prevents clipping of a marker on a bound.
    if (margin > 0) {
      plotAxis.setRange(min - margin, max + margin);
    }
  }

  /** Creates an axis with one category name at each integer. */
  static SymbolAxis createCategoryAxis(String label, List<String> names) {
    SymbolAxis axis = new SymbolAxis(label.isEmpty() ? null : label, names.toArray(String[]::new));
    axis.setGridBandsVisible(false);
    axis.setRange(-0.5, Math.max(1, names.size()) - 0.5);
    axis.setTickLabelInsets(new RectangleInsets(2, 0, 0, 0));
    return axis;
  }

  static XYPlot createPlot(
      XYDataset data, ValueAxis x, ValueAxis y, XYLineAndShapeRenderer renderer) {
    XYPlot plot = new XYPlot(data, x, y, renderer);
    plot.setOutlineVisible(false);
    plot.setDomainGridlinesVisible(false);
    plot.setRangeGridlinePaint(new Color(0xE4E4E4));
    plot.setRangeGridlineStroke(THIN_STROKE);
    for (ValueAxis axis : List.of(x, y)) {
      axis.setLabelFont(createFont(12));
      axis.setTickLabelFont(createFont(11));
      axis.setLabelPaint(FOREGROUND);
      axis.setTickLabelPaint(FOREGROUND);
      axis.setAxisLinePaint(FOREGROUND);
    }
    return plot;
  }
}
