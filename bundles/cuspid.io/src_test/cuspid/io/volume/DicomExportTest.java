package cuspid.io.volume;

import static cuspid.io.IoTestSupport.assertRejected;
import static cuspid.io.IoTestSupport.getSharedFile;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.io.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DicomExportTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "with_grey_capture",
        "with_jpeg_capture",
        "no_preamble_no_extension",
        "slice_location_only",
        "disc",
        "disc/DICOMDIR",
        "export.zip"
      })
  void hasTheVoxelsOfThePlainSeries(String name) {
    Volume expected = openExport("plain").readVolume();
    Volume actual = openExport(name).readVolume();
    assertArrayEquals(expected.values(), actual.values());
    assertEquals(0, expected.grid().stepK().distance(actual.grid().stepK()), 1e-6);
    Path path = getExport(name);
    assertTrue(VolumeFile.isVolume(path) || VolumeFile.isDicomDirectory(path));
  }

  /** The expected means are those of SimpleITK. */
  @Test
  void invertsMonochrome1() {
    assertEquals(495.18, openExport("plain").computeMeanIntensity(), 0.01);
    assertEquals(2599.82, openExport("monochrome1").computeMeanIntensity(), 0.01);
  }

  /** The two frames are uniform, 40 and 200, which baseline JPEG stores without loss. */
  @Test
  void decodesBaselineJpeg() {
    float[] values =
        VolumeFile.open(Path.of("src_test/cuspid/io/volume/samples/jpeg-baseline.dcm"))
            .readVolume()
            .values();
    assertArrayEquals(new float[] {40, 200}, new float[] {values[0], values[values.length - 1]});
  }

  @Test
  void dicomDirIgnoresLetterCaseAndRequiresItsFiles() throws IOException {
    Path disc = getExport("disc");
    Path lastSlice = disc;
    try (var files = Files.walk(disc)) {
      for (Path file : files.sorted().skip(1).toList()) {
        lastSlice = directory.resolve(disc.relativize(file).toString().toLowerCase(Locale.ROOT));
        Files.copy(file, lastSlice);
        lastSlice.toFile().setWritable(true);
      }
    }
    Path dicomDir = directory.resolve("dicomdir");
    assertEquals(8, VolumeFile.open(dicomDir).getGrid().sizeK());
    assertTrue(VolumeFile.getSourceFiles(dicomDir).contains(lastSlice));
    Files.delete(lastSlice);
    assertRejected(() -> VolumeFile.open(dicomDir), "IM000007", "missing");
  }

  /** Each intensity is the voxel's y coordinate, which linear interpolation preserves. */
  @Test
  void writesATiltedVolumeOnOrthogonalAxes() throws IOException {
    var grid = new VoxelGrid(2, 6, 3, Vec3.ZERO, Vec3.X, Vec3.Y, new Vec3(0, -0.75, 2));
    float[] values = new float[grid.getVoxelCount()];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) grid.toWorld(i).y();
    }
    Path file = directory.resolve("tilted.nii.gz");
    AtomicFiles.writeAtomically(file, out -> NiftiWriter.writeImage(new Volume(grid, values), out));
    Volume written = VolumeFile.open(file).readVolume();
    assertEquals(0, written.grid().stepK().distance(new Vec3(0, 0, 2)), 1e-6);
    assertEquals(8, written.grid().sizeJ());
    for (int k = 0; k < 3; k++) {
      int index = written.grid().toIndex(1, 4, k);
      assertEquals(written.grid().toWorld(index).y(), written.values()[index], 1e-5);
    }
  }

  private static Path getExport(String name) {
    return getSharedFile("regressions/dicom").resolve(name);
  }

  private static VolumeFile openExport(String name) {
    return VolumeFile.open(getExport(name));
  }
}
