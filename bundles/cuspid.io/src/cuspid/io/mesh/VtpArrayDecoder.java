package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import cuspid.io.binary.ScalarType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.w3c.dom.Element;

/**
 * Locates and decodes the data arrays of a VTK XML file: ASCII, base64 or raw, optionally
 * zlib-compressed.
 */
final class VtpArrayDecoder {
  /** The maximum compression ratio of a zlib stream. */
  private static final int MAX_ZLIB_RATIO = 1032;

  private final ByteOrder order;
  private final ScalarType headerType;
  private final boolean compressed;
  private final VtpDocument document;
  private final boolean appendedRaw;
  private long decompressedBytes;

  VtpArrayDecoder(VtpDocument document) {
    this.document = document;
    Element root = document.root;
    appendedRaw =
        VtpDocument.getChildElements(root, "AppendedData").stream()
            .anyMatch(e -> "raw".equals(e.getAttribute("encoding")));
    order =
        "BigEndian".equals(root.getAttribute("byte_order"))
            ? ByteOrder.BIG_ENDIAN
            : ByteOrder.LITTLE_ENDIAN;
    headerType =
        "UInt64".equals(root.getAttribute("header_type")) ? ScalarType.INT64 : ScalarType.UINT32;
    String compressor = root.getAttribute("compressor");
    compressed = !compressor.isEmpty();
    if (compressed && !"vtkZLibDataCompressor".equals(compressor)) {
      throw new CuspidException(
          "is compressed with "
              + BufferTokenizer.quoteForMessage(compressor)
              + "; save it with zlib or uncompressed");
    }
  }

  /** Parses a non-negative integer attribute; {@code defaultValue} if it is absent. */
  static long parseCountAttribute(Element element, String attribute, long defaultValue) {
    String text = element.getAttribute(attribute).strip();
    if (!text.matches("\\d{0,18}")) {
      throw new CuspidException(
          attribute
              + " is "
              + BufferTokenizer.quoteForMessage(text)
              + ", which is not a non-negative integer");
    }
    return text.isEmpty() ? defaultValue : Long.parseLong(text);
  }

  /** Returns a tokenizer over the first {@code valueCount} values of {@code array}. */
  BufferTokenizer openArray(Element array, ScalarType type, long valueCount) {
    // Arrays may overlap in the file, so the limit applies to the total of all opened arrays.
    decompressedBytes =
        InputLimit.DECOMPRESSED_BYTES.checkCount(
            decompressedBytes + valueCount * Math.max(Float.BYTES, type.byteSize));
    EncodedByteSource source;
    switch (array.getAttribute("format")) {
      case "appended" -> {
        long offset = parseCountAttribute(array, "offset", 0);
        if (offset > document.appendedData.limit()) {
          throw BufferTokenizer.createTruncationException();
        }
        source =
            new EncodedByteSource(
                document.appendedData.duplicate().position((int) offset), appendedRaw);
      }
      case "binary" ->
          source = new EncodedByteSource(removeWhitespace(document.getText(array)), false);
      default -> {
        return new BufferTokenizer(document.getText(array));
      }
    }
    ByteBuffer bytes =
        compressed
            ? decompress(source, valueCount * type.byteSize)
            : source.readBytes(Math.min(readSizes(source, 1)[0], valueCount * type.byteSize));
    return BufferTokenizer.ofBinary(bytes, order);
  }

  private ByteBuffer decompress(EncodedByteSource source, long requiredBytes) {
    int[] header = readSizes(source, 3);
    int[] blockSizes = readSizes(source, header[0]);
    long compressedBytes = 0;
    for (int blockSize : blockSizes) {
      compressedBytes += blockSize;
    }
    // Arrays may overlap in the file, and shared bytes would be decoded once per array.
    decompressedBytes =
        InputLimit.DECOMPRESSED_BYTES.checkCount(
            decompressedBytes + compressedBytes + (long) headerType.byteSize * blockSizes.length);
    ByteBuffer in = source.readBytes(compressedBytes);
    if (requiredBytes > MAX_ZLIB_RATIO * compressedBytes) {
      throw BufferTokenizer.createTruncationException();
    }
    // The extra byte lets the inflater reach the checksum of the last block.
    ByteBuffer out = ByteBuffer.allocate((int) requiredBytes + 1);
    try (Inflater inflater = new Inflater()) {
      int offset = 0;
      for (int blockSize : blockSizes) {
        inflater.reset();
        inflater.setInput(in.slice(offset, blockSize));
        inflater.inflate(out);
        if (!inflater.finished() && out.hasRemaining()) {
          throw new DataFormatException("a block is truncated");
        }
        offset += blockSize;
      }
    } catch (DataFormatException e) {
      throw new CuspidException("its compressed data is corrupt: " + e.getMessage(), e);
    }
    return out.flip();
  }

  private int[] readSizes(EncodedByteSource source, int count) {
    ByteBuffer bytes = source.readBytes((long) count * headerType.byteSize).order(order);
    int[] sizes = new int[count];
    for (int i = 0; i < count; i++) {
      sizes[i] =
          InputLimit.DECOMPRESSED_BYTES.checkCount(
              (long) headerType.readValue(bytes, i * headerType.byteSize));
    }
    return sizes;
  }

  private static ByteBuffer removeWhitespace(ByteBuffer text) {
    byte[] characters = new byte[text.remaining()];
    text.get(characters);
    int count = 0;
    for (byte character : characters) {
      if ((character & 0xff) > ' ') {
        characters[count++] = character;
      }
    }
    return ByteBuffer.wrap(characters, 0, count);
  }

  /** Raw or base64 bytes. Writers encode a header either together with its data or separately. */
  private static final class EncodedByteSource {
    private final ByteBuffer in;
    private final boolean raw;
    private ByteBuffer decodedBuffer = ByteBuffer.allocate(0);

    EncodedByteSource(ByteBuffer in, boolean raw) {
      this.in = in;
      this.raw = raw;
    }

    ByteBuffer readBytes(long count) {
      if (raw) {
        return readSlice(in, count);
      }
      ByteBuffer characters =
          readSlice(in, 4 * Math.ceilDiv(Math.max(0, count - decodedBuffer.remaining()), 3));
      try {
        ByteBuffer decoded = Base64.getDecoder().decode(characters);
        decodedBuffer =
            ByteBuffer.allocate(decodedBuffer.remaining() + decoded.remaining())
                .put(decodedBuffer)
                .put(decoded)
                .flip();
      } catch (IllegalArgumentException e) {
        throw new CuspidException("its base64 data is corrupt: " + e.getMessage(), e);
      }
      return readSlice(decodedBuffer, count);
    }

    private static ByteBuffer readSlice(ByteBuffer buffer, long count) {
      if (count > buffer.remaining()) {
        throw BufferTokenizer.createTruncationException();
      }
      ByteBuffer slice = buffer.slice(buffer.position(), (int) count);
      buffer.position(buffer.position() + (int) count);
      return slice;
    }
  }
}
