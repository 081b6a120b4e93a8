package cuspid.dataset;

import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.LabelProvenance;
import cuspid.data.Sha256;
import cuspid.data.Volume;
import cuspid.io.InputFiles;
import cuspid.io.NamedColumnTable;
import cuspid.io.ZipArchive;
import cuspid.io.volume.VolumeFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Discovers volumes and their label maps in directories. */
public final class VolumeCohort {
  /** Stem suffix of a label map stored next to its volume. */
  public static final String LABELS_SUFFIX = ".labels";

  /** Stem suffix of an unreviewed segmentation, which is never read as ground truth. */
  public static final String DRAFT_SUFFIX = ".draft";

  static final Pattern TIME_POINT_SUFFIX = Pattern.compile("(?i)(.+)[_ -]T([01])");
  static final Pattern NNUNET_IMAGES_DIRECTORY = Pattern.compile("images(T[rs])");
  private static final int MAX_DIRECTORY_DEPTH = 6;

  private VolumeCohort() {}

  /**
   * A volume file, or a directory with one DICOM series.
   *
   * @param labels the label map, or null
   */
  public record VolumeEntry(Case subject, Path volume, @Nullable Path labels) {
    /** Returns 0 or 1 if the id ends in {@code _T0} or {@code _T1}, otherwise -1. */
    public int getTimePoint() {
      Matcher matcher = TIME_POINT_SUFFIX.matcher(subject.id());
      return matcher.matches() ? Integer.parseInt(matcher.group(2)) : -1;
    }
  }

  /**
   * Searches {@code directory} recursively, skipping hidden directories and output directories of
   * runs.
   */
  public static List<VolumeEntry> discover(Path directory) {
    Path root = directory.toAbsolutePath().normalize();
    List<Path> volumes = new ArrayList<>();
    searchDirectory(directory, 0, volumes);
    Map<String, VolumeEntry> volumesById = new TreeMap<>();
    Map<Path, Map<String, Path>> labelsByDirectory = new HashMap<>();
    for (VolumeNames.NamedVolume volume : VolumeNames.assignIds(volumes, root)) {
      String id = volume.id();
      Case subject =
          new Case(
              id,
              TIME_POINT_SUFFIX.matcher(id).matches() ? parsePatientId(id) : null,
              DatasetDetector.createDatasetName(volume.path(), root),
              Map.of(),
              TimePoints.parse(volume.namingPath()));
      VolumeEntry duplicate =
          volumesById.put(
              NamedColumnTable.foldCase(id),
              new VolumeEntry(subject, volume.path(), findLabelMap(volume, labelsByDirectory)));
      requireNoDuplicate(duplicate == null ? null : duplicate.volume, volume.path());
    }
    if (volumesById.isEmpty()) {
      throw new CuspidException("no volume found in " + directory);
    }
    return List.copyOf(volumesById.values());
  }

  /**
   * Returns the patient id in a name such as {@code p07_T0}; any other name is returned unchanged.
   */
  public static String parsePatientId(String name) {
    Matcher matcher = TIME_POINT_SUFFIX.matcher(name);
    return matcher.matches() ? matcher.group(1) : name;
  }

  /**
   * Returns the label maps in {@code directory}, keyed by the {@link NamedColumnTable#normalizeKey}
   * of their volume names.
   */
  public static Map<String, Path> indexLabelMaps(Path directory) {
    Map<String, Path> labels = new HashMap<>();
    Map<String, Path> suffixedLabels = new HashMap<>();
    for (Path file : InputFiles.listVisibleEntries(directory)) {
      String stem = VolumeFile.getStem(file);
      if (isVolumeFile(file) && hasSuffix(stem, LABELS_SUFFIX)) {
        requireNoDuplicate(
            suffixedLabels.put(
                NamedColumnTable.normalizeKey(
                    stem.substring(0, stem.length() - LABELS_SUFFIX.length())),
                file),
            file);
      } else if (isVolumeFile(file)) {
        requireNoDuplicate(labels.put(NamedColumnTable.normalizeKey(stem), file), file);
      }
    }
    labels.putAll(suffixedLabels);
    return labels;
  }

  /** Infers who made a label map from its name and directory, since no format records it. */
  public static LabelProvenance inferProvenance(Path labelMap, Case subject) {
    String stem = VolumeFile.getStem(labelMap);
    Path directory = labelMap.toAbsolutePath().resolve("..").normalize();
    if (hasSuffix(stem, DRAFT_SUFFIX)) {
      return LabelProvenance.ofModel(null);
    }
    if (Files.exists(directory.resolve("predict_from_raw_data_args.json"))) {
      return LabelProvenance.ofModel("nnU-Net");
    }
    if (!hasSuffix(stem, LABELS_SUFFIX)
        && !InputFiles.getFileName(directory).matches("labelsT[rs]")) {
      return LabelProvenance.UNKNOWN;
    }
    return subject.isSimulated() ? LabelProvenance.SIMULATED : LabelProvenance.ofPerson(null);
  }

  /** Returns the SHA-256 of the intensities, which identifies a volume on a model card. */
  public static String computeContentHash(Volume volume) {
    var digest = Sha256.createDigest();
    float[] values = volume.values();
    ByteBuffer chunk = ByteBuffer.allocate(1 << 18);
    for (int start = 0; start < values.length; start += chunk.capacity() / 4) {
      int count = Math.min(chunk.capacity() / 4, values.length - start);
      chunk.asFloatBuffer().put(values, start, count);
      digest.update(chunk.array(), 0, 4 * count);
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static void searchDirectory(Path directory, int depth, List<Path> volumes) {
    for (Path entry : InputFiles.listVisibleEntries(directory)) {
      String stem = VolumeFile.getStem(entry);
      if (isDicomSeries(entry)
          || isVolumeFile(entry)
              && !hasSuffix(stem, LABELS_SUFFIX)
              && !hasSuffix(stem, DRAFT_SUFFIX)) {
        volumes.add(entry);
      } else if (Files.isDirectory(entry)
          && depth < MAX_DIRECTORY_DEPTH
          && !stem.matches("labelsT[rs]")
          && !InputFiles.isOutputDirectory(entry)) {
        searchDirectory(entry, depth + 1, volumes);
      }
    }
  }

  /** Files such as {@code T0.dcm} and {@code T1.dcm} are multi-frame volumes, not slices. */
  private static boolean isDicomSeries(Path entry) {
    return VolumeFile.isDicomDirectory(entry)
        && !InputFiles.listVisibleEntries(entry).stream()
            .filter(file -> Files.isRegularFile(file) && VolumeFile.isVolume(file))
            .map(VolumeFile::getStem)
            .allMatch(stem ->
                VolumeNames.hasTimePoint(stem)
                    || hasSuffix(stem, LABELS_SUFFIX)
                    || hasSuffix(stem, DRAFT_SUFFIX));
  }

  /** Searches next to the volume, then next to the directory that names it. */
  private static @Nullable Path findLabelMap(
      VolumeNames.NamedVolume volume, Map<Path, Map<String, Path>> labelsByDirectory) {
    for (Path path : List.of(volume.path(), volume.namingPath())) {
      Path directory = path.resolveSibling("");
      Matcher images = NNUNET_IMAGES_DIRECTORY.matcher(InputFiles.getFileName(directory));
      Map<String, Path> labels =
          labelsByDirectory.computeIfAbsent(
              images.matches() ? directory.resolveSibling("labels" + images.group(1)) : directory,
              key -> Files.isDirectory(key) ? indexLabelMaps(key) : Map.of());
      for (String name : List.of(volume.id(), VolumeFile.getStem(path))) {
        Path labelMap = labels.get(NamedColumnTable.normalizeKey(name));
        if (labelMap != null
            && (images.matches() || hasSuffix(VolumeFile.getStem(labelMap), LABELS_SUFFIX))) {
          return labelMap;
        }
      }
    }
    return null;
  }

  /** A DICOMDIR or an extracted archive only repeats a directory. */
  private static boolean isVolumeFile(Path entry) {
    return Files.isRegularFile(entry)
        && !"DICOMDIR".equalsIgnoreCase(InputFiles.getFileName(entry))
        && !(ZipArchive.isArchive(entry)
            && Files.isDirectory(entry.resolveSibling(VolumeFile.getStem(entry))))
        && VolumeFile.isVolume(entry);
  }

  private static boolean hasSuffix(String stem, String suffix) {
    return stem.toLowerCase(Locale.ROOT).endsWith(suffix);
  }

  private static void requireNoDuplicate(@Nullable Path duplicate, Path file) {
    if (duplicate != null) {
      throw new CuspidException(duplicate + " and " + file + " have the same name; rename one");
    }
  }
}
