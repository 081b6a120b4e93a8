package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** The image attributes and pixel data buffers of one DICOM file. */
final class DicomFile {
  static final String IMPLICIT_VR_LITTLE_ENDIAN = "1.2.840.10008.1.2";
  static final String EXPLICIT_VR_LITTLE_ENDIAN = "1.2.840.10008.1.2.1";
  static final String DEFLATED_EXPLICIT_VR_LITTLE_ENDIAN = "1.2.840.10008.1.2.1.99";
  static final String EXPLICIT_VR_BIG_ENDIAN = "1.2.840.10008.1.2.2";

  /** The number of leading bytes that identify a DICOM file. */
  static final int SIGNATURE_BYTES = 512;

  private static final int PREAMBLE_AND_PREFIX_BYTES = 132;
  private static final int PIXEL_DATA = 0x7fe00010;
  private static final int ITEM = 0xfffee000;
  private static final int ITEM_DELIMITER = 0xfffee00d;
  private static final int SEQUENCE_DELIMITER = 0xfffee0dd;
  private static final int UNDEFINED_LENGTH = -1;

  /** Far above the maximum of the standard. These values are parsed again for each frame. */
  private static final int MAX_VALUE_LENGTH = 1024;

  private static final Set<String> LONG_LENGTH_VRS =
      Set.of("OB", "OD", "OF", "OL", "OV", "OW", "SQ", "SV", "UC", "UN", "UR", "UT", "UV");

  private final Map<DicomTag, byte[]> attributes = new EnumMap<>(DicomTag.class);
  private final List<Map<DicomTag, byte[]>> frameAttributes = new ArrayList<>();
  private final List<ByteBuffer> pixelBuffers = new ArrayList<>();
  private final List<String> referencedFileIds = new ArrayList<>();
  private ByteBuffer in;
  private String transferSyntax = "";
  private boolean encapsulated;

  private DicomFile(ByteBuffer bytes) {
    in = bytes.order(ByteOrder.LITTLE_ENDIAN);
  }

  static boolean isDicom(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return isDicom(ByteBuffer.wrap(in.readNBytes(SIGNATURE_BYTES)));
    } catch (IOException reportedWhenRead) {
      return false;
    }
  }

  /**
   * Returns whether {@code bytes} have the DICM prefix after a preamble, or else begin with two
   * ascending data elements of the groups that open a data set.
   */
  static boolean isDicom(ByteBuffer bytes) {
    if (hasDicomPrefix(bytes)) {
      return true;
    }
    ByteBuffer data = bytes.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    if (data.limit() < 16 || data.getChar(0) != 2 && data.getChar(0) != 8) {
      return false;
    }
    String valueRepresentation = "" + (char) data.get(4) + (char) data.get(5);
    long next =
        LONG_LENGTH_VRS.contains(valueRepresentation)
            ? 12L + data.getInt(8)
            : 8L + (valueRepresentation.matches("[A-Z]{2}") ? data.getChar(6) : data.getInt(4));
    if (next < 8 || next > data.limit() - 4) {
      return false;
    }
    int group = data.getChar((int) next);
    return (group == 2 || group == 8)
        && (group > data.getChar(0)
            || group == data.getChar(0) && data.getChar((int) next + 2) > data.getChar(2));
  }

  private static boolean hasDicomPrefix(ByteBuffer bytes) {
    return bytes.limit() >= PREAMBLE_AND_PREFIX_BYTES
        && bytes
            .slice(PREAMBLE_AND_PREFIX_BYTES - 4, 4)
            .equals(StandardCharsets.US_ASCII.encode("DICM"));
  }

  static DicomFile parseContent(ByteBuffer content) {
    if (!content.hasRemaining()) {
      throw new CuspidException("the file is empty");
    }
    DicomFile dicom = new DicomFile(content);
    try {
      dicom.parseDataSet();
    } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
      throw new CuspidException("the DICOM file is truncated or corrupt", e);
    }
    return dicom;
  }

  private void parseDataSet() {
    if (hasDicomPrefix(in)) {
      in.position(PREAMBLE_AND_PREFIX_BYTES);
    } else if (StandardCharsets.ISO_8859_1
        .decode(in.slice(0, Math.min(in.limit(), PREAMBLE_AND_PREFIX_BYTES)))
        .toString()
        .contains("<HPS")) {
      throw new CuspidException(
          "not a DICOM file but a surface in 3Shape's proprietary format; export it as STL or PLY");
    } else if (in.limit() < 8 || in.getShort(0) != 2 && in.getShort(0) != 8) {
      throw new CuspidException("has no NIfTI, NRRD or MetaImage extension, and no DICOM header");
    }
    while (in.remaining() > 2 && in.getShort(in.position()) == 2) {
      readElement(readTagCode(), attributes, true, 0);
    }
    transferSyntax = getString(DicomTag.TRANSFER_SYNTAX);
    if (transferSyntax.isEmpty()) {
      transferSyntax =
          Character.isUpperCase(in.get(in.position() + 4))
              ? EXPLICIT_VR_LITTLE_ENDIAN
              : IMPLICIT_VR_LITTLE_ENDIAN;
    } else if (DEFLATED_EXPLICIT_VR_LITTLE_ENDIAN.equals(transferSyntax)) {
      in = inflate(in);
    }
    in.order(getByteOrder());
    while (in.remaining() >= 8 && pixelBuffers.isEmpty()) {
      readElement(readTagCode(), attributes, !IMPLICIT_VR_LITTLE_ENDIAN.equals(transferSyntax), 0);
    }
  }

  private static ByteBuffer inflate(ByteBuffer compressed) {
    try (Inflater inflater = new Inflater(true)) {
      // Measure the size first, so that a decompression bomb is rejected before memory is
      // allocated.
      inflater.setInput(compressed.duplicate());
      byte[] scratch = new byte[1 << 16];
      while (inflater.inflate(scratch) > 0) {
        InputLimit.DECOMPRESSED_BYTES.checkCount(inflater.getBytesWritten());
      }
      ByteBuffer decompressed = ByteBuffer.allocate((int) inflater.getBytesWritten());
      inflater.reset();
      inflater.setInput(compressed);
      inflater.inflate(decompressed);
      return decompressed.flip();
    } catch (DataFormatException e) {
      throw new CuspidException("its compressed data is corrupt: " + e.getMessage(), e);
    }
  }

  private int readTagCode() {
    return in.getChar() << 16 | in.getChar();
  }

  /**
   * Reads one data element. The attributes of functional groups are flattened into the file's or
   * the frame's map.
   */
  private void readElement(
      int code, @Nullable Map<DicomTag, byte[]> destination, boolean explicitVr, int depth) {
    String valueRepresentation = explicitVr ? "" + (char) in.get() + (char) in.get() : "";
    if (LONG_LENGTH_VRS.contains(valueRepresentation)) {
      in.getShort();
    }
    int length =
        explicitVr && !LONG_LENGTH_VRS.contains(valueRepresentation) ? in.getChar() : in.getInt();
    DicomTag tag = destination == null ? null : DicomTag.of(code);
    if (code == PIXEL_DATA && depth == 0) {
      readPixelData(length);
    } else if (length == UNDEFINED_LENGTH || tag != null && tag.sequence) {
      readSequenceItems(
          tag,
          tag == null ? null : destination,
          length,
          explicitVr && !"UN".equals(valueRepresentation),
          depth + 1);
    } else {
      ByteBuffer value = readSlice(length);
      if (tag != null && destination != null) {
        if (length
            > (tag == DicomTag.GRID_FRAME_OFFSET_VECTOR
                ? InputLimit.HEADER_BYTES.getMaximum()
                : MAX_VALUE_LENGTH)) {
          throw new CuspidException(
              "the DICOM file is corrupt: an attribute exceeds the maximum length");
        }
        byte[] bytes = new byte[length];
        value.get(bytes);
        destination.put(tag, bytes);
        if (tag == DicomTag.REFERENCED_FILE_ID) {
          InputLimit.ARCHIVE_ENTRIES.checkCount(referencedFileIds.size() + 1L);
          referencedFileIds.add(getString(bytes));
        }
      }
    }
  }

  private void readSequenceItems(
      @Nullable DicomTag sequence,
      @Nullable Map<DicomTag, byte[]> destination,
      int length,
      boolean explicitVr,
      int depth) {
    InputLimit.NESTING_DEPTH.checkCount(depth);
    long end = computeEndOffset(length);
    while (in.position() < end) {
      int code = readTagCode();
      int itemLength = in.getInt();
      if (code == SEQUENCE_DELIMITER) {
        return;
      }
      if (code != ITEM) {
        throw new CuspidException("the DICOM file is corrupt: expected an item tag in a sequence");
      }
      Map<DicomTag, byte[]> target = destination;
      if (sequence == DicomTag.PER_FRAME_FUNCTIONAL_GROUPS) {
        InputLimit.SLICES.checkCount(frameAttributes.size() + 1L);
        target = new EnumMap<>(DicomTag.class);
        frameAttributes.add(target);
      }
      if (target == null && itemLength != UNDEFINED_LENGTH) {
        readSlice(itemLength);
        continue;
      }
      for (long itemEnd = computeEndOffset(itemLength); in.position() < itemEnd; ) {
        int nextCode = readTagCode();
        if (nextCode == ITEM_DELIMITER) {
          in.getInt();
          break;
        }
        readElement(nextCode, target, explicitVr, depth);
      }
    }
  }

  private long computeEndOffset(int length) {
    return length == UNDEFINED_LENGTH
        ? Long.MAX_VALUE
        : in.position() + Integer.toUnsignedLong(length);
  }

  private void readPixelData(int length) {
    encapsulated = length == UNDEFINED_LENGTH;
    if (!encapsulated) {
      pixelBuffers.add(readSlice(length));
    }
    while (encapsulated && in.remaining() >= 8 && readTagCode() == ITEM) {
      InputLimit.SLICES.checkCount(pixelBuffers.size() / 16);
      pixelBuffers.add(readSlice(in.getInt()));
    }
  }

  private ByteBuffer readSlice(int length) {
    ByteBuffer value = in.slice(in.position(), length).order(in.order());
    in.position(in.position() + length);
    return value;
  }

  /** Returns the files that a DICOMDIR lists, with backslashes between path components. */
  List<String> getReferencedFileIds() {
    return referencedFileIds;
  }

  String getTransferSyntax() {
    return transferSyntax;
  }

  ByteOrder getByteOrder() {
    return EXPLICIT_VR_BIG_ENDIAN.equals(transferSyntax)
        ? ByteOrder.BIG_ENDIAN
        : ByteOrder.LITTLE_ENDIAN;
  }

  boolean isEncapsulated() {
    return encapsulated;
  }

  /**
   * Returns one buffer of native pixel data, or the offset table and fragments of encapsulated
   * pixel data.
   */
  List<ByteBuffer> getPixelBuffers() {
    return pixelBuffers;
  }

  int getFrameCount() {
    return InputLimit.SLICES.checkCount(
        (long) Math.max(1, getDouble(DicomTag.NUMBER_OF_FRAMES, 0, 1)));
  }

  String getString(DicomTag tag) {
    return getString(attributes.getOrDefault(tag, new byte[0]));
  }

  private static String getString(byte[] value) {
    return new String(value, StandardCharsets.US_ASCII).trim();
  }

  int getUnsignedShort(DicomTag tag, int defaultValue) {
    byte[] value = attributes.get(tag);
    return value == null || value.length < 2
        ? defaultValue
        : ByteBuffer.wrap(value).order(getByteOrder()).getChar();
  }

  /** Parses the frame's decimal strings, or else the file's; empty if neither has the attribute. */
  double[] getDoubles(DicomTag tag, int frame) {
    byte[] value = frame < frameAttributes.size() ? frameAttributes.get(frame).get(tag) : null;
    String text = value == null ? getString(tag) : getString(value);
    try {
      // Some exporters write decimal commas.
      return Stream.of(text.split("\\\\"))
          .filter(token -> !token.isBlank())
          .mapToDouble(token -> Double.parseDouble(token.replace(',', '.')))
          .toArray();
    } catch (NumberFormatException e) {
      throw new CuspidException(
          "its attribute " + tag.name().toLowerCase(Locale.ROOT) + " is not a number", e);
    }
  }

  double getDouble(DicomTag tag, int frame, double defaultValue) {
    double[] numbers = getDoubles(tag, frame);
    return numbers.length == 0 ? defaultValue : numbers[0];
  }

  boolean hasPerFramePositions() {
    return frameAttributes.size() >= getFrameCount()
        && frameAttributes.stream()
            .allMatch(frame -> frame.containsKey(DicomTag.IMAGE_POSITION_PATIENT));
  }
}
