package cuspid.io.volume;

import cuspid.data.CuspidException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Decodes single-component greyscale lossless JPEG with Huffman coding (ITU-T T.81, annex H). */
final class JpegLosslessDecoder {
  private static final int MAX_CODE_LENGTH = 16;

  private final ByteBuffer in;

  /** Lookup tables indexed by the next 16 bits; each entry holds a code length and its value. */
  private final char[][] huffmanTables = new char[4][0];

  private long bitBuffer;
  private int bufferedBitCount;
  private int paddingBitCount;

  private JpegLosslessDecoder(byte[] data) {
    in = ByteBuffer.wrap(data);
  }

  static void decodeFrame(byte[] data, int width, int[] pixels) {
    new JpegLosslessDecoder(data).readSegments(width, pixels);
  }

  private void readSegments(int width, int[] pixels) {
    requireValid(in.getChar() == 0xffd8);
    int precision = 0;
    int restartInterval = 0;
    while (true) {
      int marker = readMarker();
      int end = in.position() + in.getChar();
      requireValid(end >= in.position());
      switch (marker) {
        case 0xc3 -> {
          precision = in.get();
          requireValid(
              in.getChar() == pixels.length / width && in.getChar() == width && in.get() == 1);
        }
        case 0xc4 -> {
          while (in.position() < end) {
            readHuffmanTable();
          }
        }
        case 0xdd -> restartInterval = in.getChar();
        case 0xda -> {
          requireValid(precision >= 2 && precision <= 16 && restartInterval % width == 0);
          char[] table = huffmanTables[in.get(in.position() + 2) >> 4 & 3];
          int predictor = in.get(end - 3);
          int pointTransform = in.get(end - 1) & 15;
          in.position(end);
          decodeScan(
              table,
              predictor,
              1 << precision - pointTransform - 1,
              restartInterval,
              width,
              pixels);
          Arrays.setAll(pixels, i -> pixels[i] << pointTransform);
          return;
        }
        default -> {}
      }
      in.position(end);
    }
  }

  private int readMarker() {
    requireValid(in.get() == -1);
    int marker = in.get() & 0xff;
    while (marker == 0xff) {
      marker = in.get() & 0xff;
    }
    return marker;
  }

  private void readHuffmanTable() {
    char[] table = new char[1 << MAX_CODE_LENGTH];
    huffmanTables[in.get() & 3] = table;
    byte[] counts = new byte[MAX_CODE_LENGTH];
    in.get(counts);
    int next = 0;
    for (int length = 1; length <= MAX_CODE_LENGTH; length++) {
      for (int i = 0; i < (counts[length - 1] & 0xff); i++) {
        int span = 1 << MAX_CODE_LENGTH - length;
        Arrays.fill(table, next, next + span, (char) (length << 8 | in.get() & 0xff));
        next += span;
      }
    }
  }

  private void decodeScan(
      char[] table,
      int predictor,
      int initialPrediction,
      int restartInterval,
      int width,
      int[] pixels) {
    int intervalStart = 0;
    for (int index = 0; index < pixels.length; index++) {
      if (restartInterval > 0 && index - intervalStart == restartInterval) {
        bufferedBitCount = 0;
        paddingBitCount = 0;
        requireValid((readMarker() & 0xf8) == 0xd0);
        intervalStart = index;
      }
      int prediction;
      if (index - intervalStart < width) {
        prediction = index == intervalStart ? initialPrediction : pixels[index - 1];
      } else if (index % width == 0) {
        prediction = pixels[index - width];
      } else {
        prediction =
            predictSample(
                predictor, pixels[index - 1], pixels[index - width], pixels[index - width - 1]);
      }
      pixels[index] = prediction + readDifference(table) & 0xffff;
    }
  }

  private static int predictSample(int predictor, int left, int above, int aboveLeft) {
    return switch (predictor) {
      case 1 -> left;
      case 2 -> above;
      case 3 -> aboveLeft;
      case 4 -> left + above - aboveLeft;
      case 5 -> left + (above - aboveLeft >> 1);
      case 6 -> above + (left - aboveLeft >> 1);
      case 7 -> left + above >> 1;
      default ->
          throw new CuspidException("its lossless JPEG uses the invalid predictor " + predictor);
    };
  }

  private int readDifference(char[] table) {
    while (bufferedBitCount < 2 * MAX_CODE_LENGTH) {
      bitBuffer = bitBuffer << 8 | readEntropyByte();
      bufferedBitCount += 8;
    }
    char entry = table[(int) (bitBuffer >> bufferedBitCount - MAX_CODE_LENGTH) & 0xffff];
    int category = entry & 0xff;
    // Difference category 16 has no additional bits.
    int extraBitCount = category % MAX_CODE_LENGTH;
    bufferedBitCount -= (entry >> 8) + extraBitCount;
    requireValid(entry != 0 && category <= MAX_CODE_LENGTH && bufferedBitCount >= paddingBitCount);
    if (extraBitCount == 0) {
      return category == 0 ? 0 : 1 << 15;
    }
    int value = (int) (bitBuffer >> bufferedBitCount) & (1 << category) - 1;
    return value >> category - 1 == 1 ? value : value - (1 << category) + 1;
  }

  /** Returns zero padding at a marker; padding bits may be peeked but not consumed. */
  private int readEntropyByte() {
    int index = in.position();
    if (in.remaining() > 0 && in.get(index) != -1) {
      return in.get() & 0xff;
    }
    if (in.remaining() > 1 && in.get(index + 1) == 0) {
      return in.getChar() >> 8;
    }
    paddingBitCount += 8;
    return 0;
  }

  private static void requireValid(boolean valid) {
    if (!valid) {
      throw new CuspidException("its lossless JPEG is corrupt, or does not match the image size");
    }
  }
}
