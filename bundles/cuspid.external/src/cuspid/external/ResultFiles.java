package cuspid.external;

import static cuspid.io.NamedColumnTable.foldCase;

import cuspid.data.CuspidException;
import cuspid.dataset.ScanCohort;
import cuspid.io.InputFiles;
import cuspid.io.labels.ScanNameParser;
import cuspid.io.mesh.MeshFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The files that a result directory holds for one case.
 *
 * @param labelFiles JSON files named after the case
 * @param meshes meshes named after the case
 * @param toothMeshes meshes in a directory named after the case
 * @param suffixedToothMeshes meshes named with the case id and a tooth number
 */
record ResultFiles(
    String caseId,
    List<Path> labelFiles,
    List<Path> meshes,
    List<Path> toothMeshes,
    List<Path> suffixedToothMeshes) {
  private static final int MAX_DEPTH = 4;

  static ResultFiles find(Path directory, String caseId) throws IOException {
    ResultFiles matches = findById(directory, caseId);
    if (!matches.getAllFiles().isEmpty()) {
      return matches;
    }
    // A scan stored as X.stl and X.vtp has the id X in some runs, and X_stl and X_vtp in others.
    for (String extension : MeshFiles.getSupportedExtensions()) {
      String suffix = "_" + extension;
      ResultFiles alternative =
          findById(
              directory,
              caseId.endsWith(suffix)
                  ? caseId.substring(0, caseId.length() - suffix.length())
                  : caseId + suffix);
      if (!alternative.getAllFiles().isEmpty()) {
        return alternative;
      }
    }
    return matches;
  }

  private static ResultFiles findById(Path directory, String caseId) throws IOException {
    ResultFiles matches =
        new ResultFiles(
            caseId, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    // Search directories named after the case first, to avoid walking the whole cohort for every
    // case.
    matches.searchDirectory(directory, 1, true);
    if (matches.getAllFiles().isEmpty()) {
      matches.searchDirectory(directory, 1, false);
    }
    return matches;
  }

  List<Path> getAllFiles() {
    return Stream.of(labelFiles, meshes, toothMeshes, suffixedToothMeshes)
        .flatMap(List::stream)
        .toList();
  }

  /** Returns the only element of {@code files}, and rejects an ambiguous match. */
  Path requireSingleFile(List<Path> files) {
    if (files.size() > 1) {
      throw new CuspidException(
          files.get(0) + " and " + files.get(1) + " could both be the result for " + caseId);
    }
    return files.getFirst();
  }

  private void searchDirectory(Path directory, int depth, boolean onlyMatchingDirectories)
      throws IOException {
    String foldedId = foldCase(caseId);
    for (Path entry : InputFiles.listVisibleEntries(directory)) {
      String name = foldCase(InputFiles.getFileName(entry));
      String stem = foldCase(ScanNameParser.getScanStem(entry));
      // Scans with equal stems, such as anna/upper.stl, have their directory name in their id.
      String prefix = foldCase(InputFiles.getFileName(directory)) + "_";
      boolean nameMatches = stem.equals(foldedId) || (prefix + stem).equals(foldedId);
      if ("json".equals(InputFiles.getExtension(entry))) {
        addIf(nameMatches, labelFiles, entry);
      } else if (MeshFiles.isMesh(entry)) {
        addIf(nameMatches, meshes, entry);
        addIf(
            stem.startsWith(foldedId) && isToothSuffix(stem.substring(foldedId.length())),
            suffixedToothMeshes,
            entry);
      } else if (List.of(name, prefix + name, name.replace(ScanCohort.TEETH_DIRECTORY_SUFFIX, ""))
              .contains(foldedId)
          && Files.isDirectory(entry)) {
        searchCaseDirectory(entry);
      } else if (depth < MAX_DEPTH
          && (!onlyMatchingDirectories || foldedId.contains(name))
          && Files.isDirectory(entry)) {
        searchDirectory(entry, depth + 1, onlyMatchingDirectories);
      }
    }
  }

  private static boolean isToothSuffix(String suffix) {
    return suffix.matches("[ _.-]\\D*(\\d\\d?|\\d[.-]\\d)\\D*");
  }

  private void searchCaseDirectory(Path directory) throws IOException {
    for (Path entry : InputFiles.listVisibleEntries(directory)) {
      boolean nameMatches = foldCase(ScanNameParser.getScanStem(entry)).equals(foldCase(caseId));
      if (MeshFiles.isMesh(entry)) {
        (nameMatches ? meshes : toothMeshes).add(entry);
      } else if ("json".equals(InputFiles.getExtension(entry))) {
        addIf(
            nameMatches || ExchangeDirectory.SCAN_RESULT_NAME.equals(InputFiles.getFileName(entry)),
            labelFiles,
            entry);
      } else if (InputFiles.getFileName(entry).matches("(?i)teeth|crowns|stl")
          && Files.isDirectory(entry)) {
        InputFiles.listVisibleEntries(entry).stream()
            .filter(MeshFiles::isMesh)
            .forEach(toothMeshes::add);
      }
    }
  }

  private static void addIf(boolean condition, List<Path> files, Path file) {
    if (condition) {
      files.add(file);
    }
  }
}
