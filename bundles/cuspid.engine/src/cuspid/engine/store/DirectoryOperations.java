package cuspid.engine.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/** Lists and deletes directories. */
public final class DirectoryOperations {
  private DirectoryOperations() {}

  /** Deletes a directory and its content, without following links. It need not exist. */
  public static void deleteRecursively(Path directory) throws IOException {
    if (Files.exists(directory)) {
      try (var paths = Files.walk(directory)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  /** Returns a directory's entries sorted by name; empty if it does not exist. */
  public static List<Path> listEntries(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (var paths = Files.list(directory)) {
      return paths.sorted().toList();
    }
  }
}
