package cuspid.render.chart;

import cuspid.data.Chart;
import java.awt.Color;
import java.awt.Dimension;
import java.util.Arrays;
import org.jfree.chart.annotations.XYBoxAnnotation;
import org.jfree.chart.annotations.XYTextAnnotation;
import org.jfree.chart.axis.SymbolAxis;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.xy.XYSeriesCollection;

/** A heat map of counts, shaded by row-normalized value. */
final class MatrixPlot {
  private static final int CELL_SIZE = 21;
  private static final Color GRID_LINE_COLOUR = new Color(0xEEEEEE);

  private MatrixPlot() {}

  static Dimension getPreferredSize(Chart.Matrix chart) {
    return new Dimension(
        Math.max(460, 90 + CELL_SIZE * chart.columns().size()),
        Math.max(400, 120 + CELL_SIZE * chart.rows().size()));
  }

  static XYPlot createPlot(Chart.Matrix chart) {
    SymbolAxis columns = ChartStyle.createCategoryAxis(chart.columnLabel(), chart.columns());
    // Box annotations are not drawn on an inverted axis, so rows are indexed from the bottom
    // instead.
    SymbolAxis rows = ChartStyle.createCategoryAxis(chart.rowLabel(), chart.rows().reversed());
    rows.setTickLabelInsets(new RectangleInsets(0, 2, 0, 4));
    int columnCount = chart.columns().size();
    // The axis omits a tick label that would overlap its neighbour.
    columns.setVerticalTickLabels(
        chart.columns().stream()
            .anyMatch(
                name -> 8 * name.length() * columnCount > getPreferredSize(chart).width - 90));
    XYPlot plot =
        ChartStyle.createPlot(
            new XYSeriesCollection(), columns, rows, new XYLineAndShapeRenderer());
    plot.setRangeGridlinesVisible(false);
    for (int row = 0; row < chart.rows().size(); row++) {
      int y = chart.rows().size() - 1 - row;
      int rowTotal =
          Arrays.stream(chart.counts(), row * columnCount, (row + 1) * columnCount).sum();
      plot.addAnnotation(
          new XYBoxAnnotation(
              -0.5, y - 0.5, columnCount - 0.5, y + 0.5, ChartStyle.THIN_STROKE, GRID_LINE_COLOUR));
      for (int column = 0; column < columnCount; column++) {
        int count = chart.counts()[row * columnCount + column];
        if (count > 0) {
          addCell(plot, column, y, count, (double) count / rowTotal);
        }
      }
    }
    return plot;
  }

  private static void addCell(XYPlot plot, int column, int row, int count, double rowFraction) {
    Color fillColour =
        ChartStyle.createTint(ChartStyle.getSeriesColour(0), 0.12 + 0.88 * rowFraction);
    plot.addAnnotation(
        new XYBoxAnnotation(
            column - 0.5, row - 0.5, column + 0.5, row + 0.5, null, null, fillColour));
    XYTextAnnotation text = new XYTextAnnotation(Integer.toString(count), column, row);
    text.setFont(ChartStyle.createFont(count < 1000 ? 10 : 8));
    text.setPaint(rowFraction > 0.65 ? Color.WHITE : ChartStyle.FOREGROUND);
    plot.addAnnotation(text);
  }
}
