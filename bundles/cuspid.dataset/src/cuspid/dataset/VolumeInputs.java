package cuspid.dataset;

import cuspid.data.Case;
import cuspid.dataset.VolumeCohort.VolumeEntry;
import cuspid.io.NamedColumnTable;
import cuspid.io.volume.VolumeFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lists the volumes in several files and directories, with distinct case ids. */
public final class VolumeInputs {
  private VolumeInputs() {}

  /** Each of {@code paths} is a volume, a DICOM series, or a directory that is searched. */
  public static List<VolumeEntry> discover(List<Path> paths) {
    Map<Path, VolumeEntry> entriesByPath = new LinkedHashMap<>();
    for (Path path : paths) {
      boolean isCohort = Files.isDirectory(path) && !VolumeFile.isDicomDirectory(path);
      for (VolumeEntry entry :
          isCohort ? VolumeCohort.discover(path) : List.of(createEntry(path))) {
        entriesByPath.putIfAbsent(entry.volume().toAbsolutePath().normalize(), entry);
      }
    }
    List<VolumeEntry> entries = List.copyOf(entriesByPath.values());
    List<String> ids =
        entries.stream().map(entry -> NamedColumnTable.foldCase(entry.subject().id())).toList();
    Map<Path, String> distinctIds =
        CaseIdGenerator.assignIds(entries.stream().map(VolumeEntry::volume).toList());
    return entries.stream()
        .map(entry -> {
          String id = NamedColumnTable.foldCase(entry.subject().id());
          return Collections.frequency(ids, id) == 1 && !CaseIdGenerator.RESERVED_ID.equals(id)
              ? entry
              : renameEntry(entry, Objects.requireNonNull(distinctIds.get(entry.volume())));
        })
        .toList();
  }

  private static VolumeEntry createEntry(Path volume) {
    Path directory = volume.toAbsolutePath().resolve("..").normalize();
    Case subject =
        new Case(
            VolumeFile.getStem(volume),
            null,
            DatasetDetector.createDatasetName(volume, directory),
            Map.of(),
            TimePoints.parse(volume));
    return new VolumeEntry(subject, volume, null);
  }

  private static VolumeEntry renameEntry(VolumeEntry entry, String id) {
    Case subject = entry.subject();
    return new VolumeEntry(
        new Case(id, subject.patient(), subject.dataSet(), subject.groups(), subject.timePoint()),
        entry.volume(),
        entry.labels());
  }
}
