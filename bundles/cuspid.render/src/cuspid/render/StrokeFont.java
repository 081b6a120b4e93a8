package cuspid.render;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.DoubleStream;

/** A built-in sans-serif stroke font, so that text rendering needs no installed fonts. */
final class StrokeFont {
  private static final double CAP_HEIGHT = 12;
  private static final double LETTER_SPACING = 3.4;
  private static final double DEGREES_PER_STEP = 20;

  /**
   * Each line has a character, then its strokes separated by semicolons. A stroke consists of
   * points {@code x,y} and elliptic arcs {@code
   * centreX,centreY,radiusX,radiusY,fromDegrees,toDegrees}, with y up.
   */
  private static final String GLYPHS =
      """

      0 3.5,6,3.5,6,0,360
      1 0.5,9.3 4,12 4,0
      2 3.5,8.6,3.4,3.4,165,-35 0,0 7,0
      3 3.3,9.2,3.2,2.8,155,-90 3.4,3.2,3.6,3.2,90,-160
      4 5.7,0 5.7,12 0,3.3 7.6,3.3
      5 6.4,12 1.2,12 3.3,3.8,3.7,3.8,135,-150
      6 4.4,5,4.4,7,65,180 3.5,3.7,3.5,3.7,180,540
      7 0,12 7,12 2.4,0
      8 3.5,9.2,3.1,2.8,0,360;3.5,3.2,3.5,3.2,0,360
      9 2.6,7,4.4,7,245,360 3.5,8.3,3.5,3.7,0,360
      A 0,0 4.5,12 9,0;1.4,3.6 7.6,3.6
      B 0,6.4 4,9.2,3,2.8,-90,90 0,12 0,0 4.3,3.2,3.3,3.2,-90,90
      C 5.2,6,5.2,6,42,318
      D 0,0 0,12 3.4,6,5.2,6,90,-90 0,0
      E 7,12 0,12 0,0 7,0;0,6.2 6.2,6.2
      F 7,12 0,12 0,0;0,6.2 6,6.2
      G 5.2,6,5.2,6,42,320 9.3,5.6 5.5,5.6
      H 0,0 0,12;8,0 8,12;0,6.2 8,6.2
      I 0,0 0,12
      J 5.4,12 2.7,3,2.7,3,0,-170
      K 0,0 0,12;7.5,12 0,4.4;2.7,7 8,0
      L 0,12 0,0 6.6,0
      M 0,0 0,12 5,1 10,12 10,0
      N 0,0 0,12 8,0 8,12
      O 5.2,6,5.2,6,0,360
      P 0,0 0,12 4,8.6,3.4,3.4,90,-90 0,5.2
      Q 5.2,6,5.2,6,0,360;6,3 10,-1
      R 0,0 0,12 4,8.8,3.4,3.2,90,-90 0,5.6;4,5.6 7.8,0
      S 3.9,9.1,3.6,2.9,25,255 3.8,3.1,3.8,3.1,75,-160
      T 0,12 8.6,12;4.3,12 4.3,0
      U 0,12 4,4,4,4,180,360 8,12
      V 0,12 4.5,0 9,12
      W 0,12 3,0 6.5,11.5 10,0 13,12
      X 0,0 8.4,12;0,12 8.4,0
      Y 0,12 4.3,5.4 8.6,12;4.3,5.4 4.3,0
      Z 0.3,12 8,12 0,0 8,0
      a 3.3,4.2,3.3,4.2,0,360;6.6,8.4 6.6,0
      b 3.3,4.2,3.3,4.2,0,360;0,12 0,0
      c 3.6,4.2,3.6,4.2,45,315
      d 3.3,4.2,3.3,4.2,0,360;6.6,12 6.6,0
      e 0,4.4 3.4,4.2,3.4,4.2,3,320
      f 3.9,9.8,2.2,2.2,70,180 1.7,0;0,8.2 4.2,8.2
      g 3.3,4.4,3.3,4,0,360;6.6,8.4 3.4,-0.6,3.2,2.9,0,-145
      h 0,12 0,0;3.1,5.2,3.1,3.2,180,0 6.2,0
      i 0,0 0,8.4;0,11.5 0,11.9
      j 2,8.4 0,-1.5,2,2,0,-90;2,11.5 2,11.9
      k 0,12 0,0;5.5,8.4 0,3;2,4.9 6,0
      l 0,12 0,0
      m 0,8.4 0,0;2.6,5.6,2.6,2.8,180,0 5.2,0;7.8,5.6,2.6,2.8,180,0 10.4,0
      n 0,8.4 0,0;3.1,5.2,3.1,3.2,180,0 6.2,0
      o 3.5,4.2,3.5,4.2,0,360
      p 3.3,4.2,3.3,4.2,0,360;0,8.4 0,-3.5
      q 3.3,4.2,3.3,4.2,0,360;6.6,8.4 6.6,-3.5
      r 0,8.4 0,0;3.2,4.8,3.2,3.6,180,80
      s 3,6.3,2.7,2.1,30,255 2.9,2.15,2.9,2.15,75,-155
      t 1.6,11 3.5,2,1.9,2,180,295;0,8.2 4.2,8.2
      u 0,8.4 3.1,3.2,3.1,3.2,180,360;6.2,8.4 6.2,0
      v 0,8.4 3.3,0 6.6,8.4
      w 0,8.4 2.4,0 5,8 7.6,0 10,8.4
      x 0,0 6.2,8.4;0,8.4 6.2,0
      y 0,8.4 3.4,0;6.6,8.4 2.3,-3 0.7,-3.5
      z 0.2,8.4 6,8.4 0,0 6,0
      . 0.3,0 0.3,0.4
      , 0.9,0.6 0,-2
      : 0.3,0 0.3,0.4;0.3,7.6 0.3,8
      ; 0.9,0.6 0,-2;0.8,7.6 0.8,8
      - 0,5 4.5,5
      + 0,5.5 7,5.5;3.5,2 3.5,9
      = 0,3.6 7,3.6;0,7.4 7,7.4
      < 7,9.5 0,5.5 7,1.5
      > 0,9.5 7,5.5 0,1.5
      _ 0,-2 7,-2
      / 0,-1 4.5,12
      ' 0,12 0,9
      ( 6,5,6,9,125,235
      ) -3.4,5,6,9,55,-55
      [ 2.6,12.5 0,12.5 0,-2.5 2.6,-2.5
      ] 0,12.5 2.6,12.5 2.6,-2.5 0,-2.5
      % 2,9.5,2,2.5,0,360;9,2.5,2,2.5,0,360;2,0 9,12
      ° 2,10,2,2,0,360
      ! 0,12 0,4;0,0 0,0.4
      ? 3,9.2,3,2.8,165,-55 3,5.2 3,3.8;3,0 3,0.4
      """;

  private static final Map<Integer, StrokeGlyph> GLYPH_CACHE = new ConcurrentHashMap<>();

  private record StrokeGlyph(List<double[]> strokes, double width) {}

  private StrokeFont() {}

  static double measureWidth(String text, double size) {
    return Math.max(
            0,
            getGlyphs(text).stream().mapToDouble(g -> g.width() + LETTER_SPACING).sum()
                - LETTER_SPACING)
        * size
        / CAP_HEIGHT;
  }

  /**
   * Returns the strokes of {@code text} in pixel coordinates, starting at the left end of the
   * baseline.
   */
  static List<double[]> layOutPaths(String text, double left, double baseline, double size) {
    double scale = size / CAP_HEIGHT;
    double x = left;
    List<double[]> paths = new ArrayList<>();
    for (StrokeGlyph glyph : getGlyphs(text)) {
      for (double[] stroke : glyph.strokes()) {
        double[] path = new double[stroke.length];
        for (int i = 0; i < path.length; i += 2) {
          path[i] = x + scale * stroke[i];
          path[i + 1] = baseline - scale * stroke[i + 1];
        }
        paths.add(path);
      }
      x += scale * (glyph.width() + LETTER_SPACING);
    }
    return paths;
  }

  /** Diacritics are removed, and unsupported characters become question marks. */
  private static List<StrokeGlyph> getGlyphs(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKD)
        .codePoints()
        .filter(character -> Character.getType(character) != Character.NON_SPACING_MARK)
        .mapToObj(character -> GLYPH_CACHE.computeIfAbsent(character, StrokeFont::parseGlyph))
        .toList();
  }

  private static StrokeGlyph parseGlyph(int character) {
    if (Character.isWhitespace(character)) {
      return new StrokeGlyph(List.of(), 2);
    }
    int lineOffset = GLYPHS.indexOf("\n" + Character.toString(character) + " ");
    if (lineOffset < 0) {
      return parseGlyph('?');
    }
    List<double[]> strokes = new ArrayList<>();
    double width = 0;
    for (String stroke :
        GLYPHS.substring(lineOffset + 3, GLYPHS.indexOf('\n', lineOffset + 1)).split(";", -1)) {
      DoubleStream.Builder points = DoubleStream.builder();
      for (String segment : stroke.split(" ", -1)) {
        appendSegment(
            List.of(segment.split(",", -1)).stream().mapToDouble(Double::parseDouble).toArray(),
            points);
      }
      double[] path = points.build().toArray();
      for (int i = 0; i < path.length; i += 2) {
        width = Math.max(width, path[i]);
      }
      strokes.add(path);
    }
    return new StrokeGlyph(strokes, width);
  }

  private static void appendSegment(double[] segment, DoubleStream.Builder points) {
    if (segment.length == 2) {
      points.add(segment[0]).add(segment[1]);
      return;
    }
    int steps = (int) Math.ceil(Math.abs(segment[5] - segment[4]) / DEGREES_PER_STEP);
    for (int step = 0; step <= steps; step++) {
      double angle = Math.toRadians(segment[4] + (segment[5] - segment[4]) * step / steps);
      points
          .add(segment[0] + segment[2] * Math.cos(angle))
          .add(segment[1] + segment[3] * Math.sin(angle));
    }
  }
}
