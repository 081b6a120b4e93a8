package cuspid.engine.store;

import cuspid.data.Sha256;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The files of a {@link ResultCache}. Each ends with a checksum; a corrupt one counts as absent.
 */
final class BlobStore {
  private final Path directory;
  private final @Nullable OutputDirectory outputDirectory;
  private final Set<String> verifiedHashes = new HashSet<>();

  /** The store is read-only if {@code outputDirectory} is null. */
  BlobStore(Path directory, @Nullable OutputDirectory outputDirectory) {
    this.directory = directory;
    this.outputDirectory = outputDirectory;
  }

  Path getEntryPath(String key) {
    return directory.resolve("results").resolve(key.substring(0, 2)).resolve(key);
  }

  Path getBlobPath(String hash) {
    return directory.resolve("values").resolve(hash.substring(0, 2)).resolve(hash);
  }

  /** Stores {@code bytes} under their SHA-256, and returns it. */
  String putBlob(byte[] bytes) throws IOException {
    String hash = Sha256.of(bytes);
    if (!isIntact(hash)) {
      writeFile(getBlobPath(hash), bytes);
      verifiedHashes.add(hash);
    }
    return hash;
  }

  boolean isIntact(String hash) {
    try {
      if (!verifiedHashes.contains(hash)) {
        readFile(getBlobPath(hash));
        verifiedHashes.add(hash);
      }
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  void writeFile(Path file, byte[] bytes) throws IOException {
    OutputDirectory writable = Objects.requireNonNull(outputDirectory, "The cache is read-only");
    AtomicFileOutputStream stream = writable.openAtomicStream();
    try {
      stream.write(bytes);
      stream.write(
          ByteBuffer.allocate(Integer.BYTES)
              .putInt(computeChecksum(file, bytes, bytes.length))
              .array());
      stream.commitTo(file);
    } catch (IOException e) {
      throw writable.toStorageException(e);
    } finally {
      stream.discard();
    }
  }

  static ByteBuffer readFile(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = bytes.length - Integer.BYTES;
    if (length < 0
        || ByteBuffer.wrap(bytes).getInt(length) != computeChecksum(file, bytes, length)) {
      throw new IOException(file + " is corrupt: checksum mismatch");
    }
    return ByteBuffer.wrap(bytes, 0, length);
  }

  /** Includes the file name, so that a file copied to another key is detected. */
  private static int computeChecksum(Path file, byte[] bytes, int length) {
    var checksum = new CRC32C();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue() ^ String.valueOf(file.getFileName()).hashCode();
  }
}
