package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.io.InputFiles;
import cuspid.io.volume.DicomSlice.SliceGeometry;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Assembles a volume from DICOM frames sorted by slice position. */
final class DicomSeriesReader {
  /** The maximum deviation of a slice from uniform spacing, as a fraction of the slice step. */
  private static final double SPACING_TOLERANCE = 0.2;

  private DicomSeriesReader() {}

  /** Reads an image file, or the series that a DICOMDIR lists. */
  static VolumeFile.VolumeContent readFile(Path file) throws IOException {
    Path directory = file.toAbsolutePath().resolveSibling("");
    String name = InputFiles.getFileName(file);
    try (DicomFileSet files = new DicomFileSet(directory)) {
      DicomFile dicom = files.readFile(name);
      if (!dicom.getReferencedFileIds().isEmpty()) {
        return stackSlices(
            directory, selectSeries(files, files.resolveReferences(dicom.getReferencedFileIds())));
      }
      if (dicom.getPixelBuffers().isEmpty()) {
        throw new CuspidException("this DICOM file contains no image data");
      }
      DicomPixelDecoder.checkDecodable(dicom);
      return stackSlices(directory, DicomSlice.createSlices(name, dicom));
    }
  }

  /** Reads the series in a directory or a zip archive. */
  static VolumeFile.VolumeContent readSeries(Path root) throws IOException {
    try (DicomFileSet files = new DicomFileSet(root)) {
      return stackSlices(root, selectSeries(files, files.listNames()));
    }
  }

  /** Skips the captures and radiographs that exports contain next to a volume. */
  private static List<DicomSlice> selectSeries(DicomFileSet files, List<String> names) {
    List<DicomSlice> slices = new ArrayList<>();
    for (String name : names) {
      try {
        slices.addAll(readVolumeSlices(name, files.readFile(name)));
      } catch (AccessDeniedException e) {
        throw new CuspidException(name + ": read permission denied", e);
      } catch (IOException | CuspidException e) {
        throw new CuspidException(name + ": " + e.getMessage(), e);
      }
    }
    Collection<List<DicomSlice>> allSeries =
        removeSecondaryImages(slices).stream()
            .collect(
                Collectors.groupingBy(
                    slice -> slice.geometry().seriesUid(), LinkedHashMap::new, Collectors.toList()))
            .values();
    if (allSeries.isEmpty()) {
      throw new CuspidException("contains no greyscale DICOM slices");
    }
    List<DicomSlice> largest =
        allSeries.stream().max(Comparator.comparingInt(List::size)).orElseThrow();
    SliceGeometry geometry = largest.getFirst().geometry();
    List<List<DicomSlice>> volumes =
        allSeries.stream()
            .filter(series ->
                series.size() == largest.size()
                    || series.stream().anyMatch(DicomSeriesReader::isLocated)
                        && (series.size() > 1
                            || series.getFirst().geometry().isCompatibleWith(geometry)))
            .toList();
    if (volumes.size() > 1) {
      throw new CuspidException(
          "contains %d series (%s); move each series to its own directory"
              .formatted(
                  volumes.size(),
                  volumes.stream()
                      .limit(8)
                      .map(series -> series.size() + " slices, such as " + series.getFirst().name())
                      .collect(Collectors.joining("; "))));
    }
    return largest;
  }

  private static boolean isLocated(DicomSlice slice) {
    return slice.hasPosition() || slice.location() != null;
  }

  /** Some scanners store the volume itself as secondary captures; then all slices remain. */
  private static List<DicomSlice> removeSecondaryImages(List<DicomSlice> slices) {
    List<DicomSlice> primary = slices.stream().filter(slice -> !slice.secondary()).toList();
    long locatedCount =
        slices.stream().filter(slice -> slice.secondary() && isLocated(slice)).count();
    return primary.size() > locatedCount ? primary : slices;
  }

  /** Skips the DICOMDIR, reports, localizers and colour images. */
  private static List<DicomSlice> readVolumeSlices(String name, DicomFile dicom) {
    if (dicom.getPixelBuffers().isEmpty() && dicom.getUnsignedShort(DicomTag.ROWS, 0) > 0) {
      throw new CuspidException("the DICOM file is truncated before its pixel data");
    }
    boolean notVolumeSlice =
        dicom.getPixelBuffers().isEmpty()
            || dicom.getUnsignedShort(DicomTag.SAMPLES_PER_PIXEL, 1) > 1
            || dicom.getString(DicomTag.IMAGE_TYPE).matches(".*(LOCALIZER|SCREEN ?SAVE).*");
    return notVolumeSlice ? List.of() : DicomSlice.createSlices(name, dicom);
  }

  /** Slice Location stands in for image positions that are absent or all equal. */
  private static List<DicomSlice> applySliceLocations(List<DicomSlice> slices) {
    if (slices.size() == 1
        || slices.stream().anyMatch(slice -> slice.location() == null)
        || slices.stream().map(DicomSlice::position).distinct().count() > 1) {
      return slices;
    }
    // Vendors measure it along either the normal or the patient axis, and the wrong sign would
    // mirror the patient.
    Vec3 normal = slices.getFirst().geometry().getNormal();
    if (normal.z() < Math.sqrt(0.5)) {
      throw new CuspidException(
          "its slices have only SliceLocation and no standard axial orientation, so their direction is unknown; export them with ImagePositionPatient");
    }
    return slices.stream().map(DicomSlice::moveToLocation).toList();
  }

  private static VolumeFile.VolumeContent stackSlices(Path root, List<DicomSlice> unsorted) {
    for (DicomSlice slice : unsorted) {
      if (slice.decodingError() != null) {
        throw new CuspidException(slice.name() + ": " + slice.decodingError());
      }
    }
    SliceGeometry geometry = unsorted.getFirst().geometry();
    List<DicomSlice> slices =
        applySliceLocations(unsorted).stream()
            .sorted(Comparator.comparingDouble(slice -> slice.position().dot(geometry.getNormal())))
            .toList();
    Vec3 step =
        slices.size() == 1
            ? geometry
                .getNormal()
                .times(geometry.thickness() == 0 ? 1 : Math.abs(geometry.thickness()))
            : computeUniformStep(slices, geometry);
    VoxelGrid grid =
        VoxelGridFactory.createGrid(
            new long[] {geometry.columns(), geometry.rows(), slices.size()},
            VoxelGridFactory.fromLps(slices.getFirst().position()),
            Stream.of(geometry.getStep(0), geometry.getStep(1), step)
                .map(VoxelGridFactory::fromLps)
                .toList());
    return new VolumeFile.VolumeContent(
        "DICOM", grid, List.of(root), sink -> readVoxels(root, slices, sink));
  }

  private static Vec3 computeUniformStep(List<DicomSlice> slices, SliceGeometry geometry) {
    if (!slices.stream().allMatch(slice -> slice.geometry().isCompatibleWith(geometry))) {
      throw new CuspidException("its slices differ in size, spacing or orientation");
    }
    if (geometry.spacing().length < 2 || !slices.stream().allMatch(DicomSlice::hasPosition)) {
      throw new CuspidException(
          "its slices lack pixel spacing or position, so the physical size is unknown");
    }
    double[] gaps = new double[slices.size() - 1];
    Arrays.setAll(
        gaps,
        i ->
            slices.get(i + 1).position().minus(slices.get(i).position()).dot(geometry.getNormal()));
    double medianGap = Arrays.stream(gaps).sorted().toArray()[(gaps.length - 1) / 2];
    for (int i = 0; i < gaps.length; i++) {
      String names = slices.get(i).formatName() + " and " + slices.get(i + 1).formatName();
      if (gaps[i] < 1e-4) {
        throw new CuspidException(
            names
                + " have the same position: a slice is duplicated, or the series contains several volumes");
      }
      if (medianGap >= 1e-4 && gaps[i] > 1.5 * medianGap) {
        throw new CuspidException(
            String.format(
                Locale.ROOT,
                "slices are missing between %s: their spacing is %.3f mm, the median is %.3f mm",
                names,
                gaps[i],
                medianGap));
      }
    }
    Vec3 first = slices.getFirst().position();
    Vec3 step = slices.getLast().position().minus(first).times(1.0 / gaps.length);
    for (int i = 0; i < slices.size(); i++) {
      if (slices.get(i).position().distance(first.plus(step.times(i)))
          > SPACING_TOLERANCE * step.length()) {
        throw new CuspidException(
            "its slice spacing is not uniform at " + slices.get(i).formatName());
      }
    }
    return step;
  }

  private static void readVoxels(Path root, List<DicomSlice> slices, VoxelSource.VoxelSink sink)
      throws IOException {
    SliceGeometry geometry = slices.getFirst().geometry();
    float[] values = new float[geometry.columns() * geometry.rows()];
    boolean multipleFiles = !slices.getFirst().name().equals(slices.getLast().name());
    String currentName = null;
    DicomPixelDecoder decoder = null;
    try (DicomFileSet files = new DicomFileSet(root)) {
      for (DicomSlice slice : slices) {
        try {
          if (decoder == null || !slice.name().equals(currentName)) {
            currentName = slice.name();
            decoder = new DicomPixelDecoder(files.readFile(currentName));
          }
          decoder.decodeFrame(slice.frame(), values);
        } catch (CuspidException e) {
          throw multipleFiles
              ? new CuspidException(slice.formatName() + ": " + e.getMessage(), e)
              : e;
        }
        sink.accept(values, values.length);
      }
    }
  }
}
