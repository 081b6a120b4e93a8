package cuspid.engine.store;

import cuspid.data.CuspidException;
import cuspid.io.AtomicFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Grants write access to an output directory: to one process through a file lock, or to a cluster's
 * jobs through a lease. A lease is a file, because it must persist while the jobs are queued.
 */
public final class OutputDirectoryLock implements Closeable {
  /**
   * Closing any channel to the file releases the process's lock, so it must never be opened twice.
   */
  private static final Set<Path> LOCKED_DIRECTORIES = ConcurrentHashMap.newKeySet();

  private final Path internalDirectory;
  private final FileChannel lockChannel;

  private OutputDirectoryLock(Path internalDirectory) throws IOException {
    this.internalDirectory = internalDirectory;
    try {
      lockChannel =
          FileChannel.open(
              internalDirectory.resolve("lock"),
              StandardOpenOption.CREATE,
              StandardOpenOption.WRITE);
    } catch (IOException e) {
      LOCKED_DIRECTORIES.remove(internalDirectory);
      throw e;
    }
  }

  /** Locks a directory. A lease is revoked if its jobs have ended. */
  static OutputDirectoryLock acquireLock(Path root, Predicate<String> haveJobsEnded)
      throws IOException {
    if (Files.exists(root) && !Files.isDirectory(root)) {
      throw new CuspidException(root + " is a file, so it cannot be the output directory");
    }
    Path internalDirectory =
        Files.createDirectories(root.resolve(OutputDirectory.INTERNAL_DIRECTORY)).toRealPath();
    var inUseMessage = "another run is using " + root + ": wait for it, or choose another --out";
    if (!LOCKED_DIRECTORIES.add(internalDirectory)) {
      throw new CuspidException(inUseMessage);
    }
    var directoryLock = new OutputDirectoryLock(internalDirectory);
    try {
      if (directoryLock.lockChannel.tryLock() == null) {
        throw new CuspidException(inUseMessage);
      }
      if (findLeaseHolder(root).filter(haveJobsEnded.negate()).isPresent()) {
        throw new CuspidException(
            "jobs on Slurm are using %s: wait for them, or end them with cuspid run --cancel --out %s"
                .formatted(root, root));
      }
      releaseLease(root);
      return directoryLock;
    } catch (IOException | RuntimeException e) {
      directoryLock.close();
      throw e;
    }
  }

  /** Returns the name of the jobs that lease {@code root}. */
  public static Optional<String> findLeaseHolder(Path root) throws IOException {
    try {
      return Optional.of(Files.readString(getLeaseFile(root)));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  /** The caller must hold the lock. */
  public static void grantLease(Path root, String leaseHolder) throws IOException {
    AtomicFiles.writeAtomically(
        getLeaseFile(root), out -> out.write(leaseHolder.getBytes(StandardCharsets.UTF_8)));
  }

  /** The caller must hold the lock, or be the last job. */
  public static void releaseLease(Path root) throws IOException {
    Files.deleteIfExists(getLeaseFile(root));
  }

  public static Path getLeaseFile(Path root) {
    return root.resolve(OutputDirectory.INTERNAL_DIRECTORY).resolve("loan");
  }

  @Override
  public void close() throws IOException {
    try {
      lockChannel.close();
    } finally {
      LOCKED_DIRECTORIES.remove(internalDirectory);
    }
  }
}
