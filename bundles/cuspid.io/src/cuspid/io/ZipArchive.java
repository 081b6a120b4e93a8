package cuspid.io;

import cuspid.data.CuspidException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Reads the entries of a zip archive into memory; nothing is extracted to disk. The path {@code
 * export.zip/upper.stl} addresses an entry as if the archive were a directory.
 */
public final class ZipArchive implements Closeable {
  /** Hidden entries, the parent directory and the resource forks of macOS. */
  private static final Pattern IGNORED_NAME = Pattern.compile("(^|/)(\\.|__MACOSX/)");

  private final ZipFile zip;
  private final Map<String, ZipEntry> entries = new TreeMap<>();

  private ZipArchive(ZipFile zip) {
    this.zip = zip;
  }

  public static boolean isArchive(Path file) {
    return "zip".equals(InputFiles.getExtension(file)) && Files.isRegularFile(file);
  }

  /** Returns the archive of which {@code path} addresses an entry. */
  public static Optional<Path> findContainingArchive(Path path) {
    for (Path parent = path.getParent(); parent != null; parent = parent.getParent()) {
      if (isArchive(parent)) {
        return Optional.of(parent);
      }
    }
    return Optional.empty();
  }

  /** Returns the file on disk that holds {@code path}: its archive, or else itself. */
  public static Path getPhysicalFile(Path path) {
    return findContainingArchive(path).orElse(path);
  }

  /** Returns the name of a directory, or of an archive that takes a directory's role. */
  public static String toDirectoryName(String name) {
    return name.replaceFirst("(?i)(?<=.)\\.zip$", "");
  }

  /** Opens {@code file}, and rejects it if its declared sizes are those of a decompression bomb. */
  public static ZipArchive open(Path file) throws IOException {
    ZipArchive archive = new ZipArchive(openZipFile(file));
    try {
      archive.indexEntries(Files.size(file));
      return archive;
    } catch (IOException | CuspidException e) {
      archive.close();
      throw e;
    }
  }

  private static ZipFile openZipFile(Path file) throws IOException {
    try {
      return new ZipFile(file.toFile());
    } catch (ZipException _) {
      try {
        // Windows writes names in a legacy code page.
        return new ZipFile(file.toFile(), Charset.forName("IBM437"));
      } catch (ZipException e) {
        throw new CuspidException(
            "the zip archive is corrupt, truncated or encrypted (" + e.getMessage() + ")", e);
      }
    }
  }

  private void indexEntries(long archiveBytes) {
    InputLimit.ARCHIVE_ENTRIES.checkCount(zip.size());
    long totalBytes = 0;
    try {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        InputLimit.VOLUME_BYTES.checkCount(entry.getSize());
        totalBytes += entry.getSize();
        String name =
            entry
                .getName()
                .replaceAll("[/\\\\]+", "/")
                .replaceFirst("^\\.?/", "")
                .replaceAll("[\\p{Cntrl}:*?\"<>|]", "_");
        if (!name.isEmpty() && !name.endsWith("/") && entries.put(name, entry) != null) {
          throw new CuspidException("the archive has two entries named " + name);
        }
      }
    } catch (IllegalArgumentException e) {
      throw new CuspidException("the zip archive has a malformed entry comment", e);
    }
    InputLimit.VOLUME_BYTES.checkCount(totalBytes);
    InputLimit.checkCompressionRatio(totalBytes, archiveBytes);
  }

  /** Returns the sorted names of the visible files. Each is a relative path inside the archive. */
  public List<String> getEntryNames() {
    return entries.keySet().stream().filter(IGNORED_NAME.asPredicate().negate()).toList();
  }

  /** Reads at most {@code byteCount} bytes from the start of an entry. */
  public ByteBuffer readPrefix(String name, int byteCount) throws IOException {
    try (InputStream in = zip.getInputStream(getEntry(name))) {
      return ByteBuffer.wrap(in.readNBytes(byteCount));
    }
  }

  /** Reads no more than the entry's declared size, and verifies its checksum. */
  public ByteBuffer readEntry(String name) throws IOException {
    ByteBuffer content =
        readPrefix(name, InputLimit.DECOMPRESSED_BYTES.checkCount(getEntry(name).getSize()));
    CRC32 checksum = new CRC32();
    checksum.update(content.duplicate());
    if (checksum.getValue() != getEntry(name).getCrc()) {
      throw new CuspidException("the zip entry " + name + " is corrupt: its checksum differs");
    }
    return content;
  }

  /** Reads the entry that the path {@code entry} addresses within {@code archive}. */
  public static ByteBuffer readEntry(Path archive, Path entry) throws IOException {
    try (ZipArchive zip = open(archive)) {
      return zip.readEntry(archive.relativize(entry).toString().replace('\\', '/'));
    }
  }

  private ZipEntry getEntry(String name) {
    ZipEntry entry = entries.get(name);
    if (entry == null) {
      throw new CuspidException("the archive has no entry " + name);
    }
    return entry;
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
