package cuspid.engine.store;

import cuspid.data.CuspidException;
import cuspid.data.Sha256;
import cuspid.engine.catalogue.ExtensionCatalogue.ValueTypeRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stores invocation results by key, and values by content hash. A large array is a blob of its own,
 * so a mesh that is part of many results is stored once.
 *
 * <p>An instance memoises array hashes and verified blobs. Each case has its own, so that this
 * memory is released with the case, and cases do not contend for a lock.
 */
public final class ResultCache {
  /** The format that runs write. Earlier formats are read only, each in its own directory. */
  public static final int FORMAT = 2;

  private final BlobStore blobs;
  private final ValueTypeRegistry types;
  private final ArrayHashMemo arrayHashes = new ArrayHashMemo();

  public ResultCache(OutputDirectory outputDirectory, ValueTypeRegistry types) {
    this(outputDirectory.getRoot(), FORMAT, outputDirectory, types);
  }

  private ResultCache(
      Path root, int format, @Nullable OutputDirectory outputDirectory, ValueTypeRegistry types) {
    Path directory =
        root.resolve(OutputDirectory.INTERNAL_DIRECTORY)
            .resolve("cache")
            .resolve(Integer.toString(format));
    blobs = new BlobStore(directory, outputDirectory);
    this.types = types;
  }

  /** Opens an output directory's cache in the given {@code format}, without taking its lock. */
  public static ResultCache openReadOnly(
      Path outputDirectory, int format, ValueTypeRegistry types) {
    if (format > FORMAT) {
      throw new CuspidException(
          "%s has cache format %d, and this version of Cuspid reads formats up to %d"
              .formatted(outputDirectory, format, FORMAT));
    }
    return new ResultCache(outputDirectory, format, null, types);
  }

  /** Returns the entry, if it and all its blobs are intact. */
  public synchronized Optional<CacheEntry> findEntry(String key) {
    try {
      var entry = (CacheEntry) readValue(blobs.getEntryPath(key));
      return entry.blobs().stream().allMatch(blobs::isIntact)
          ? Optional.of(entry)
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  public synchronized void putEntry(String key, CacheEntry entry) throws IOException {
    writeValue(blobs.getEntryPath(key), entry);
  }

  /**
   * Stores {@code value}, adds the hashes of all its blobs to {@code blobHashes}, and returns its
   * own.
   */
  public synchronized String putValue(Object value, Set<String> blobHashes) throws IOException {
    ValueEncoder.ArraySink arraySink =
        array -> {
          String hash = putArray(array);
          blobHashes.add(hash);
          return hash;
        };
    String hash = blobs.putBlob(ValueEncoder.encode(value, types, arraySink));
    blobHashes.add(hash);
    return hash;
  }

  /** Decodes a value. It shares no array with any other, so the caller may edit it. */
  public synchronized Object loadValue(String hash) throws IOException {
    return readValue(blobs.getBlobPath(hash));
  }

  /** Returns the hash that a stored value has when it is encoded in the current format. */
  public synchronized String computeCurrentHash(String storedHash) throws IOException {
    return Sha256.of(
        ValueEncoder.encode(
            loadValue(storedHash), types, array -> Sha256.of(PrimitiveArrayType.toBytes(array))));
  }

  /** Writes {@code value} to any {@code file}, atomically and with a checksum. */
  public synchronized void writeValue(Path file, Object value) throws IOException {
    blobs.writeFile(file, ValueEncoder.encode(value, types, this::putArray));
  }

  public synchronized Object readValue(Path file) throws IOException {
    return ValueDecoder.decode(BlobStore.readFile(file), types, this::loadArray);
  }

  private String putArray(Object array) throws IOException {
    String hash = arrayHashes.findHash(array).orElse(null);
    if (hash == null) {
      hash = blobs.putBlob(PrimitiveArrayType.toBytes(array));
      arrayHashes.putHash(array, hash);
    }
    return hash;
  }

  private Object loadArray(String hash, PrimitiveArrayType type) throws IOException {
    Object array = type.toArray(BlobStore.readFile(blobs.getBlobPath(hash)));
    arrayHashes.putHash(array, hash);
    return array;
  }
}
