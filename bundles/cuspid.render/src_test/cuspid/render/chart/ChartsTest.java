package cuspid.render.chart;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Chart;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ChartsTest {
  @Test
  void onlyValuesBeyondWhiskersAreOutliers() throws IOException {
    // The quartiles are 2 and 6, so the whisker limits are -4 and 12.
    double[] values = {-4.5, 1, 2, 3, 4, 5, 6, 12, 40, Double.NaN};
    Chart.Samples samples = new Chart.Samples("ours", List.of(values, new double[0]));
    Chart chart = new Chart.Boxes("", "", List.of("11", "12"), Chart.Axis.of(""), List.of(samples));
    assertEquals(
        2, Charts.svg(chart, "", "a").split("<circle|<ellipse|<path[^>]* C", -1).length - 1);
  }

  @Test
  void theAxisSpansTheBoxes() throws IOException {
    Chart.Samples samples = new Chart.Samples("", List.of(new double[] {100, 150, 200}));
    Chart chart = new Chart.Boxes("", "", List.of("a"), Chart.Axis.of(""), List.of(samples));
    assertTrue(extractSvgTexts(chart).containsAll(List.of("100", "200")));
  }

  @Test
  void soleCountInRowHasFullShade() {
    List<String> names = List.of("a", "b");
    int[] pixels = renderPixels(new Chart.Matrix("", "", names, "", names, new int[] {5, 0, 0, 0}));
    int fillColour = ChartStyle.getSeriesColour(0).getRGB();
    assertTrue(
        Arrays.stream(pixels, 0, pixels.length / 2).filter(p -> p == fillColour).count() > 5000);
  }

  @Test
  void matrixLabelsEveryRowAndColumn() throws IOException {
    List<String> names = List.of("11", "12", "none");
    int[] counts = {701, 0, 0, 702, 703, 0, 0, 0, 0};
    List<String> texts =
        extractSvgTexts(new Chart.Matrix("", "truth", names, "given", names, counts));
    assertEquals(
        List.of("11", "11", "12", "12", "701", "702", "703", "given", "none", "none", "truth"),
        texts.stream().sorted().toList());
  }

  @Test
  void numbersHaveDecimalPointsInAnyLocale() throws IOException {
    Locale originalLocale = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      assertTrue(extractSvgTexts(createLineChart()).contains("0.5"));
    } finally {
      Locale.setDefault(originalLocale);
    }
  }

  @Test
  void drawsOnGraphics2D() {
    int seriesColour = ChartStyle.getSeriesColour(0).getRGB();
    assertTrue(
        Arrays.stream(renderPixels(createLineChart())).filter(rgb -> rgb == seriesColour).count()
            > 100);
  }

  private static int[] renderPixels(Chart chart) {
    BufferedImage image = new BufferedImage(300, 200, BufferedImage.TYPE_INT_RGB);
    Charts.draw(chart, "", image.createGraphics(), new Rectangle2D.Double(0, 0, 300, 200));
    return image.getRGB(0, 0, 300, 200, null, 0, 300);
  }

  private static Chart createLineChart() {
    double[] unitRange = {0, 1};
    List<Chart.Points> line =
        List.of(new Chart.Points("loss", Chart.Mark.LINE, unitRange, unitRange));
    return new Chart.Xy("", Chart.Axis.of("epoch"), Chart.Axis.of("loss"), line);
  }

  private static List<String> extractSvgTexts(Chart chart) throws IOException {
    return Pattern.compile(">([^<>]+)</text")
        .matcher(Charts.svg(chart, "", "a"))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
