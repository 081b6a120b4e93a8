package cuspid.render;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** Encodes 8-bit RGB PNG without ImageIO, which would load AWT and its native libraries. */
final class PngEncoder {
  private static final long SIGNATURE = 0x89504e470d0a1a0aL;
  private static final byte TRUE_COLOUR = 2;
  private static final byte FILTER_SUB = 1;

  private PngEncoder() {}

  static byte[] encodeImage(RgbImage image) {
    int stride = 1 + 3 * image.getWidth();
    byte[] scanlines = new byte[stride * image.getHeight()];
    for (int y = 0; y < image.getHeight(); y++) {
      applySubFilter(image, y, scanlines, y * stride);
    }
    ByteBuffer header = ByteBuffer.allocate(13).putInt(image.getWidth()).putInt(image.getHeight());
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(ByteBuffer.allocate(8).putLong(SIGNATURE).array());
    writeChunk("IHDR", header.put((byte) 8).put(TRUE_COLOUR).array(), out);
    writeChunk("IDAT", compressScanlines(scanlines), out);
    writeChunk("IEND", new byte[0], out);
    return out.toByteArray();
  }

  private static void applySubFilter(RgbImage image, int y, byte[] scanlines, int start) {
    int offset = start;
    scanlines[offset++] = FILTER_SUB;
    int previous = 0;
    for (int i = y * image.getWidth(); i < (y + 1) * image.getWidth(); i++) {
      int rgb = image.getPixels()[i];
      scanlines[offset++] = (byte) ((rgb >> 16) - (previous >> 16));
      scanlines[offset++] = (byte) ((rgb >> 8) - (previous >> 8));
      scanlines[offset++] = (byte) (rgb - previous);
      previous = rgb;
    }
  }

  private static byte[] compressScanlines(byte[] bytes) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Deflater deflater = new Deflater(Deflater.BEST_SPEED)) {
      deflater.setInput(bytes);
      deflater.finish();
      byte[] buffer = new byte[1 << 16];
      while (!deflater.finished()) {
        out.write(buffer, 0, deflater.deflate(buffer));
      }
    }
    return out.toByteArray();
  }

  private static void writeChunk(String type, byte[] data, ByteArrayOutputStream out) {
    ByteBuffer chunk = ByteBuffer.allocate(12 + data.length).putInt(data.length);
    chunk.put(type.getBytes(StandardCharsets.US_ASCII)).put(data);
    CRC32 crc = new CRC32();
    crc.update(chunk.array(), 4, 4 + data.length);
    out.writeBytes(chunk.putInt((int) crc.getValue()).array());
  }
}
