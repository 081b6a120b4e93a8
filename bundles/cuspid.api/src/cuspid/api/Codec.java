package cuspid.api;

import java.io.IOException;

/**
 * Serialises a class that is not a record, for the cache. Contributed to {@code cuspid.api.types}.
 *
 * @param <T> the serialised class
 */
public interface Codec<T> {
  byte[] encode(T value) throws IOException;

  T decode(byte[] bytes) throws IOException;
}
