package cuspid.io;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/**
 * Atomic file writes: after a crash or a full disk, the file has either its old or its new content.
 */
public final class AtomicFiles {
  /** About five seconds in all. */
  private static final int WINDOWS_RETRY_COUNT = 9;

  private AtomicFiles() {}

  /** Writes the file content without closing the stream. */
  @FunctionalInterface
  public interface ContentWriter {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Preserves the permissions of an existing file, and writes through a symbolic link. */
  public static void writeAtomically(Path file, ContentWriter writer) throws IOException {
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    Path temporaryFile = target.resolveSibling("." + UUID.randomUUID() + ".part");
    Files.createDirectories(temporaryFile.getParent());
    Files.createFile(temporaryFile);
    try {
      // Unlike a channel, this stream is not closed by the interrupt that cancels a run.
      try (var fileStream = new FileOutputStream(temporaryFile.toFile());
          var out = new BufferedOutputStream(fileStream, 1 << 16)) {
        var posix = Files.getFileAttributeView(target, PosixFileAttributeView.class);
        if (posix != null && Files.exists(target)) {
          Files.setPosixFilePermissions(temporaryFile, posix.readAttributes().permissions());
        }
        writer.writeTo(out);
        out.flush();
        // Without fsync, a power failure could persist the rename but not the content.
        fileStream.getFD().sync();
      }
      moveAtomically(temporaryFile, target);
    } finally {
      Files.deleteIfExists(temporaryFile);
    }
  }

  /**
   * Renames {@code source} to {@code target}. Windows refuses that while a process has either file
   * open, as a reader or a virus scanner briefly does, so there it is retried.
   */
  public static void moveAtomically(Path source, Path target) throws IOException {
    retryMove(
        () -> Files.move(source, target, StandardCopyOption.ATOMIC_MOVE),
        target,
        InputFiles.IS_WINDOWS ? WINDOWS_RETRY_COUNT : 0);
  }

  /** A rename that can fail. */
  interface FileMove {
    void moveFile() throws IOException;
  }

  /** Waits 10 ms before the first retry, and twice as long before each further one. */
  static void retryMove(FileMove move, Path target, int retryCount) throws IOException {
    for (int retryIndex = 0; ; retryIndex++) {
      try {
        move.moveFile();
        return;
      } catch (FileSystemException e) {
        // A sharing violation has no subclass of its own.
        if (retryCount == 0
            || !(e instanceof AccessDeniedException || e.getClass() == FileSystemException.class)) {
          throw e;
        }
        if (retryIndex == retryCount) {
          throw new IOException(
              target + " cannot be replaced: close the program that has it open, and try again", e);
        }
        LockSupport.parkNanos(Duration.ofMillis(10L << retryIndex).toNanos());
      }
    }
  }
}
