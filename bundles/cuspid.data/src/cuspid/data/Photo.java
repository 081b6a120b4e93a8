package cuspid.data;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A photograph with its EXIF orientation applied.
 *
 * @param pixels 0xRRGGBB in sRGB, row-major from the top left
 * @param view null if unknown
 */
public record Photo(int width, int height, int[] pixels, @Nullable PhotoView view) {
  public Photo {
    if (pixels.length != (long) width * height) {
      throw new CuspidException(
          "pixel count %d does not match width %d and height %d"
              .formatted(pixels.length, width, height));
    }
  }

  public Photo(int width, int height, int[] pixels) {
    this(width, height, pixels, null);
  }

  public Photo withView(@Nullable PhotoView newView) {
    return new Photo(width, height, pixels, newView);
  }

  /** Identifies the pixels on a model card. */
  public String contentHash() {
    ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * (1 + pixels.length));
    bytes.asIntBuffer().put(width).put(pixels);
    return Sha256.of(bytes.array());
  }
}
