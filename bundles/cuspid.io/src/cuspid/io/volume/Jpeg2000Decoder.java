package cuspid.io.volume;

import com.sun.media.imageioimpl.plugins.jpeg2000.J2KImageReader;
import cuspid.data.CuspidException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Decodes single-component greyscale JPEG 2000. */
final class Jpeg2000Decoder {
  /** The markers that begin a codestream: start of codestream, then image and tile size. */
  private static final int SOC_SIZ_MARKERS = 0xff4fff51;

  private static final int MAX_TILE_COUNT = 65_535;

  private Jpeg2000Decoder() {}

  static void decodeFrame(byte[] data, int width, int[] pixels) {
    // Some exporters wrap the codestream in a JP2 container, in violation of the DICOM standard.
    ByteBuffer bytes = ByteBuffer.wrap(data);
    int start = 0;
    while (bytes.getInt(start) != SOC_SIZ_MARKERS) {
      start++;
    }
    int height = pixels.length / width;
    long tileCount =
        (long) Math.ceilDiv(width, Math.max(1, bytes.getInt(start + 24)))
            * Math.ceilDiv(height, Math.max(1, bytes.getInt(start + 28)));
    if (bytes.getInt(start + 8) != width
        || bytes.getInt(start + 12) != height
        || bytes.getShort(start + 40) != 1
        || tileCount > MAX_TILE_COUNT) {
      throw new CuspidException("its JPEG 2000 codestream does not match the image size");
    }
    J2KImageReader reader = new J2KImageReader(null);
    try (var in =
        new ValidatingInputStream(new ByteArrayInputStream(data, start, data.length - start))) {
      reader.setInput(in);
      reader.readRaster(0, null).getSamples(0, 0, width, height, 0, pixels);
    } catch (OutOfMemoryError e) {
      throw e;
    } catch (IOException | RuntimeException | Error e) {
      // The decoder throws any of these for corrupt data.
      throw new CuspidException("its JPEG 2000 cannot be decoded", e);
    } finally {
      reader.dispose();
    }
  }

  /**
   * The decoder reads packet headers byte by byte, and loops forever on one that reaches the end of
   * the stream or contains two consecutive 0xFF bytes. Neither occurs in a valid header.
   */
  private static final class ValidatingInputStream extends MemoryCacheImageInputStream {
    private long positionAfterFf = -1;

    ValidatingInputStream(InputStream in) {
      super(in);
    }

    @Override
    public int read() throws IOException {
      long position = getStreamPosition();
      int next = super.read();
      if (next < 0 || next == 0xff && position == positionAfterFf) {
        throw new IllegalStateException("a packet header is corrupt");
      }
      positionAfterFf = next == 0xff ? position + 1 : -1;
      return next;
    }

    /** Packed packet headers (PPM and PPT segments) would bypass the validation. */
    @Override
    public short readShort() throws IOException {
      short marker = super.readShort();
      if (marker == (short) 0xff60 || marker == (short) 0xff61) {
        throw new IllegalStateException("packed packet headers are not supported");
      }
      return marker;
    }
  }
}
