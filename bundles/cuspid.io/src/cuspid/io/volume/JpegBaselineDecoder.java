package cuspid.io.volume;

import cuspid.data.CuspidException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Decodes 8-bit greyscale lossy JPEG with the JDK's decoder. */
final class JpegBaselineDecoder {
  private JpegBaselineDecoder() {}

  static void decodeFrame(byte[] data, int width, int[] pixels) {
    int height = pixels.length / width;
    ImageReader reader = ImageIO.getImageReadersByFormatName("jpeg").next();
    // The decoder only warns of truncated data, and fills the missing pixels with grey.
    List<String> warnings = new ArrayList<>();
    reader.addIIOReadWarningListener((_, warning) -> warnings.add(warning));
    try (var in = new MemoryCacheImageInputStream(new ByteArrayInputStream(data))) {
      reader.setInput(in, true, true);
      if (reader.getWidth(0) != width || reader.getHeight(0) != height) {
        throw new CuspidException("its JPEG stream does not match the image size");
      }
      reader.readRaster(0, null).getSamples(0, 0, width, height, 0, pixels);
    } catch (IOException e) {
      throw new CuspidException("its JPEG cannot be decoded: " + e.getMessage(), e);
    } finally {
      reader.dispose();
    }
    if (!warnings.isEmpty()) {
      throw new CuspidException("its JPEG is corrupt: " + warnings.getFirst());
    }
  }
}
