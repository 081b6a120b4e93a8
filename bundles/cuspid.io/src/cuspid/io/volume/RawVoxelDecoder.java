package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.data.VoxelGrid;
import cuspid.io.binary.ScalarType;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Decodes contiguous binary voxels: each value is the stored value times {@code slope} plus {@code
 * intercept}.
 */
record RawVoxelDecoder(ScalarType type, ByteOrder order, double slope, double intercept) {
  private static final int CHUNK_SIZE = 1 << 14;

  RawVoxelDecoder(ScalarType type, boolean bigEndian) {
    this(type, bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN, 1, 0);
  }

  /** Throws if {@code grid} declares more voxels than {@code storedBytes} can hold. */
  static void checkStoredSize(VoxelGrid grid, ScalarType type, long storedBytes, boolean deflated) {
    // The maximum compression ratio of deflate is 1,032 to 1.
    if ((long) grid.getVoxelCount() * type.byteSize > storedBytes * (deflated ? 1040 : 1)) {
      throw new CuspidException(VolumeFile.TRUNCATED_MESSAGE);
    }
  }

  void readVoxels(InputStream in, int count, VoxelSource.VoxelSink sink) throws IOException {
    ByteBuffer raw = ByteBuffer.allocate(CHUNK_SIZE * type.byteSize).order(order);
    short[] shorts = new short[CHUNK_SIZE];
    float[] values = new float[CHUNK_SIZE];
    for (int remaining = count; remaining > 0; remaining -= CHUNK_SIZE) {
      int chunkLength = Math.min(remaining, CHUNK_SIZE);
      if (in.readNBytes(raw.array(), 0, chunkLength * type.byteSize)
          < chunkLength * type.byteSize) {
        throw new EOFException();
      }
      // Fast path for 16-bit data, used by nearly all CBCT, in a loop that the JIT compiler can
      // vectorize.
      if (type.byteSize == Short.BYTES && slope == 1 && intercept == (int) intercept) {
        raw.asShortBuffer().get(shorts);
        convertShorts(shorts, type == ScalarType.INT16 ? -1 : 0xffff, (float) intercept, values);
      } else {
        for (int i = 0; i < chunkLength; i++) {
          values[i] = (float) (type.readValue(raw, i * type.byteSize) * slope + intercept);
        }
      }
      sink.accept(values, chunkLength);
    }
    // A compressed stream verifies its checksum only at the end.
    in.readNBytes(CHUNK_SIZE);
  }

  private static void convertShorts(short[] shorts, int mask, float intercept, float[] values) {
    for (int i = 0; i < shorts.length; i++) {
      values[i] = (shorts[i] & mask) + intercept;
    }
  }
}
