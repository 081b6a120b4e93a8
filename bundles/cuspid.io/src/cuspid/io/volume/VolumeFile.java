package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * A volume file whose header has been parsed. Every failure is a CuspidException that includes the
 * file path.
 */
public final class VolumeFile {
  static final String TRUNCATED_MESSAGE =
      "the file is truncated: it has fewer voxels than its header declares";

  private static final Pattern EXTENSION =
      Pattern.compile("(?i)(\\.seg)?\\.(nii|nii\\.gz|nrrd|nhdr|mha|mhd|dcm|dicom|ima|zip)$");

  private static final int GROWTH_FACTOR = 64;

  private final Path path;
  private final VolumeContent content;

  /**
   * The result of a format reader.
   *
   * @param files the header and data files
   * @param segmentation the segments, if 3D Slicer wrote the file
   */
  record VolumeContent(
      String format,
      VoxelGrid grid,
      List<Path> files,
      VoxelSource voxels,
      @Nullable SlicerSegmentation segmentation) {
    VolumeContent(String format, VoxelGrid grid, List<Path> files, VoxelSource voxels) {
      this(format, grid, files, voxels, null);
    }
  }

  private VolumeFile(Path path, VolumeContent content) {
    this.path = path;
    this.content = content;
  }

  /**
   * Returns whether the extension or the content identifies {@code file} as a volume or a slice.
   */
  public static boolean isVolume(Path file) {
    return "zip".equals(InputFiles.getExtension(file))
        ? DicomFileSet.isDicomArchive(file)
        : EXTENSION.matcher(InputFiles.getFileName(file)).find() || DicomFile.isDicom(file);
  }

  /** Whether one of a directory's first 20 entries is a DICOM file. */
  public static boolean isDicomDirectory(Path path) {
    return Files.isDirectory(path)
        && InputFiles.listVisibleEntries(path).stream().limit(20).anyMatch(DicomFile::isDicom);
  }

  /** Returns the volume's name without its extension; a DICOMDIR is named by its directory. */
  public static String getStem(Path path) {
    Path volume = DicomFileSet.isDicomDir(path) ? path.resolveSibling("") : path;
    return EXTENSION
        .matcher(InputFiles.getFileName(volume.toAbsolutePath().normalize()))
        .replaceFirst("");
  }

  /** Opens a file, or a directory, DICOMDIR or zip archive with one DICOM series. */
  public static VolumeFile open(Path path) {
    if (Files.isDirectory(path)) {
      try {
        return new VolumeFile(path, DicomSeriesReader.readSeries(path));
      } catch (IOException | CuspidException e) {
        throw new CuspidException(path + ": " + e.getMessage(), e);
      }
    }
    return new VolumeFile(
        path, InputFiles.parseFile(path, InputLimit.VOLUME_BYTES, VolumeFile::readHeader));
  }

  private static VolumeContent readHeader(Path file) throws IOException {
    Matcher extension = EXTENSION.matcher(InputFiles.getFileName(file));
    try {
      return switch (extension.find() ? extension.group(2).toLowerCase(Locale.ROOT) : "") {
        case "nii", "nii.gz" -> NiftiReader.readHeader(file);
        case "nrrd", "nhdr" -> NrrdReader.readHeader(file);
        case "mha", "mhd" -> MetaImageReader.readHeader(file);
        case "zip" -> DicomSeriesReader.readSeries(file);
        default -> DicomSeriesReader.readFile(file);
      };
    } catch (EOFException e) {
      throw new CuspidException("the file is truncated within its header", e);
    }
  }

  /**
   * Returns the files that determine a volume's content, for a cache key. No voxels are decoded.
   */
  public static List<Path> getSourceFiles(Path path) {
    try {
      if (Files.isDirectory(path)) {
        return DicomFileSet.listFiles(path);
      }
      if (DicomFileSet.isDicomDir(path)) {
        return DicomFileSet.listFiles(path.toAbsolutePath().resolveSibling(""));
      }
      List<Path> dataFiles =
          List.of("nhdr", "mhd", "nrrd", "mha").contains(InputFiles.getExtension(path))
              ? open(path).content.files()
              : List.of(path);
      return Stream.concat(dataFiles.stream(), DatasetJson.findForLabelMap(path).stream()).toList();
    } catch (CuspidException reportedWhenRead) {
      return List.of(path);
    }
  }

  public String getFormat() {
    return content.format();
  }

  public VoxelGrid getGrid() {
    return content.grid();
  }

  public String getOrientationCode() {
    return getGrid().getOrientationCode();
  }

  /** Returns the mean of the finite voxels, or 0 if there are none. */
  public double computeMeanIntensity() {
    double[] sums = new double[2];
    readVoxels(
        content.voxels(),
        (values, count) -> {
          double sum = 0;
          int finiteCount = count;
          for (int i = 0; i < count; i++) {
            if (Float.isFinite(values[i])) {
              sum += values[i];
            } else {
              finiteCount--;
            }
          }
          sums[0] += sum;
          sums[1] += finiteCount;
        });
    return sums[0] / Math.max(1, sums[1]);
  }

  /** Reads the intensities, replacing non-finite values with 0. */
  public Volume readVolume() {
    requireMultipleSlices();
    float[][] buffer = {{}};
    int[] voxelCount = {0};
    readVoxels(
        content.voxels(),
        (values, count) -> {
          if (voxelCount[0] + count > buffer[0].length) {
            buffer[0] = Arrays.copyOf(buffer[0], computeCapacity(voxelCount[0] + count));
          }
          float[] target = buffer[0];
          for (int i = 0, offset = voxelCount[0]; i < count; i++) {
            target[offset + i] = Float.isFinite(values[i]) ? values[i] : 0;
          }
          voxelCount[0] += count;
        });
    return new Volume(getGrid(), buffer[0]);
  }

  /**
   * The buffer grows in a few large steps, so that a false size in the header causes no large
   * allocation.
   */
  private int computeCapacity(int requiredCapacity) {
    int capacity = getGrid().getVoxelCount();
    while (capacity / GROWTH_FACTOR >= requiredCapacity) {
      capacity /= GROWTH_FACTOR;
    }
    return capacity;
  }

  /** Reads the voxels as FDI numbers. Labels that are not teeth in the numbering become 0. */
  public LabelMap readLabelMap(VoxelNumbering requestedNumbering) {
    requireMultipleSlices();
    SlicerSegmentation segmentation = content.segmentation();
    Optional<SlicerSegmentation.MergedLabels> segments;
    try {
      segments =
          segmentation == null || requestedNumbering.isUserMapping()
              ? Optional.empty()
              : segmentation.resolveSegments(requestedNumbering);
    } catch (CuspidException e) {
      throw createException(e.getMessage(), e);
    }
    return segments.isPresent()
        ? readLabelMap(segments.get().voxels(), segments.get().numbering())
        : readLabelMap(content.voxels(), requestedNumbering.resolveForLabelMap(path));
  }

  private LabelMap readLabelMap(VoxelSource voxels, VoxelNumbering numbering) {
    byte[][] buffer = {{}};
    byte[] fdiByLabel = numbering.createLookupTable();
    boolean[] presentLabels = new boolean[fdiByLabel.length];
    int[] voxelCount = {0};
    readVoxels(
        voxels,
        (values, count) -> {
          if (voxelCount[0] + count > buffer[0].length) {
            buffer[0] = Arrays.copyOf(buffer[0], computeCapacity(voxelCount[0] + count));
          }
          byte[] labels = buffer[0];
          for (int i = 0, offset = voxelCount[0]; i < count; i++) {
            if (values[i] != 0) {
              int label = VoxelNumbering.toLabel(values[i]);
              presentLabels[label] = true;
              labels[offset + i] = fdiByLabel[label];
            }
          }
          voxelCount[0] += count;
        });
    try {
      numbering.validateLabels(
          IntStream.range(1, presentLabels.length).filter(label -> presentLabels[label]).toArray());
    } catch (CuspidException e) {
      throw createException(e.getMessage(), e);
    }
    return numbering.createLabelMap(getGrid(), buffer[0], presentLabels);
  }

  private void requireMultipleSlices() {
    if (getGrid().sizeK() == 1) {
      throw new CuspidException(
          path + ": contains a single slice; for a DICOM series, specify its directory");
    }
  }

  private void readVoxels(VoxelSource voxels, VoxelSource.VoxelSink sink) {
    try {
      voxels.readVoxels(sink);
    } catch (EOFException e) {
      throw createException(TRUNCATED_MESSAGE, e);
    } catch (ZipException e) {
      throw createException("its compressed voxel data is corrupt (" + e.getMessage() + ")", e);
    } catch (IOException | CuspidException e) {
      throw createException(e.getMessage(), e);
    }
  }

  private CuspidException createException(@Nullable String message, Exception e) {
    return new CuspidException(path + ": " + message, e);
  }
}
