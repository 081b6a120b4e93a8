package cuspid.external;

import cuspid.data.Sha256;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;

/** Hashes files for change detection. */
final class FileFingerprints {
  /** Reading gigabytes of images or weights at every start would take longer than a cached run. */
  private static final long MAX_READ_BYTES = 64L << 20;

  /** In a tree with more files, such as a home directory, reading them all takes too long. */
  private static final int MAX_READ_COUNT = 2000;

  private FileFingerprints() {}

  /**
   * Hashes each file's name and content; for a very large file, its name, size and modification
   * time.
   */
  static String of(Collection<Path> files) throws IOException {
    StringBuilder text = new StringBuilder();
    for (Path file : files) {

      text.append(file.getFileName()).append('\n');
      text.append(hashFile(file, true));
    }
    return Sha256.of(text.toString().getBytes(StandardCharsets.UTF_8));
  }

  /** As {@link #of}, with paths relative to {@code root}, so that moving a file is a change. */
  static String hashTree(Path root, Collection<Path> files) throws IOException {
    StringBuilder text = new StringBuilder();
    for (Path file : files) {
      text.append(root.relativize(file)).append('\n');
      text.append(hashFile(file, files.size() <= MAX_READ_COUNT));
    }
    return Sha256.of(text.toString().getBytes(StandardCharsets.UTF_8));
  }

  private static String hashFile(Path file, boolean readContent) throws IOException {
    long size = Files.size(file);
    return readContent && size <= MAX_READ_BYTES
        ? Sha256.of(Files.readAllBytes(file))
        : size + " " + Files.getLastModifiedTime(file);
  }
}
