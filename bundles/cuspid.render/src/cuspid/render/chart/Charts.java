package cuspid.render.chart;

import cuspid.data.Chart;
import cuspid.data.CuspidException;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.io.IOException;
import java.io.StringWriter;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.apache.batik.svggen.SVGIDGenerator;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.text.TextUtils;
import org.jfree.chart.title.TextTitle;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.w3c.dom.Element;

/** Draws a {@link Chart} on a {@code Graphics2D}, or as SVG. */
public final class Charts {
  static {
    // Otherwise rotated labels become outlines, which are not editable text in SVG.
    TextUtils.setUseDrawRotatedStringWorkaround(false);
  }

  private Charts() {}

  /** Returns whether a font is available; false on a server without fontconfig. */
  public static boolean canDraw() {
    try {
      return ChartStyle.createFont(12).canDisplay('a');
    } catch (RuntimeException | InternalError | LinkageError noFonts) {
      return false;
    }
  }

  /** Returns the preferred size of {@code chart} in pixels. */
  public static Dimension size(Chart chart) {
    return switch (chart) {
      case Chart.Boxes boxes -> BoxPlot.getPreferredSize(boxes);
      case Chart.Matrix matrix -> MatrixPlot.getPreferredSize(matrix);
      case Chart.Xy _ -> new Dimension(460, 400);
    };
  }

  /** Draws {@code chart}, with {@code footnote} below it unless that is empty. */
  public static void draw(Chart chart, String footnote, Graphics2D graphics, Rectangle2D area) {
    XYPlot plot =
        switch (chart) {
          case Chart.Boxes boxes -> BoxPlot.createPlot(boxes);
          case Chart.Matrix matrix -> MatrixPlot.createPlot(matrix);
          case Chart.Xy xy -> PointPlot.createPlot(xy);
        };
    boolean legend = plot.getLegendItems().getItemCount() > 1;
    String title = chart.title().isEmpty() ? null : chart.title();
    JFreeChart jfreeChart =
        new JFreeChart(title, ChartStyle.createFont(13).deriveFont(Font.BOLD), plot, legend);
    jfreeChart.setBackgroundPaint(Color.WHITE);
    if (legend) {
      jfreeChart.getLegend().setItemFont(ChartStyle.createFont(12));
      jfreeChart.getLegend().setItemLabelPadding(new RectangleInsets(2, 4, 2, 14));
      jfreeChart.getLegend().setPosition(RectangleEdge.TOP);
    }
    if (!footnote.isEmpty()) {
      TextTitle footnoteTitle = new TextTitle(footnote, ChartStyle.createFont(10));
      footnoteTitle.setPosition(RectangleEdge.BOTTOM);
      jfreeChart.addSubtitle(footnoteTitle);
    }
    jfreeChart.draw(graphics, area);
  }

  /**
   * Renders {@code chart} as one {@code svg} element, valid both as a file and inline in HTML.
   *
   * @param id the prefix of its element ids, so that several charts can share a page
   */
  public static String svg(Chart chart, String footnote, String id) throws IOException {
    Dimension size = size(chart);
    SVGGraphics2D graphics = new SVGGraphics2D(createGeneratorContext(id), false);
    graphics.setSVGCanvasSize(size);
    draw(chart, footnote, graphics, new Rectangle2D.Double(0, 0, size.width, size.height));
    Element root = graphics.getRoot();
    root.setAttribute("viewBox", "0 0 " + size.width + " " + size.height);
    if (root.getElementsByTagName("defs").item(0) instanceof Element definitions) {
      definitions.removeAttribute("id"); // The only id that Batik does not take from the generator.
    }
    StringWriter text = new StringWriter();
    graphics.stream(root, text, false, false);
    return text.toString().substring(text.toString().indexOf("<svg"));
  }

  private static SVGGeneratorContext createGeneratorContext(String id) {
    SVGGeneratorContext context;
    try {
      context =
          SVGGeneratorContext.createDefault(
              DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
    } catch (ParserConfigurationException e) {
      throw new CuspidException("this Java runtime cannot write XML", e);
    }
    context.setComment(null);
    context.setPrecision(2);
    context.setIDGenerator(
        new SVGIDGenerator() {
          @Override
          public String generateID(String prefix) {
            return id + "-" + super.generateID(prefix);
          }
        });
    return context;
  }
}
