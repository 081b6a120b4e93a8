package cuspid.io;

import static cuspid.io.IoTestSupport.assertRejected;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import cuspid.io.mesh.MeshFiles;
import cuspid.io.photo.PhotoFile;
import cuspid.io.volume.VolumeFile;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Small files that declare large sizes must be rejected without allocating the declared size. */
class InputLimitTest {
  @TempDir Path directory;

  private static void assertRejectedWithoutLargeAllocation(
      Executable action, String expectedMessage) {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long allocatedBefore = threads.getCurrentThreadAllocatedBytes();
    assertRejected(action, expectedMessage);
    long allocatedBytes = threads.getCurrentThreadAllocatedBytes() - allocatedBefore;
    assertTrue(allocatedBytes < 32 << 20, allocatedBytes + " bytes");
  }

  private void assertMeshRejected(String name, String text, String expectedMessage)
      throws IOException {
    Path file = IoTestSupport.writeFile(directory, name, text);
    assertRejectedWithoutLargeAllocation(() -> MeshFiles.readMesh(file), expectedMessage);
  }

  private void assertVolumeRejected(String name, byte[] bytes, String expectedMessage)
      throws IOException {
    Path file = Files.write(directory.resolve(name), bytes);
    assertRejectedWithoutLargeAllocation(() -> VolumeFile.open(file).readVolume(), expectedMessage);
  }

  private static byte[] toLatin1(String text) {
    return text.getBytes(StandardCharsets.ISO_8859_1);
  }

  private static byte[] readSample(String name) throws IOException {
    try (var in = InputLimitTest.class.getResourceAsStream("volume/samples/" + name)) {
      return in.readAllBytes();
    }
  }

  private static int indexOf(byte[] bytes, String marker) {
    return new String(bytes, StandardCharsets.ISO_8859_1).indexOf(marker);
  }

  @Test
  void rejectsOversizedMeshHeaders() throws IOException {
    String ply = "ply\nformat ascii 1.0\nelement vertex %s\nproperty float x\nend_header\n1\n";
    assertMeshRejected("a.ply", ply.formatted("30000001"), "outside the limit");
    assertMeshRejected("b.ply", ply.formatted("30000000"), "truncated");
    assertMeshRejected(
        "a.vtk",
        "# vtk DataFile\n\nASCII\nDATASET POLYDATA\nPOINTS 30000000 float\n1",
        "truncated");
    String vtp = "<VTKFile type='PolyData'><PolyData>%s</PolyData></VTKFile>";
    assertMeshRejected(
        "a.vtp", vtp.formatted("<Piece NumberOfPolys='10000001'/>"), "outside the limit");
    assertMeshRejected("b.vtp", vtp.formatted("<a/>".repeat(1 << 20)), "outside the limit");
    assertMeshRejected("c.vtp", vtp.formatted("<a>".repeat(40) + "</a>".repeat(40)), "32");
  }

  @Test
  void rejectsOversizedCompressedVolumes() throws IOException {
    String nrrd = "NRRD0004\ntype: uchar\nsizes: 1000 1000 1000\nencoding: bzip2\n\nBZh9";
    assertVolumeRejected("a.nrrd", toLatin1(nrrd), "a.nrrd");
    byte[] dicom = readSample("jpeg.dcm");
    for (String rowsAndColumns : new String[] {"(\0\20\0US", "(\0\21\0US"}) {
      dicom[indexOf(dicom, rowsAndColumns) + 9] = 0x30;
    }
    assertVolumeRejected("a.dcm", dicom, "pixels in a slice are outside the limit");
  }

  @Test
  void rejectsJpeg2000EndingInFfBytes() throws IOException {
    byte[] dicom = readSample("jpeg-2000.dcm");
    int start = indexOf(dicom, "\377\223") + 2;
    Arrays.fill(dicom, start, indexOf(dicom, "\377\331") + 2, (byte) 0xff);
    assertVolumeRejected("a.dcm", dicom, "JPEG 2000 cannot be decoded");
  }

  @Test
  void rejectsDataFileOutsideHeaderDirectory() throws IOException {
    IoTestSupport.writeFile(directory, "private", "12345678");
    String header = "NRRD0004\ntype: uchar\nsizes: 2 2 2\ndata file: %s\n";
    Path inside = IoTestSupport.writeFile(directory, "a.nhdr", header.formatted("private"));
    assertEquals('1' + 3.5, VolumeFile.open(inside).computeMeanIntensity());
    Path outside =
        IoTestSupport.writeFile(directory, "download/a.nhdr", header.formatted("../private"));
    assertRejected(() -> VolumeFile.open(outside), "outside its directory");
  }

  @Test
  void rejectsOversizedSingleStripTiff() throws IOException {
    var out = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(4, 4, BufferedImage.TYPE_3BYTE_BGR), "tiff", out);
    ByteBuffer tiff = ByteBuffer.wrap(out.toByteArray()).order(ByteOrder.BIG_ENDIAN);
    for (String widthAndHeight : new String[] {"\1\0\0\3", "\1\1\0\3"}) {
      tiff.putShort(indexOf(tiff.array(), widthAndHeight) + 8, (short) 11_000);
    }
    Path file = Files.write(directory.resolve("a.tif"), tiff.array());
    assertRejectedWithoutLargeAllocation(
        () -> PhotoFile.readPhoto(file), "too small for 11000 by 11000");
  }

  @Test
  void rejectsWorkbookWithEntryOffsetBeyondEndOfFile() throws IOException {
    var out = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(out)) {
      zip.putNextEntry(new ZipEntry("a"));
    }
    byte[] bytes = out.toByteArray();
    bytes[indexOf(bytes, "PK\1\2") + 43] = 9;
    Path file = Files.write(directory.resolve("a.xlsx"), bytes);
    assertRejected(() -> TableFiles.readTable(file), "truncated or corrupt");
  }

  @Test
  void errorMessagesIdentifyUnsupportedFormats() throws IOException {
    assertVolumeRejected(
        "scan.dcm", toLatin1("<HPS version=\"1.1\"><Packed_geometry/></HPS>"), "3Shape");
    Path utf16File =
        Files.writeString(directory.resolve("a.obj"), "v 0 0 0", StandardCharsets.UTF_16);
    assertRejected(() -> MeshFiles.readMesh(utf16File), "UTF-16");
  }
}
