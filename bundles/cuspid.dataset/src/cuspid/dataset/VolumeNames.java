package cuspid.dataset;

import cuspid.io.InputFiles;
import cuspid.io.NamedColumnTable;
import cuspid.io.ZipArchive;
import cuspid.io.labels.ScanNameParser;
import cuspid.io.volume.VolumeFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Derives the case ids of volumes from their own names and those of their directories. */
final class VolumeNames {
  private static final Pattern TIME_POINT = Pattern.compile("(?i)T[01]");

  /** Names that exports give to every patient's directories. */
  private static final Pattern GENERIC_NAME =
      Pattern.compile("(?i)dicoms?|(cb)?ct|images?|slices|scan|volume|(st|se|series)\\d+");

  /**
   * A volume with its case id.
   *
   * @param namingPath {@code path}, or the enclosing directory from which {@code id} derives
   */
  record NamedVolume(String id, Path path, Path namingPath) {}

  private VolumeNames() {}

  static boolean hasTimePoint(String name) {
    return TIME_POINT.matcher(name).matches()
        || VolumeCohort.TIME_POINT_SUFFIX.matcher(name).matches();
  }

  /** The ids may still collide, which the caller reports. */
  static List<NamedVolume> assignIds(List<Path> volumes, Path root) {
    Map<String, Long> idCounts =
        volumes.stream()
            .collect(
                Collectors.groupingBy(
                    path -> NamedColumnTable.foldCase(createId(path, root)),
                    Collectors.counting()));
    List<NamedVolume> named = new ArrayList<>();
    volumes.stream()
        .collect(
            Collectors.groupingBy(
                path -> findTimePointPath(path, root), LinkedHashMap::new, Collectors.toList()))
        .forEach((visit, paths) -> {
          if (paths.size() > 1
              && paths.stream().allMatch(p -> Files.isDirectory(p) && isGeneric(p))) {
            // The reader selects the volume among one visit's series.
            named.add(new NamedVolume(createId(visit, root), visit, visit));
            return;
          }
          for (Path path : paths) {
            boolean unique =
                idCounts.getOrDefault(NamedColumnTable.foldCase(createId(path, root)), 0L) == 1;
            named.add(nameVolume(path, visit, paths.size() == 1, unique, root));
          }
        });
    return named;
  }

  /**
   * Names one volume.
   *
   * @param visit the directory of its time point, or {@code path}
   * @param alone whether it is the only volume under {@code visit}
   * @param unique whether no other volume has its name
   */
  private static NamedVolume nameVolume(
      Path path, Path visit, boolean alone, boolean unique, Path root) {
    Path specific = skipGenericNames(path, root);
    if (visit.equals(path)) {
      Path namingPath = unique ? path : specific;
      return new NamedVolume(createId(namingPath, root), path, namingPath);
    }
    String timePoint = InputFiles.getFileName(visit);
    boolean bareTimePoint = TIME_POINT.matcher(timePoint).matches();
    // In T0/p1, the patient follows the time point; in p1/T0/DICOM, it precedes it.
    boolean patientFollows =
        bareTimePoint && !specific.equals(visit) && (!alone || isRoot(visit.resolve(".."), root));
    if (patientFollows && !unique) {
      return new NamedVolume(createId(specific, root) + "_" + timePoint, path, specific);
    }
    Path namingPath =
        alone
                && !patientFollows
                && (!unique || Files.isDirectory(path) || ZipArchive.isArchive(path))
            ? visit
            : path;
    return new NamedVolume(createId(namingPath, root), path, namingPath);
  }

  /**
   * Returns the nearest path below {@code root} that names a time point, or else {@code volume}.
   */
  private static Path findTimePointPath(Path volume, Path root) {
    for (Path path = volume; path != null && !isRoot(path, root); path = path.getParent()) {
      if (hasTimePoint(VolumeFile.getStem(path))) {
        return path;
      }
    }
    return volume;
  }

  private static String createId(Path path, Path root) {
    String stem = VolumeFile.getStem(path);
    if (TIME_POINT.matcher(stem).matches()) {
      Path patient = skipGenericNames(path.toAbsolutePath().resolve("..").normalize(), root);
      return InputFiles.getFileName(patient) + "_" + stem;
    }
    return VolumeCohort.NNUNET_IMAGES_DIRECTORY
            .matcher(ScanNameParser.getParentName(path))
            .matches()
        ? stem.replaceFirst("_0000$", "")
        : stem;
  }

  private static Path skipGenericNames(Path path, Path root) {
    Path parent = path.getParent();
    return parent != null && !isRoot(path, root) && isGeneric(path)
        ? skipGenericNames(parent, root)
        : path;
  }

  private static boolean isGeneric(Path path) {
    return GENERIC_NAME.matcher(VolumeFile.getStem(path)).matches();
  }

  private static boolean isRoot(Path path, Path root) {
    return path.toAbsolutePath().normalize().equals(root);
  }
}
