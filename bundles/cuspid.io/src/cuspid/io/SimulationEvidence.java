package cuspid.io;

import cuspid.data.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.DigestInputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Decides whether an input file is simulated. That takes a marker file above it, and its SHA-256 in
 * that marker or in the records of the simulation that wrote the marker's directory.
 */
public final class SimulationEvidence {
  /** Applies to the files in its directory and two levels below. */
  public static final String MARKER_FILE = "SIMULATED.txt";

  private static final int MAX_DEPTH = 3;
  private static final int MAX_CACHE_SIZE = 100_000;

  /** A line as {@code sha256sum} prints it. */
  private static final Pattern MARKER_LINE = Pattern.compile("(?m)^([0-9a-f]{64})\\b");

  /** A ledger line for a file that was written for a virtual patient. */
  private static final Pattern LEDGER_LINE =
      Pattern.compile(
          "(?m)^1 \\S+ ([0-9a-f]{64}) \\S+\\+for\\+case\\+virtual--?\\d+-\\d+ \\S+ \\.$");

  private static final Set<String> SIMULATOR_NODES = Set.of("simulate.write", "simulate.truth");

  /** A cohort is listed several times in a run, and all its files share one ledger. */
  private static final Map<FileVersion, Set<String>> CACHE = new ConcurrentHashMap<>();

  /** What is known of a file. */
  public enum Status {
    VERIFIED,
    /** It lies below a marker, but no evidence covers its content. */
    UNVERIFIED,
    UNMARKED
  }

  private record FileVersion(Path file, long size, FileTime modified) {}

  @FunctionalInterface
  private interface HashReader {
    Set<String> readHashes(Path file) throws IOException;
  }

  private SimulationEvidence() {}

  /** A directory, such as a DICOM series, is verified if all its files are. */
  public static Status getStatus(Path input) {
    Path absolute = input.toAbsolutePath().normalize();
    Status status = Status.UNMARKED;
    Path directory = absolute.getParent();
    for (int depth = 0; depth < MAX_DEPTH && directory != null; depth++) {
      if (Files.exists(directory.resolve(MARKER_FILE))) {
        if (isVerified(absolute, directory)) {
          return Status.VERIFIED;
        }
        status = Status.UNVERIFIED;
      }
      directory = directory.getParent();
    }
    return status;
  }

  private static boolean isVerified(Path input, Path directory) {
    List<Set<String>> evidence =
        List.of(
            readCached(directory.resolve(MARKER_FILE), file -> findHashes(file, MARKER_LINE)),
            readCached(directory.resolve("run.json"), SimulationEvidence::readRunRecord),
            // A later run into the same directory replaces run.json, but only appends to the
            // ledger.
            readCached(
                directory.resolve(InputFiles.OUTPUT_MARKER).resolve("ledger"),
                file -> findHashes(file, LEDGER_LINE)));
    List<Path> files =
        Files.isDirectory(input) ? InputFiles.listVisibleEntries(input) : List.of(input);
    return !files.isEmpty()
        && evidence.stream().anyMatch(hashes -> !hashes.isEmpty())
        && files.stream()
            .allMatch(file ->
                readCached(file, SimulationEvidence::hashFile).stream()
                    .anyMatch(hash -> evidence.stream().anyMatch(hashes -> hashes.contains(hash))));
  }

  /** Empty if {@code file} is missing or malformed, which verifies nothing. */
  private static Set<String> readCached(Path file, HashReader reader) {
    try {
      var attributes = Files.readAttributes(file, BasicFileAttributes.class);
      if (!attributes.isRegularFile()) {
        return Set.of();
      }
      var version = new FileVersion(file, attributes.size(), attributes.lastModifiedTime());
      Set<String> hashes = CACHE.get(version);
      if (hashes == null) {
        hashes = reader.readHashes(file);
        if (CACHE.size() >= MAX_CACHE_SIZE) {
          CACHE.clear();
        }
        CACHE.put(version, hashes);
      }
      return hashes;
    } catch (IOException _) {
      return Set.of();
    }
  }

  private static Set<String> hashFile(Path file) throws IOException {
    var digest = Sha256.createDigest();
    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
      in.transferTo(OutputStream.nullOutputStream());
    }
    return Set.of(HexFormat.of().formatHex(digest.digest()));
  }

  private static Set<String> findHashes(Path file, Pattern line) throws IOException {
    return line.matcher(Files.readString(file, StandardCharsets.ISO_8859_1))
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }

  private static Set<String> readRunRecord(Path file) {
    return RecordedNode.readAll(file).stream()
        .filter(node -> SIMULATOR_NODES.contains(node.id()))
        .flatMap(node -> node.hashesByFile().values().stream())
        .collect(Collectors.toSet());
  }
}
