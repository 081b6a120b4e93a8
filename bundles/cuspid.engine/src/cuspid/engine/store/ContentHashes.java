package cuspid.engine.store;

import cuspid.data.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** Computes the hexadecimal SHA-256 hashes that make up cache keys. */
public final class ContentHashes {
  private ContentHashes() {}

  /** Prefixes each part with its length, so that different lists never have the same encoding. */
  public static String of(List<String> parts) {
    MessageDigest digest = Sha256.createDigest();
    for (String part : parts) {
      byte[] bytes = part.getBytes(StandardCharsets.UTF_8);
      digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
      digest.update(bytes);
    }
    return toHex(digest);
  }

  public static String ofFile(Path file) throws IOException {
    MessageDigest digest = Sha256.createDigest();
    byte[] buffer = new byte[1 << 16];
    try (InputStream in = Files.newInputStream(file)) {
      for (int byteCount = in.read(buffer); byteCount >= 0; byteCount = in.read(buffer)) {
        digest.update(buffer, 0, byteCount);
      }
    }
    return toHex(digest);
  }

  /**
   * Hashes the names, sizes and modification times of the files at or below {@code root}, excluding
   * output directories.
   */
  public static String ofListing(Path root) throws IOException {
    return hashTree(
        root,
        (_, attributes) -> attributes.size() + " " + attributes.lastModifiedTime().toMillis());
  }

  private interface FileDescriber {
    String describeFile(Path file, BasicFileAttributes attributes) throws IOException;
  }

  private static String hashTree(Path root, FileDescriber describer) throws IOException {
    List<String> listing = new ArrayList<>();
    var visitor =
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            boolean isRunDirectory =
                directory.endsWith(OutputDirectory.INTERNAL_DIRECTORY)
                    || !directory.equals(root)
                        && Files.exists(directory.resolve(OutputDirectory.INTERNAL_DIRECTORY));
            return isRunDirectory ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            listing.add(root.relativize(file) + " " + describer.describeFile(file, attributes));
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException error) {
            // No node can read it either, so it cannot affect a result.
            return FileVisitResult.CONTINUE;
          }
        };
    Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
    return of(listing.stream().sorted().toList());
  }

  /** Hashes the content of a file, or the names and contents of the files below a directory. */
  public static String ofPath(Path path) throws IOException {
    return isReadableFile(path)
        ? ofFile(path)
        : hashTree(path, (file, _) -> isReadableFile(file) ? ofFile(file) : "");
  }

  private static boolean isReadableFile(Path path) {
    return Files.isRegularFile(path) && Files.isReadable(path);
  }

  static String toHex(MessageDigest digest) {
    return HexFormat.of().formatHex(digest.digest());
  }
}
