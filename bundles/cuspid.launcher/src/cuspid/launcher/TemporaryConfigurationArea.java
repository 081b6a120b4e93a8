package cuspid.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;

/**
 * The per-process OSGi configuration area, cascaded over the product's shared one and deleted on
 * exit. It allows a read-only product directory and isolates each process's plug-ins.
 */
final class TemporaryConfigurationArea implements Runnable {
  private static final String PREFIX = "cuspid-osgi-";

  private final Path temporaryRoot = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
  private final Path directory;
  private volatile boolean retained;

  TemporaryConfigurationArea() throws IOException {
    // Files.createTempDirectory would initialise SecureRandom, which is slow.
    directory =
        temporaryRoot.resolve(PREFIX + ProcessHandle.current().pid() + "-" + System.nanoTime());
    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      var ownerOnlyPermissions = PosixFilePermissions.fromString("rwx------");
      Files.createDirectory(directory, PosixFilePermissions.asFileAttribute(ownerOnlyPermissions));
    } else {
      Files.createDirectory(directory);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this));
  }

  Path getDirectory() {
    return directory;
  }

  void retainOnExit() {
    retained = true;
  }

  @Override
  public void run() {
    if (!retained) {
      deleteRecursively(directory.toFile());
    }
  }

  /**
   * Deletes the directories left by killed processes, and on Windows, where a loaded DLL cannot be
   * deleted.
   */
  void deleteStaleAreas() throws IOException {
    long cutoffMillis = System.currentTimeMillis() - Duration.ofDays(1).toMillis();
    for (File candidate : listChildren(temporaryRoot.toFile())) {
      if (candidate.getName().matches(PREFIX + "\\d{1,18}-.*")
          && candidate.lastModified() < cutoffMillis
          && ProcessHandle.of(Long.parseLong(candidate.getName().split("-")[2])).isEmpty()
          && Files.getOwner(candidate.toPath()).equals(Files.getOwner(directory))) {
        deleteRecursively(candidate);
      }
    }
  }

  /** Best-effort deletion that does not follow symbolic links. */
  private static void deleteRecursively(File file) {
    if (!file.delete() && !Files.isSymbolicLink(file.toPath())) {
      for (File child : listChildren(file)) {
        deleteRecursively(child);
      }
      file.delete();
    }
  }

  private static File[] listChildren(File parent) {
    File[] children = parent.listFiles();
    return children == null ? new File[0] : children;
  }
}
