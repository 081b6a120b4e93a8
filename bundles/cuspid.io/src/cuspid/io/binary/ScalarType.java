package cuspid.io.binary;

import java.nio.ByteBuffer;

/** The numeric data types of binary files. */
public enum ScalarType {
  INT8(1),
  UINT8(1),
  INT16(2),
  UINT16(2),
  INT32(4),
  UINT32(4),
  INT64(8),
  UINT64(8),
  FLOAT32(4),
  FLOAT64(8);

  public final int byteSize;

  ScalarType(int byteSize) {
    this.byteSize = byteSize;
  }

  public boolean isFloatingPoint() {
    return this == FLOAT32 || this == FLOAT64;
  }

  /** Reads one value at the byte {@code offset}. */
  public double readValue(ByteBuffer data, int offset) {
    return switch (this) {
      case INT8 -> data.get(offset);
      case UINT8 -> data.get(offset) & 0xff;
      case INT16 -> data.getShort(offset);
      case UINT16 -> data.getChar(offset);
      case INT32 -> data.getInt(offset);
      case UINT32 -> (double) Integer.toUnsignedLong(data.getInt(offset));
      case INT64 -> (double) data.getLong(offset);
      case UINT64 -> (data.getLong(offset) >>> 1) * 2.0 + (data.getLong(offset) & 1);
      case FLOAT32 -> data.getFloat(offset);
      case FLOAT64 -> data.getDouble(offset);
    };
  }
}
