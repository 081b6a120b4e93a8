package cuspid.iotn.aesthetic;

import cuspid.data.Block;
import cuspid.data.Photo;
import cuspid.networks.image.SaliencyMap;
import cuspid.render.RgbImage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Resizes photographs for networks and reports. */
public final class PhotoTransforms {
  private static final int THUMBNAIL_SIZE = 400;
  private static final int SALIENCY_GRID_SIZE = 32;

  private PhotoTransforms() {}

  /** The photograph next to its saliency overlay. */
  public static Block createGallery(
      String title, Photo photo, String caption, Optional<SaliencyMap> saliency) {
    RgbImage thumbnail = RgbImage.of(downscaleToFit(photo, THUMBNAIL_SIZE));
    List<Block.Image> images =
        new ArrayList<>(List.of(new Block.Image(caption, thumbnail.toPng())));
    saliency.ifPresent(saliencyMap ->
        images.add(
            new Block.Image(
                "Grad-CAM: regions that increase the grade",
                saliencyMap.overlayOn(thumbnail).toPng())));
    return new Block.Gallery(title, images, List.of());
  }

  /** Downscales so that neither side exceeds {@code maxSize}. */
  static Photo downscaleToFit(Photo photo, int maxSize) {
    return resizePhoto(photo, Math.min(1, computeFitScale(photo, maxSize, maxSize)));
  }

  /**
   * Centres the photograph with black padding. Stretching would distort the shapes that are graded.
   */
  static RgbImage letterboxPhoto(Photo photo, int width, int height) {
    Photo resized = resizePhoto(photo, computeFitScale(photo, width, height));
    var frame = new RgbImage(width, height, 0);
    int offset = (height - resized.height()) / 2 * width + (width - resized.width()) / 2;
    for (int y = 0; y < resized.height(); y++) {
      System.arraycopy(
          resized.pixels(),
          y * resized.width(),
          frame.getPixels(),
          offset + y * width,
          resized.width());
    }
    return frame;
  }

  /** Crops a saliency map of a letterboxed image to the photograph. */
  static SaliencyMap removeLetterbox(SaliencyMap saliencyMap, Photo photo, int width, int height) {
    double widthFraction = photo.width() * computeFitScale(photo, width, height) / width;
    double heightFraction = photo.height() * computeFitScale(photo, width, height) / height;
    float[] values = new float[SALIENCY_GRID_SIZE * SALIENCY_GRID_SIZE];
    for (int i = 0; i < values.length; i++) {
      int row = i / SALIENCY_GRID_SIZE;
      double x = (i % SALIENCY_GRID_SIZE + 0.5) / SALIENCY_GRID_SIZE - 0.5;
      double y = (row + 0.5) / SALIENCY_GRID_SIZE - 0.5;
      values[i] =
          (float) saliencyMap.interpolate(0.5 + x * widthFraction, 0.5 + y * heightFraction);
    }
    return new SaliencyMap(SALIENCY_GRID_SIZE, SALIENCY_GRID_SIZE, values);
  }

  private static double computeFitScale(Photo photo, int width, int height) {
    return Math.min((double) width / photo.width(), (double) height / photo.height());
  }

  /** Resizes by area averaging. */
  private static Photo resizePhoto(Photo photo, double scale) {
    int width = Math.max(1, (int) Math.round(photo.width() * scale));
    int height = Math.max(1, (int) Math.round(photo.height() * scale));
    return width == photo.width() && height == photo.height()
        ? photo
        : resizeRowsAndTranspose(resizeRowsAndTranspose(photo, width), height);
  }

  /** Resamples each row to {@code length} and transposes, so that two calls resize both axes. */
  private static Photo resizeRowsAndTranspose(Photo photo, int length) {
    int[] source = photo.pixels();
    int[] pixels = new int[length * photo.height()];
    int stride = photo.width();
    for (int y = 0; y < photo.height(); y++) {
      for (int x = 0; x < length; x++) {
        // In these units, a source pixel has width `length` and a target pixel width `stride`.
        long from = (long) x * stride;
        long to = from + stride;
        int red = stride / 2;
        int green = red;
        int blue = red;
        for (int sourceX = (int) (from / length); from < to; sourceX++) {
          int weight = (int) (Math.min(to, (sourceX + 1L) * length) - from);
          int rgb = source[y * stride + sourceX];
          red += weight * (rgb >> 16 & 0xff);
          green += weight * (rgb >> 8 & 0xff);
          blue += weight * (rgb & 0xff);
          from += weight;
        }
        pixels[x * photo.height() + y] = red / stride << 16 | green / stride << 8 | blue / stride;
      }
    }
    return new Photo(photo.height(), length, pixels);
  }
}
