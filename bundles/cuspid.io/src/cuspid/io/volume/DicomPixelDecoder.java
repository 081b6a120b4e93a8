package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Decodes DICOM frames to intensities, applying the rescale slope and intercept. */
final class DicomPixelDecoder {
  private static final String TRANSFER_SYNTAX_PREFIX = "1.2.840.10008.1.2.";
  private static final int RLE_HEADER_BYTES = 64;

  private enum PixelEncoding {
    RAW,
    RLE,
    JPEG_BASELINE,
    JPEG_LOSSLESS,
    JPEG_2000
  }

  private final DicomFile dicom;
  private final PixelEncoding encoding;
  private final int bitsAllocated;
  private final int[] storedValues;
  private final List<List<ByteBuffer>> fragments;

  DicomPixelDecoder(DicomFile dicom) {
    this.dicom = dicom;
    encoding = detectEncoding(dicom);
    bitsAllocated = dicom.getUnsignedShort(DicomTag.BITS_ALLOCATED, 0);
    storedValues =
        new int
            [dicom.getUnsignedShort(DicomTag.ROWS, 0)
                * dicom.getUnsignedShort(DicomTag.COLUMNS, 0)];
    fragments = encoding == PixelEncoding.RAW ? List.of() : groupFragmentsByFrame(dicom);
  }

  /** Rejects undecodable pixel data before any memory is allocated. */
  static void checkDecodable(DicomFile dicom) {
    if (dicom.getUnsignedShort(DicomTag.SAMPLES_PER_PIXEL, 1) != 1
        || dicom.getString(DicomTag.PHOTOMETRIC_INTERPRETATION).startsWith("PALETTE")) {
      throw new CuspidException("contains a colour image, not a greyscale 3D volume");
    }
    int bitsAllocated = dicom.getUnsignedShort(DicomTag.BITS_ALLOCATED, 0);
    if (!List.of(1, 8, 16, 32).contains(bitsAllocated)) {
      throw new CuspidException(
          "its pixels have " + bitsAllocated + " bits; supported are 1, 8, 16 and 32");
    }
    long requiredBits =
        (long)
                InputLimit.SLICE_PIXELS.checkCount(
                    (long) dicom.getUnsignedShort(DicomTag.ROWS, 0)
                        * dicom.getUnsignedShort(DicomTag.COLUMNS, 0))
            * dicom.getFrameCount()
            * bitsAllocated;
    if (detectEncoding(dicom) != PixelEncoding.RAW) {
      groupFragmentsByFrame(dicom);
    } else if (8L * dicom.getPixelBuffers().getFirst().limit() < requiredBits) {
      throw new CuspidException(VolumeFile.TRUNCATED_MESSAGE);
    }
  }

  private static PixelEncoding detectEncoding(DicomFile dicom) {
    if (!dicom.isEncapsulated()) {
      return PixelEncoding.RAW;
    }
    return switch (dicom.getTransferSyntax().replace(TRANSFER_SYNTAX_PREFIX, "")) {
      case "5" -> PixelEncoding.RLE;
      case "4.57", "4.70" -> PixelEncoding.JPEG_LOSSLESS;
      case "4.90", "4.91" -> PixelEncoding.JPEG_2000;
      case "4.50", "4.51" -> {
        if (dicom.getUnsignedShort(DicomTag.BITS_STORED, Byte.SIZE) > Byte.SIZE) {
          throw createUnsupportedException("12-bit lossy JPEG");
        }
        yield PixelEncoding.JPEG_BASELINE;
      }
      case "4.80", "4.81" -> throw createUnsupportedException("JPEG-LS");
      case "4.201", "4.202", "4.203" ->
          throw createUnsupportedException("High-Throughput JPEG 2000");
      default -> throw createUnsupportedException("transfer syntax " + dicom.getTransferSyntax());
    };
  }

  private static CuspidException createUnsupportedException(String name) {
    return new CuspidException(
        "its pixels are compressed as "
            + name
            + ", which is not supported: export them uncompressed, or as RLE, JPEG lossless or JPEG 2000");
  }

  /** If frames span several fragments, each frame begins with its codec's start marker. */
  private static List<List<ByteBuffer>> groupFragmentsByFrame(DicomFile dicom) {
    List<ByteBuffer> allFragments =
        dicom.getPixelBuffers().subList(1, dicom.getPixelBuffers().size());
    int frameCount = dicom.getFrameCount();
    List<List<ByteBuffer>> frames = new ArrayList<>();
    for (ByteBuffer fragment : allFragments) {
      int marker = fragment.limit() < 2 ? 0 : fragment.getChar(0);
      if (frames.isEmpty()
          || allFragments.size() == frameCount
          || frameCount > 1 && (marker == 0xd8ff || marker == 0x4fff)) {
        frames.add(new ArrayList<>());
      }
      frames.getLast().add(fragment);
    }
    if (frames.size() != frameCount) {
      throw new CuspidException(
          "it has " + frames.size() + " compressed frames, but declares " + frameCount);
    }
    return frames;
  }

  void decodeFrame(int frame, float[] values) {
    try {
      switch (encoding) {
        case RAW -> decodeNative(frame);
        case RLE ->
            decodeRle(ByteBuffer.wrap(concatenateFragments(frame)).order(ByteOrder.LITTLE_ENDIAN));
        case JPEG_BASELINE ->
            JpegBaselineDecoder.decodeFrame(
                concatenateFragments(frame),
                dicom.getUnsignedShort(DicomTag.COLUMNS, 0),
                storedValues);
        case JPEG_LOSSLESS ->
            JpegLosslessDecoder.decodeFrame(
                concatenateFragments(frame),
                dicom.getUnsignedShort(DicomTag.COLUMNS, 0),
                storedValues);
        case JPEG_2000 ->
            Jpeg2000Decoder.decodeFrame(
                concatenateFragments(frame),
                dicom.getUnsignedShort(DicomTag.COLUMNS, 0),
                storedValues);
      }
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new CuspidException("its compressed pixel data is corrupt", e);
    }
    // The stored values of MONOCHROME1 are inverted before rescaling, as in GDCM and ITK.
    if ("MONOCHROME1".equals(dicom.getString(DicomTag.PHOTOMETRIC_INTERPRETATION))) {
      Arrays.setAll(storedValues, i -> ~storedValues[i]);
    }
    int unusedBits =
        Integer.SIZE
            - Math.clamp(
                dicom.getUnsignedShort(DicomTag.BITS_STORED, bitsAllocated), 1, bitsAllocated);
    boolean signed = dicom.getUnsignedShort(DicomTag.PIXEL_REPRESENTATION, 0) == 1;
    double slope = dicom.getDouble(DicomTag.RESCALE_SLOPE, frame, 1);
    double intercept = dicom.getDouble(DicomTag.RESCALE_INTERCEPT, frame, 0);
    if (bitsAllocated <= Short.SIZE && (slope == 0 || slope == 1) && intercept == (int) intercept) {
      applyIntegerIntercept(unusedBits, signed ? -1 : -1 >>> unusedBits, (float) intercept, values);
      return;
    }
    slope = slope == 0 ? 1 : slope;
    for (int i = 0; i < storedValues.length; i++) {
      int shiftedValue = storedValues[i] << unusedBits;
      values[i] =
          (float)
              ((signed
                          ? shiftedValue >> unusedBits
                          : Integer.toUnsignedLong(shiftedValue) >> unusedBits)
                      * slope
                  + intercept);
    }
  }

  /** Fast path for the common case, in a loop that the JIT compiler can vectorize. */
  private void applyIntegerIntercept(int unusedBits, int mask, float intercept, float[] values) {
    for (int i = 0; i < storedValues.length; i++) {
      values[i] = (storedValues[i] << unusedBits >> unusedBits & mask) + intercept;
    }
  }

  private void decodeNative(int frame) {
    ByteBuffer data = dicom.getPixelBuffers().getFirst();
    int frameOffset = frame * storedValues.length;
    if (bitsAllocated == Short.SIZE) {
      short[] shorts = new short[storedValues.length];
      data.asShortBuffer().get(frameOffset, shorts);
      for (int i = 0; i < shorts.length; i++) {
        storedValues[i] = shorts[i];
      }
      return;
    }
    for (int i = 0, index = frameOffset; i < storedValues.length; i++, index++) {
      storedValues[i] =
          switch (bitsAllocated) {
            case 1 -> data.get(index >> 3) >> (index & 7);
            case 8 -> data.get(index);
            default -> data.getInt(4 * index);
          };
    }
  }

  private byte[] concatenateFragments(int frame) {
    List<ByteBuffer> parts = fragments.get(frame);
    ByteBuffer concatenated = ByteBuffer.allocate(parts.stream().mapToInt(ByteBuffer::limit).sum());
    parts.forEach(part -> concatenated.put(part.duplicate()));
    return concatenated.array();
  }

  /** Decodes one PackBits segment per pixel byte, most significant byte first. */
  private void decodeRle(ByteBuffer data) {
    if (data.limit() < RLE_HEADER_BYTES
        || data.getInt(0) != bitsAllocated / 8
        || bitsAllocated == 1) {
      throw new CuspidException(
          "its RLE segment count does not match pixels of " + bitsAllocated + " bits");
    }
    for (int segment = 1; segment <= bitsAllocated / 8; segment++) {
      data.position(data.getInt(4 * segment));
      for (int index = 0; index < storedValues.length; ) {
        int code = data.get();
        int repeatedByte = code < 0 && code != Byte.MIN_VALUE ? data.get() : 0;
        int end =
            code == Byte.MIN_VALUE
                ? index
                : Math.min(storedValues.length, index + 1 + Math.abs(code));
        for (; index < end; index++) {
          storedValues[index] =
              storedValues[index] << 8 | (code < 0 ? repeatedByte : data.get()) & 0xff;
        }
      }
    }
  }
}
