package cuspid.io;

import cuspid.data.CuspidException;
import java.util.Locale;

/** Input size limits. Readers check a declared size before they allocate memory for it. */
public enum InputLimit {
  FACES(10_000_000, "faces"),
  VERTICES(30_000_000, "vertices"),
  MESH_BYTES(1L << 30, "bytes"),
  DECOMPRESSED_BYTES(1L << 30, "decompressed bytes"),
  VOXELS(1L << 30, "voxels"),
  SLICES(20_000, "slices"),
  SEGMENTS(255, "segments or layers"),
  ARCHIVE_ENTRIES(100_000, "archive entries"),
  SCENE_NODES(100_000, "scene nodes"),
  SLICE_PIXELS(1L << 24, "pixels in a slice"),
  HEADER_BYTES(1L << 22, "header bytes"),
  NESTING_DEPTH(32, "nesting levels"),
  VOLUME_BYTES(1L << 34, "bytes"),
  DICOM_BYTES(Integer.MAX_VALUE, "bytes"),
  WEIGHT_BYTES(1L << 30, "bytes"),
  MODEL_CARD_BYTES(1L << 24, "bytes"),
  PIXELS(1L << 27, "pixels"),
  PHOTO_SIDE(1L << 15, "pixels along a side"),
  PHOTO_BYTES(1L << 30, "bytes"),
  WORKBOOK_BYTES(1L << 27, "decompressed bytes"),
  CELLS(5_000_000, "cells"),
  LABEL_BYTES(1L << 28, "bytes"),
  TABLE_BYTES(1L << 26, "bytes");

  /** Scans and volumes compress by less than 30 to 1, and a decompression bomb by 1,000 to 1. */
  private static final int MAX_COMPRESSION_RATIO = 200;

  /** Data up to this size is accepted at any compression ratio. */
  private static final int SMALL_DATA_BYTES = 1 << 25;

  private final long maximum;
  private final String unit;

  InputLimit(long maximum, String unit) {
    this.maximum = maximum;
    this.unit = unit;
  }

  /** Throws if an archive of {@code compressedBytes} expands as only a decompression bomb does. */
  public static void checkCompressionRatio(long decompressedBytes, long compressedBytes) {
    if (decompressedBytes > Math.max(SMALL_DATA_BYTES, MAX_COMPRESSION_RATIO * compressedBytes)) {
      throw new CuspidException(
          "it expands to more than the limit of %d times its size"
              .formatted(MAX_COMPRESSION_RATIO));
    }
  }

  public int getMaximum() {
    return (int) Math.min(maximum, Integer.MAX_VALUE);
  }

  /** Returns {@code count}, or throws if it is negative or exceeds the limit. */
  public int checkCount(long count) {
    if (count < 0 || count > maximum) {
      throw new CuspidException(
          String.format(Locale.ROOT, "%,d %s are outside the limit of %,d", count, unit, maximum));
    }
    return (int) Math.min(count, Integer.MAX_VALUE);
  }
}
