package cuspid.engine.store;

import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The files that Cuspid has written in an output directory. An entry is appended before its file is
 * committed, so a killed run leaves no file unrecorded.
 */
final class OutputManifest {
  private static final String FORMAT = "1";

  private final Path file;
  private final Map<String, ManifestEntry> latestEntries = new HashMap<>();
  private final Map<String, Set<String>> hashesByPath = new HashMap<>();
  private final Map<String, Set<String>> pathsByOwner = new HashMap<>();

  /**
   * One write of a file.
   *
   * @param owner the node and the case
   * @param key identifies the invocation that wrote it
   * @param nodeType the id of the node's type; empty if an earlier version wrote the entry
   * @param experimentId equal for experiments with the same node types; empty as {@code nodeType}
   */
  record ManifestEntry(
      String path, String hash, String owner, String key, String nodeType, String experimentId) {}

  /** Reads {@code existingFiles}, oldest first, and appends new entries to {@code file}. */
  OutputManifest(List<Path> existingFiles, Path file) throws IOException {
    this.file = file;
    for (Path existingFile : existingFiles) {
      if (Files.exists(existingFile)) {
        Files.readAllLines(existingFile, StandardCharsets.ISO_8859_1).forEach(this::parseLine);
      }
    }
  }

  /**
   * Appends {@code source} to {@code target} and deletes it. An interruption only duplicates
   * entries.
   */
  static void mergeFiles(Path source, Path target) throws IOException {
    Files.write(
        target, Files.readAllBytes(source), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    Files.delete(source);
  }

  void appendEntry(ManifestEntry entry) throws IOException {
    if (!entry.equals(latestEntries.get(entry.path()))) {
      // The leading line break terminates a partial line that a killed run left.
      String text =
          String.join(
              " ",
              FORMAT,
              encodeField(entry.path()),
              entry.hash(),
              encodeField(entry.owner()),
              String.join("/", entry.key(), encodeField(entry.nodeType()), entry.experimentId()),
              ".");
      Files.writeString(file, "\n" + text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      indexEntry(entry);
    }
  }

  /** Returns the latest entry of {@code path}. */
  Optional<ManifestEntry> findEntry(String path) {
    return Optional.ofNullable(latestEntries.get(path));
  }

  /** Returns the latest entry of each path. */
  List<ManifestEntry> getEntries() {
    return List.copyOf(latestEntries.values());
  }

  /** Returns whether Cuspid ever wrote content with {@code hash} at {@code path}. */
  boolean containsHash(String path, String hash) {
    return hashesByPath.getOrDefault(path, Set.of()).contains(hash);
  }

  /** Returns the entries of the files that {@code owner} wrote last. */
  List<ManifestEntry> getEntriesOfOwner(String owner) {
    return pathsByOwner.getOrDefault(owner, Set.of()).stream()
        .map(latestEntries::get)
        .filter(entry -> entry.owner().equals(owner))
        .toList();
  }

  private void indexEntry(ManifestEntry entry) {
    latestEntries.put(entry.path(), entry);
    hashesByPath.computeIfAbsent(entry.path(), _ -> new HashSet<>()).add(entry.hash());
    pathsByOwner.computeIfAbsent(entry.owner(), _ -> new HashSet<>()).add(entry.path());
  }

  private void parseLine(String text) {
    String[] fields = text.split(" ", -1);
    if (fields.length == 6 && fields[0].equals(FORMAT) && fields[5].equals(".")) {
      try {
        String[] origin = (fields[4] + "//").split("/", -1);
        indexEntry(
            new ManifestEntry(
                decodeField(fields[1]),
                fields[2],
                decodeField(fields[3]),
                origin[0],
                decodeField(origin[1]),
                origin[2]));
      } catch (IllegalArgumentException _) {
        // A corrupt line is ignored. Its file then counts as the user's and is never replaced.
      }
    }
  }

  private static String encodeField(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }

  private static String decodeField(String field) {
    return URLDecoder.decode(field, StandardCharsets.UTF_8);
  }
}
