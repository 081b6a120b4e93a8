package cuspid.engine.store;

import cuspid.io.AtomicFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Writes a temporary file that is then moved to its target atomically. After a failed write it
 * cannot be committed, even if the caller swallowed the exception, as a PrintWriter does.
 */
final class AtomicFileOutputStream extends OutputStream {
  private final Path outputDirectory;
  private final Path temporaryFile;
  private final OutputStream out;
  private @Nullable StorageException firstError;

  private interface IoOperation {
    void run() throws IOException;
  }

  /** Takes the output directory, for error messages, and an unused path. */
  AtomicFileOutputStream(Path outputDirectory, Path temporaryFile) throws StorageException {
    this.outputDirectory = outputDirectory;
    this.temporaryFile = temporaryFile;
    try {
      out = Files.newOutputStream(temporaryFile);
    } catch (IOException e) {
      throw new StorageException(outputDirectory, e);
    }
  }

  @Override
  public void write(int value) throws IOException {
    runChecked(() -> out.write(value));
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    runChecked(() -> out.write(bytes, offset, length));
  }

  /** A network file system may report a full disk only on close. */
  @Override
  public void close() throws IOException {
    runChecked(out::close);
  }

  void commitTo(Path target) throws IOException {
    close();
    Files.createDirectories(target.toAbsolutePath().getParent());
    AtomicFiles.moveAtomically(temporaryFile, target);
  }

  /** Deletes the temporary file, and throws the first write error, if any. */
  void discard() throws IOException {
    try (out) {
      runChecked(() -> {});
    } finally {
      Files.deleteIfExists(temporaryFile);
    }
  }

  private void runChecked(IoOperation operation) throws StorageException {
    try {
      if (firstError == null) {
        operation.run();
      }
    } catch (IOException e) {
      firstError = new StorageException(outputDirectory, e);
    }
    if (firstError != null) {
      throw firstError;
    }
  }
}
