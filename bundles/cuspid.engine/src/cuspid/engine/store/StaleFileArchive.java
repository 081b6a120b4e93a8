package cuspid.engine.store;

import cuspid.engine.store.OutputManifest.ManifestEntry;
import cuspid.io.ModelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Holds the files that a run removes from its output directory. */
record StaleFileArchive(Path root, OutputManifest manifest) {
  private static final String DIRECTORY = OutputDirectory.INTERNAL_DIRECTORY + "/outdated";
  private static final int KEY_PREFIX_LENGTH = 8;

  /** Returns whether the file belongs to a trained model's directory. */
  boolean isModelFile(ManifestEntry entry) {
    String directory = entry.path().substring(0, entry.path().lastIndexOf('/') + 1);
    return !directory.isEmpty()
        && manifest.findEntry(directory + ModelFiles.CARD_FILE_NAME).isPresent();
  }

  /**
   * Moves a file into the archive. Each training's model has its own subdirectory, so that no later
   * one replaces it.
   */
  void archiveFile(ManifestEntry entry) throws IOException {
    String subdirectory =
        isModelFile(entry) ? "models/" + entry.key().substring(0, KEY_PREFIX_LENGTH) : "";
    Path target = root.resolve(DIRECTORY).resolve(subdirectory).resolve(entry.path());
    Files.createDirectories(target.getParent());
    Files.move(root.resolve(entry.path()), target, StandardCopyOption.REPLACE_EXISTING);
  }

  /** Deletes the empty ancestors of an archived file, whose names can contain its case id. */
  void deleteEmptyDirectories(ManifestEntry entry) throws IOException {
    Path parent = Path.of(entry.path()).getParent();
    while (parent != null
        && Files.isDirectory(root.resolve(parent), LinkOption.NOFOLLOW_LINKS)
        && DirectoryOperations.listEntries(root.resolve(parent)).isEmpty()) {
      Files.delete(root.resolve(parent));
      parent = parent.getParent();
    }
  }
}
