package cuspid.dataset;

import cuspid.io.InputFiles;
import cuspid.io.NamedColumnTable;
import cuspid.io.ZipArchive;
import cuspid.io.labels.ScanNameParser;
import cuspid.io.mesh.MeshFiles;
import cuspid.io.volume.VolumeFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Derives case ids from file stems. Colliding stems get their directory name or extension added.
 * Comparison ignores case, as many file systems do.
 */
public final class CaseIdGenerator {
  /** Would collide with the run record, {@code run.json}. */
  static final String RESERVED_ID = "run";

  private static final int MAX_DIRECTORY_DEPTH = 6;
  private static final Pattern INVALID_ID_CHARACTER = Pattern.compile("[\\p{Cntrl}/\\\\]");

  private CaseIdGenerator() {}

  public static Map<Path, String> assignIds(List<Path> files) {
    Map<String, List<Path>> byStem = new LinkedHashMap<>();
    for (Path file : files) {
      byStem
          .computeIfAbsent(
              NamedColumnTable.foldCase(createId(file, 0, false)), _ -> new ArrayList<>())
          .add(file);
    }
    Set<String> usedIds = new HashSet<>(byStem.keySet());
    usedIds.add(RESERVED_ID);
    Map<Path, String> ids = new HashMap<>();
    byStem.forEach((stem, sameStemFiles) -> {
      boolean unique = sameStemFiles.size() == 1 && !RESERVED_ID.equals(stem);
      List<String> names =
          unique
              ? List.of(createId(sameStemFiles.getFirst(), 0, false))
              : disambiguateIds(sameStemFiles, usedIds);
      for (int i = 0; i < names.size(); i++) {
        ids.put(sameStemFiles.get(i), names.get(i));
        usedIds.add(NamedColumnTable.foldCase(names.get(i)));
      }
    });
    return ids;
  }

  /** Returns the shortest ids that are distinct from each other and from {@code usedIds}. */
  private static List<String> disambiguateIds(List<Path> sameStemFiles, Set<String> usedIds) {
    // Prefer one directory name to the extension alone, so that ids do not depend on the file
    // format.
    List<List<String>> candidates = new ArrayList<>();
    boolean sameDirectory =
        sameStemFiles.stream().map(ScanNameParser::getParentName).distinct().count() == 1;
    for (int directoryCount = sameDirectory ? 0 : 1;
        directoryCount <= MAX_DIRECTORY_DEPTH;
        directoryCount++) {
      int depth = directoryCount;
      candidates.add(sameStemFiles.stream().map(file -> createId(file, depth, false)).toList());
      candidates.add(sameStemFiles.stream().map(file -> createId(file, depth, true)).toList());
    }
    for (List<String> candidate : candidates) {
      if (candidate.stream()
              .map(NamedColumnTable::foldCase)
              .filter(name -> !usedIds.contains(name))
              .distinct()
              .count()
          == sameStemFiles.size()) {
        return candidate;
      }
    }
    List<String> numberedIds = new ArrayList<>();
    for (int number = 1; numberedIds.size() < sameStemFiles.size(); number++) {
      String name = createId(sameStemFiles.get(numberedIds.size()), 0, false) + "_" + number;
      if (!usedIds.contains(NamedColumnTable.foldCase(name))) {
        numberedIds.add(name);
      }
    }
    return numberedIds;
  }

  private static String createId(Path file, int directoryCount, boolean includeExtension) {
    StringBuilder name = new StringBuilder();
    Path absolutePath = file.toAbsolutePath().normalize();
    for (int i = Math.max(0, absolutePath.getNameCount() - 1 - directoryCount);
        i < absolutePath.getNameCount() - 1;
        i++) {
      name.append(ZipArchive.toDirectoryName(absolutePath.getName(i).toString())).append('_');
    }
    // A volume's extension may have two parts, and a DICOM directory has none.
    boolean isVolume =
        Files.isDirectory(file)
            || "gz".equals(InputFiles.getExtension(file)) && !MeshFiles.isMesh(file);
    name.append(isVolume ? VolumeFile.getStem(file) : ScanNameParser.getScanStem(file))
        .append(includeExtension ? "_" + InputFiles.getExtension(file) : "");
    return INVALID_ID_CHARACTER.matcher(name).replaceAll("_");
  }
}
