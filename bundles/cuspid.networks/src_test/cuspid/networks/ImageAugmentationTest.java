package cuspid.networks;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.networks.image.ImageAugmentation;
import cuspid.networks.image.SaliencyMap;
import cuspid.render.RgbImage;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ImageAugmentationTest {
  /**
   * Returns the row-major index to which a red pixel at column 1, row 2 of a 5 by 5 image is moved.
   */
  private static int findTransformedPixel(ImageAugmentation augmentation) {
    var image = new RgbImage(5, 5, 0);
    image.getPixels()[11] = 0xff0000;
    float[] values = augmentation.augmentImage(image, new Random(0));
    return IntStream.range(0, 25).filter(i -> values[3 * i] > 0.99).findFirst().orElse(-1);
  }

  @Test
  void affineTransformMovesPixelAsSpecified() {
    assertEquals(11, findTransformedPixel(ImageAugmentation.IDENTITY));
    assertEquals(13, findTransformedPixel(new ImageAugmentation(true, 0, 1, 0, 0, 1, 1, 0)));
    assertEquals(7, findTransformedPixel(new ImageAugmentation(false, 90, 1, 0, 0, 1, 1, 0)));
    assertEquals(10, findTransformedPixel(new ImageAugmentation(false, 0, 2, 0, 0, 1, 1, 0)));
    assertEquals(18, findTransformedPixel(new ImageAugmentation(false, 0, 1, 0.4, 0.2, 1, 1, 0)));
  }

  @Test
  void brightnessAndNoiseMatchParameters() {
    var augmentation = new ImageAugmentation(false, 0, 1, 0, 0, 1.2, 0.8, 0.05);
    float[] values = augmentation.augmentImage(new RgbImage(64, 64, 0x666666), new Random(0));
    double mean =
        IntStream.range(0, values.length).mapToDouble(i -> values[i]).average().orElseThrow();
    double sumOfSquares =
        IntStream.range(0, values.length).mapToDouble(i -> Math.pow(values[i] - mean, 2)).sum();
    assertEquals(0.48, mean, 0.003);
    assertEquals(0.05, Math.sqrt(sumOfSquares / values.length), 0.003);
  }

  @Test
  void saliencyIsInterpolatedBetweenPixelCentres() {
    var saliencyMap = new SaliencyMap(2, 2, new float[] {0, 1, 0, 0});
    assertEquals(1, saliencyMap.interpolate(0.9, 0.1), 1e-9);
    assertEquals(0.25, saliencyMap.interpolate(0.5, 0.5), 1e-9);
  }
}
