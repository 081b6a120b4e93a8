package cuspid.render;

import cuspid.data.CuspidException;
import cuspid.data.Photo;
import java.util.Arrays;
import java.util.List;

/** A mutable image of 0xRRGGBB pixels, in row-major order from the top left. */
public final class RgbImage {
  private static final int MAX_PIXEL_COUNT = 1 << 26;

  private final int width;
  private final int height;
  private final int[] pixels;

  public RgbImage(int width, int height, int background) {
    this.width = width;
    this.height = height;
    pixels = new int[checkPixelCount(width, height)];
    Arrays.fill(pixels, background);
  }

  /** Copies a photograph, for drawing or encoding. */
  public static RgbImage of(Photo photo) {
    RgbImage image = new RgbImage(photo.width(), photo.height(), 0);
    System.arraycopy(photo.pixels(), 0, image.pixels, 0, image.pixels.length);
    return image;
  }

  /**
   * Tiles {@code images} in rows of {@code columnCount}, each centred in a cell that fits the
   * largest.
   */
  public static RgbImage createMontage(List<RgbImage> images, int columnCount) {
    int cellWidth = images.stream().mapToInt(RgbImage::getWidth).max().orElse(1);
    int cellHeight = images.stream().mapToInt(RgbImage::getHeight).max().orElse(1);
    int rowCount = Math.max(1, Math.ceilDiv(images.size(), columnCount));
    RgbImage montage =
        new RgbImage(columnCount * cellWidth, rowCount * cellHeight, ColourPalette.BACKGROUND);
    for (int i = 0; i < images.size(); i++) {
      RgbImage tile = images.get(i);
      int left = i % columnCount * cellWidth + (cellWidth - tile.width) / 2;
      int top = i / columnCount * cellHeight + (cellHeight - tile.height) / 2;
      for (int y = 0; y < tile.height; y++) {
        System.arraycopy(
            tile.pixels,
            y * tile.width,
            montage.pixels,
            (top + y) * montage.width + left,
            tile.width);
      }
    }
    return montage;
  }

  static int checkPixelCount(int width, int height) {
    if (width < 1 || height < 1 || (long) width * height > MAX_PIXEL_COUNT) {
      throw new CuspidException(
          "an image of "
              + width
              + " by "
              + height
              + " samples is outside the limit of "
              + MAX_PIXEL_COUNT);
    }
    return width * height;
  }

  public int getWidth() {
    return width;
  }

  public int getHeight() {
    return height;
  }

  /** Returns the backing array, not a copy. */
  public int[] getPixels() {
    return pixels;
  }

  public byte[] toPng() {
    return PngEncoder.encodeImage(this);
  }

  /** Returns a copy with {@code rowCount} blank rows appended, for a legend. */
  public RgbImage padBottom(int rowCount) {
    RgbImage padded = new RgbImage(width, height + rowCount, ColourPalette.BACKGROUND);
    System.arraycopy(pixels, 0, padded.pixels, 0, pixels.length);
    return padded;
  }

  /** Draws an anti-aliased polyline with round caps; {@code path} holds x, y pairs. */
  public void drawPolyline(int rgb, double thickness, double... path) {
    strokePaths(List.of(path), thickness, rgb);
  }

  /**
   * Draws one line of text, anchored at the middle of its left edge; {@code size} is the cap
   * height.
   */
  public void drawText(String text, double x, double y, double size, int rgb) {
    strokePaths(StrokeFont.layOutPaths(text, x, y + size / 2, size), Math.max(1.1, size / 7), rgb);
  }

  public static double measureTextWidth(String text, double size) {
    return StrokeFont.measureWidth(text, size);
  }

  /** Draws centred text on a white rounded background, so that it is legible on any colour. */
  public void drawLabel(String text, double x, double y, double size) {
    double halfWidth = measureTextWidth(text, size) / 2;
    double halfLength = Math.max(0, halfWidth - 0.45 * size);
    drawPolyline(ColourPalette.BACKGROUND, 1.8 * size, x - halfLength, y, x + halfLength, y);
    drawText(text, x - halfWidth, y, size, ColourPalette.FOREGROUND);
  }

  /** Accumulates the coverage of all paths first, so that joints are not blended twice. */
  private void strokePaths(List<double[]> paths, double thickness, int rgb) {
    double radius = thickness / 2 + 0.5;
    PixelRange rows =
        paths.stream()
            .map(p -> PixelRange.of(p, 1, radius, height))
            .reduce(PixelRange.EMPTY, PixelRange::union);
    PixelRange columns =
        paths.stream()
            .map(p -> PixelRange.of(p, 0, radius, width))
            .reduce(PixelRange.EMPTY, PixelRange::union);
    double[][] coverage = new double[rows.getLength()][columns.getLength()];
    for (double[] path : paths) {
      for (int i = 0; i + 3 < path.length; i += 2) {
        double[] segment = Arrays.copyOfRange(path, i, i + 4);
        PixelRange segmentRows = PixelRange.of(segment, 1, radius, height);
        PixelRange segmentColumns = PixelRange.of(segment, 0, radius, width);
        for (int y = segmentRows.from; y < segmentRows.to; y++) {
          double[] row = coverage[y - rows.from];
          for (int x = segmentColumns.from; x < segmentColumns.to; x++) {
            row[x - columns.from] =
                Math.max(
                    row[x - columns.from],
                    radius - computeSegmentDistance(segment, x + 0.5, y + 0.5));
          }
        }
      }
    }
    for (int y = rows.from; y < rows.to; y++) {
      for (int x = columns.from; x < columns.to; x++) {
        double alpha = coverage[y - rows.from][x - columns.from];
        if (alpha > 0) {
          pixels[y * width + x] =
              ColourPalette.interpolateColour(pixels[y * width + x], rgb, Math.min(1, alpha));
        }
      }
    }
  }

  private static double computeSegmentDistance(double[] segment, double x, double y) {
    double directionX = segment[2] - segment[0];
    double directionY = segment[3] - segment[1];
    double toX = x - segment[0];
    double toY = y - segment[1];
    double t =
        Math.clamp(
            (toX * directionX + toY * directionY)
                / (directionX * directionX + directionY * directionY + 1e-12),
            0,
            1);
    double residualX = toX - t * directionX;
    double residualY = toY - t * directionY;
    return Math.sqrt(residualX * residualX + residualY * residualY);
  }

  /** The range of columns or rows that a stroked path covers. */
  private record PixelRange(int from, int to) {
    static final PixelRange EMPTY = new PixelRange(Integer.MAX_VALUE, 0);

    static PixelRange of(double[] path, int axis, double radius, int size) {
      PixelRange range = EMPTY;
      for (int i = axis; i < path.length; i += 2) {
        int from = Math.clamp((long) (path[i] - radius), 0, size);
        range =
            range.union(new PixelRange(from, Math.clamp((long) (path[i] + radius + 1), 0, size)));
      }
      return range;
    }

    PixelRange union(PixelRange other) {
      return new PixelRange(Math.min(from, other.from), Math.max(to, other.to));
    }

    int getLength() {
      return Math.max(0, to - from);
    }
  }
}
