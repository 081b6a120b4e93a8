package cuspid.dataset;

import cuspid.data.CuspidException;
import cuspid.io.InputFiles;
import cuspid.io.ZipArchive;
import cuspid.io.labels.ScanNameParser;
import cuspid.io.mesh.MeshArchives;
import cuspid.io.mesh.MeshFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds mesh and label files in directories, in deterministic order and without duplicates. */
final class ScanDiscovery {

  /** The partial scan of both jaws that a scanner takes to register them. */
  private static final Pattern BITE_SCAN_NAME =
      Pattern.compile("(?i)bite|buccal|occlusion|totaljaw");

  /** Maps each scan to the user-specified directory under which it was found. */
  final Map<Path, Path> rootsByScan = new LinkedHashMap<>();

  final List<Path> labelFiles = new ArrayList<>();
  final List<String> notes = new ArrayList<>();
  private final Set<Path> visitedPaths = new HashSet<>();

  /**
   * An explicitly listed file becomes a case even if it is missing or not a mesh, so that its
   * failure is reported.
   */
  void addPath(Path path) {
    if (InputFiles.isExcluded(path)) {
      // A shell pattern, such as *.ply, also matches the results of an earlier run.
      return;
    }
    if (Files.isDirectory(path)) {
      Path root = toCanonicalPath(path);
      if (!walkDirectory(path, root)) {
        throw new CuspidException("no scan found in " + path);
      }
      if (InputFiles.isOutputDirectory(path)) {
        removeLabelledCopies(root);
      }
    } else if (MeshArchives.containsMesh(path)) {
      addArchive(
          path,
          MeshArchives.listMeshes(path),
          toCanonicalPath(path.toAbsolutePath().resolveSibling(".")));
    } else if (isLabelFile(path) && Files.exists(path)) {
      labelFiles.add(path);
    } else if (visitedPaths.add(path.toAbsolutePath().normalize())) {
      rootsByScan.put(path, toCanonicalPath(path.toAbsolutePath().resolveSibling(".")));
      Stream.of(".json", ".JSON")
          .map(extension -> path.resolveSibling(ScanNameParser.getScanStem(path) + extension))
          .filter(file -> Files.isRegularFile(file) && !InputFiles.isExcluded(file))
          .findFirst()
          .ifPresent(labelFiles::add);
    }
  }

  /**
   * In an output directory that also holds the scans, at any depth, the labelled meshes are copies
   * of them and no further cases.
   */
  private void removeLabelledCopies(Path root) {
    List<Path> scans =
        rootsByScan.keySet().stream().filter(scan -> root.equals(rootsByScan.get(scan))).toList();
    if (!scans.stream().allMatch(ScanNameParser::isLabelledOutput)) {
      scans.stream().filter(ScanNameParser::isLabelledOutput).forEach(rootsByScan::remove);
    }
  }

  /** Returns whether {@code directory} contains any mesh or label file. */
  private boolean walkDirectory(Path directory, Path root) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("scan discovery was cancelled");
    }
    if (!visitedPaths.add(toCanonicalPath(directory))) {
      return true;
    }
    List<Path> entries;
    try {
      entries = InputFiles.listVisibleEntries(directory);
    } catch (CuspidException e) {
      notes.add(directory + " cannot be listed; any scans in it are skipped");
      return false;
    }
    boolean found = false;
    Set<String> scanStems = new HashSet<>();
    entries.stream()
        .filter(e -> MeshFiles.isMesh(e) && !ScanNameParser.isLabelledOutput(e))
        .forEach(e -> scanStems.add(ScanNameParser.getScanStem(e)));
    for (Path entry : entries) {
      found |= isLabelFile(entry) || MeshFiles.isMesh(entry);
      if (Files.isDirectory(entry)) {
        if (!InputFiles.isOutputDirectory(entry)
            && !InputFiles.getFileName(entry).endsWith(ScanCohort.TEETH_DIRECTORY_SUFFIX)) {
          found |= walkDirectory(entry, root);
        }
      } else if (isLabelFile(entry)) {
        labelFiles.add(entry);
      } else if (ZipArchive.isArchive(entry) && !MeshFiles.isMesh(entry)) {
        found |= searchArchive(entry, root);
      } else if (MeshFiles.isMesh(entry)
          && !isCompressedCopy(entry)
          && (!ScanNameParser.isLabelledOutput(entry)
              || scanStems.add(ScanNameParser.getScanStem(entry)))
          && visitedPaths.add(entry.toAbsolutePath().normalize())) {
        rootsByScan.put(entry, root);
      }
    }
    return found;
  }

  /** Returns whether {@code archive} contains a mesh that was not already extracted next to it. */
  private boolean searchArchive(Path archive, Path root) {
    Path extractionDirectory = archive.resolveSibling(InputFiles.getStem(archive));
    try {
      List<Path> meshes =
          MeshArchives.listMeshes(archive).stream()
              .filter(mesh ->
                  !Files.exists(extractionDirectory.resolve(archive.relativize(mesh)))
                      && !Files.exists(archive.resolveSibling(archive.relativize(mesh))))
              .toList();
      addArchive(archive, meshes, root);
      return !meshes.isEmpty();
    } catch (CuspidException e) {
      notes.add(e.getMessage() + "; any scans in it are skipped");
      return false;
    }
  }

  private void addArchive(Path archive, List<Path> meshes, Path root) {
    boolean hasJaws =
        MeshArchives.listMeshes(archive).stream()
            .anyMatch(mesh -> ScanNameParser.inferJaw(mesh) != null);
    for (Path mesh : meshes) {
      boolean isBiteScan =
          hasJaws
              && ScanNameParser.inferJaw(mesh) == null
              && BITE_SCAN_NAME.matcher(InputFiles.getFileName(mesh)).find();
      if (!isBiteScan && visitedPaths.add(mesh.toAbsolutePath().normalize())) {
        rootsByScan.put(mesh, root);
      }
    }
  }

  /** Whether {@code file} is the gzip copy of a file next to it. */
  private static boolean isCompressedCopy(Path file) {
    return "gz".equals(InputFiles.getExtension(file))
        && Files.isRegularFile(file.resolveSibling(InputFiles.getStem(file)));
  }

  private static boolean isLabelFile(Path file) {
    return "json".equals(InputFiles.getExtension(file));
  }

  private static Path toCanonicalPath(Path directory) {
    try {
      return directory.toRealPath();
    } catch (IOException missing) {
      return directory.toAbsolutePath().normalize();
    }
  }
}
