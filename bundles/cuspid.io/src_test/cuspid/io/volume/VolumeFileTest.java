package cuspid.io.volume;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.io.AtomicFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The samples come from tests/oracles/volume_files.py. */
class VolumeFileTest {
  private static final Path SAMPLES =
      Path.of(
          System.getProperty("cuspid.root"), "bundles/cuspid.io/src_test/cuspid/io/volume/samples");
  private static final Path FORMATS =
      Path.of(System.getProperty("cuspid.shared", ""), "data", "formats");
  private static final List<String> FILES =
      List.of(
          "itk.nii.gz",
          "itk.nrrd",
          "itk.mha",
          "qform-2.nii",
          "jpeg.dcm",
          "jpeg-2000.dcm",
          "implicit.dcm");

  @TempDir Path directory;

  private static void assertMatchesSample(Path path) {
    Volume volume = VolumeFile.open(path).readVolume();
    float[] expected = new float[7 * 6 * 4];
    for (int i = 0; i < expected.length; i++) {
      expected[i] = i * 7919 % 4001 - 1000;
    }
    assertArrayEquals(expected, volume.values(), path.toString());
    VoxelGrid grid = volume.grid();
    assertEquals(0, grid.origin().distance(new Vec3(-10, 20, 30)), 1e-4, path.toString());
    assertEquals(0, grid.stepI().distance(new Vec3(-0.18, -0.24, 0)), 1e-5, path.toString());
    assertEquals(0, grid.stepJ().distance(new Vec3(0.192, -0.144, 0.32)), 1e-5, path.toString());
    assertEquals(0, grid.stepK().distance(new Vec3(-0.32, 0.24, 0.3)), 1e-5, path.toString());
  }

  private static void assertRejected(Path path, String expectedMessage) {
    String message =
        assertThrows(CuspidException.class, () -> VolumeFile.open(path).computeMeanIntensity())
            .getMessage();
    assertTrue(message.contains(expectedMessage) && message.contains(path.toString()), message);
  }

  private Path copySeries(String name, int... slices) throws IOException {
    Path copy = Files.createDirectories(directory.resolve(name));
    for (int slice : slices) {
      Files.copy(SAMPLES.resolve("series/" + slice), copy.resolve("IM" + slice));
    }
    return copy;
  }

  private Path writeLabelMap(String name, int... values) throws IOException {
    VoxelGrid grid = new VoxelGrid(1, 1, values.length, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z);
    byte[] labels = new byte[values.length];
    IntStream.range(0, values.length).forEach(i -> labels[i] = (byte) values[i]);
    AtomicFiles.writeAtomically(
        directory.resolve(name), out -> NiftiWriter.writeImage(new LabelMap(grid, labels), out));
    return directory.resolve(name);
  }

  @Test
  void everyFormatGivesSameVoxelsAndGeometry() {
    Stream.concat(FILES.stream(), Stream.of("itk.mhd", "series"))
        .forEach(name -> assertMatchesSample(SAMPLES.resolve(name)));
  }

  @Test
  void convertedDicomPreservesVoxelsAndOmitsPatientName() throws IOException {
    Path file = directory.resolve("Zähne 1.NII.GZ");
    AtomicFiles.writeAtomically(
        file,
        out ->
            NiftiWriter.writeImage(VolumeFile.open(SAMPLES.resolve("series")).readVolume(), out));
    assertMatchesSample(file);
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      assertFalse(new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).contains("Erika"));
    }
  }

  @Test
  void rejectsIncompleteDuplicateAndMixedSeries() throws IOException {
    assertRejected(copySeries("gap", 2, 0, 3), "slices are missing between IM2 and IM0");
    Path duplicatedSeries = copySeries("twice", 0, 1, 2, 3);
    Files.copy(duplicatedSeries.resolve("IM0"), duplicatedSeries.resolve("copy"));
    assertRejected(duplicatedSeries, "have the same position");
    String otherSeries =
        Files.readString(duplicatedSeries.resolve("copy"), StandardCharsets.ISO_8859_1)
            .replace("1.2.3\0", "1.2.9\0");
    Files.writeString(duplicatedSeries.resolve("copy"), otherSeries, StandardCharsets.ISO_8859_1);
    assertRejected(duplicatedSeries, "contains 2 series");
  }

  @Test
  void rejectsDeclaredSizeBeforeAllocation() throws IOException {
    String header = "NRRD0004\ntype: short\nsizes: %s\nencoding: raw\n\nabcd";
    assertRejected(
        Files.writeString(directory.resolve("a.nrrd"), header.formatted("9000 9000 9000")),
        "outside the limit");
    assertRejected(
        Files.writeString(directory.resolve("b.nrrd"), header.formatted("1000 1000 1000")),
        "truncated");
  }

  @Test
  void corruptFilesGiveResultOrCuspidException() throws IOException {
    Random random = new Random(0);
    int rejectedCount = 0;
    for (String name : FILES) {
      byte[] original = Files.readAllBytes(SAMPLES.resolve(name));
      for (int trial = 0; trial < 40; trial++) {
        byte[] bytes =
            Arrays.copyOf(
                original, trial % 4 == 0 ? 1 + random.nextInt(original.length) : original.length);
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        try {
          assertTrue(
              Double.isFinite(
                  VolumeFile.open(Files.write(directory.resolve(name), bytes))
                      .computeMeanIntensity()));
        } catch (CuspidException e) {
          assertTrue(e.getMessage().contains(name), e.getMessage());
          rejectedCount++;
        }
      }
    }
    assertTrue(rejectedCount > 70, rejectedCount + " rejected");
  }

  @Test
  void labelsAreReadByTheirScheme() throws IOException {
    assertArrayEquals(
        new byte[] {0, 0, 11, 41},
        VolumeFile.open(writeLabelMap("fairy.nii.gz", 1, 2, 11, 41))
            .readLabelMap(VoxelNumbering.AUTO)
            .labels());
    VolumeFile universal = VolumeFile.open(writeLabelMap("universal.nii.gz", 8, 9, 24, 25));
    assertThrows(CuspidException.class, () -> universal.readLabelMap(VoxelNumbering.AUTO));
    assertArrayEquals(
        new byte[] {11, 21, 31, 41},
        universal
            .readLabelMap(VoxelNumbering.of(VoxelNumbering.VoxelLabelScheme.UNIVERSAL))
            .labels());
    Path mapping =
        Files.writeString(directory.resolve("map.csv"), "\uFEFFLabel;Tooth\r\n8;12\r\n9;12\r\n");
    assertArrayEquals(
        new byte[] {12, 12, 0, 0},
        universal.readLabelMap(VoxelNumbering.readMapping(mapping)).labels());
    assertThrows(
        CuspidException.class,
        () -> VolumeFile.open(SAMPLES.resolve("itk.mha")).readLabelMap(VoxelNumbering.AUTO));
  }

  /** The expected means come from nibabel, pynrrd and SimpleITK. */
  @Test
  void readsThirdPartyFiles() throws IOException {
    assumeTrue(Files.isDirectory(FORMATS), "the third-party test files are absent: " + FORMATS);
    Pattern nifti =
        Pattern.compile("(\\S+)\t.*\\((\\d+), (\\d+), (\\d+)\\).* ([A-Z]{3}) mean=(\\S+)");
    int checkedCount = 0;
    for (String line : Files.readAllLines(FORMATS.resolve("expected.tsv"))) {
      Path file = FORMATS.resolve(line.split("\t")[0]);
      Matcher matcher = nifti.matcher(line);
      if (matcher.matches()) {
        VolumeFile volume = VolumeFile.open(file);
        assertEquals(matcher.group(5), volume.getOrientationCode(), line);
        assertEquals(Integer.parseInt(matcher.group(4)), volume.getGrid().sizeK(), line);
        assertEquals(
            1, volume.computeMeanIntensity() / Double.parseDouble(matcher.group(6)), 1e-4, line);
        checkedCount++;
      } else if (line.endsWith("sum=3.6823e+06")) {
        assertEquals(3.6823e6, 27_000 * VolumeFile.open(file).computeMeanIntensity(), 50, line);
        checkedCount++;
      }
    }
    assertEquals(14, checkedCount);
    float[] expectedPixels = readDicomPixels("MR_small.dcm");
    Stream.of("RLE", "bigendian", "implicit", "jp2klossless", "padded")
        .forEach(variant ->
            assertArrayEquals(
                expectedPixels, readDicomPixels("MR_small_" + variant + ".dcm"), variant));
    assertRejected(FORMATS.resolve("nibabel/example4d.nii.gz"), "4D");
    assertRejected(FORMATS.resolve("pydicom/MR_small_jpeg_ls_lossless.dcm"), "JPEG-LS");
    assertRejected(FORMATS.resolve("pydicom/rtplan.dcm"), "no image");
  }

  private static float[] readDicomPixels(String name) {
    float[] pixels = new float[64 * 64];
    try {
      DicomSeriesReader.readFile(FORMATS.resolve("pydicom/" + name))
          .voxels()
          .readVoxels((values, count) -> System.arraycopy(values, 0, pixels, 0, count));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return pixels;
  }

  @Test
  void bufferGrowthPreservesEveryVoxel() throws IOException {
    VoxelGrid grid = new VoxelGrid(130, 130, 70, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z);
    float[] values = new float[grid.getVoxelCount()];
    IntStream.range(0, values.length).forEach(i -> values[i] = i % 60_001 - 30_000);
    Path file = directory.resolve("large.nii.gz");
    AtomicFiles.writeAtomically(file, out -> NiftiWriter.writeImage(new Volume(grid, values), out));
    assertArrayEquals(values, VolumeFile.open(file).readVolume().values());
  }
}
