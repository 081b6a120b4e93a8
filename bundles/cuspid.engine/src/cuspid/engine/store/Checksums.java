package cuspid.engine.store;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExtensionCatalogue.ValueTypeRegistry;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.Optional;
import java.util.zip.CRC32C;

/** CRC-32C checksums that detect in-place edits, many times faster than a SHA-256 hash. */
public final class Checksums {
  private static final int CHUNK_LENGTH = 8192;

  private Checksums() {}

  /** Takes an array of any primitive type. */
  public static long ofArray(Object array) {
    var checksum = new CRC32C();
    if (array instanceof byte[] bytes) {
      checksum.update(bytes);
      return checksum.getValue();
    }
    // In chunks, so that a large volume is not duplicated in memory.
    Object chunk = Array.newInstance(array.getClass().getComponentType(), CHUNK_LENGTH);
    int length = Array.getLength(array);
    for (int offset = 0; offset < length; offset += CHUNK_LENGTH) {
      System.arraycopy(array, offset, chunk, 0, Math.min(CHUNK_LENGTH, length - offset));
      checksum.update(PrimitiveArrayType.toBytes(chunk));
    }
    return checksum.getValue();
  }

  /** Covers all arrays and collections in {@code value}. Empty if the cache cannot encode it. */
  public static Optional<Long> ofValue(Object value, ValueTypeRegistry types) throws IOException {
    try {
      return Optional.of(
          ofArray(ValueEncoder.encode(value, types, array -> Long.toString(ofArray(array)))));
    } catch (CuspidException _) {
      return Optional.empty();
    }
  }
}
