package cuspid.cbct.export;

import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.render.ColourMap;
import cuspid.render.RgbImage;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * An oblique slice of a volume.
 *
 * @param grid its first index runs to the image's right, and its second down
 */
record SliceView(VoxelGrid grid) {
  /** Creates a view; {@code right} and {@code up} are one pixel long. */
  static SliceView create(Vec3 centre, Vec3 right, Vec3 up, int width, int height) {
    Vec3 origin = centre.minus(right.times((width - 1) / 2.0)).plus(up.times((height - 1) / 2.0));
    Vec3 normal = right.cross(up).unit().times(right.length());
    return new SliceView(new VoxelGrid(width, height, 1, origin, right, up.times(-1), normal));
  }

  /** Renders {@code volume} from black at {@code low} to white at {@code high}. */
  RgbImage renderGrey(Volume volume, double low, double high) {
    RgbImage image = new RgbImage(grid.sizeI(), grid.sizeJ(), 0);
    ColourMap greyMap = new ColourMap(low, high, List.of(0x000000, 0xffffff));
    float[] values = VolumeResampler.resampleTrilinear(volume, grid, (float) low).values();
    for (int pixel = 0; pixel < values.length; pixel++) {
      image.getPixels()[pixel] = greyMap.mapValue(values[pixel]);
    }
    return image;
  }

  /** Draws the contours of the selected teeth onto {@code image}. */
  void drawContours(RgbImage image, LabelMap labels, IntPredicate toothFilter, int colour) {
    int width = grid.sizeI();
    int height = grid.sizeJ();
    int[] pixels = image.getPixels();
    byte[] slice = VolumeResampler.resampleNearest(labels, grid).labels();
    for (int pixel = width; pixel < width * (height - 1); pixel++) {
      int fdi = slice[pixel];
      if (fdi > 0 && toothFilter.test(fdi)) {
        for (int neighbour : new int[] {pixel - 1, pixel + 1, pixel - width, pixel + width}) {
          if (slice[neighbour] != fdi) {
            pixels[pixel] = colour;
          }
        }
      }
    }
  }

  void drawLabel(RgbImage image, String text, Vec3 point) {
    Vec3 pixel = VolumeResampler.toContinuousIndex(grid, point);
    image.drawLabel(text, pixel.x(), pixel.y(), 7);
  }
}
