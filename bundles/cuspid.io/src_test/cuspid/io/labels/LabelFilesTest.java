package cuspid.io.labels;

import static cuspid.io.IoTestSupport.assertRejected;
import static cuspid.io.IoTestSupport.getSharedFile;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.io.IoTestSupport;
import cuspid.io.mesh.MeshFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LabelFilesTest {
  /** Three separate triangles. */
  private static final Scan SCAN =
      Scan.of(
          new Mesh(
              new float[] {
                0, 0, 0, 3, 0, 0, 0, 3, 0, 0, 0, 1, 3, 0, 1, 0, 3, 1, 0, 0, 2, 3, 0, 2, 0, 3, 2
              },
              new int[] {0, 1, 2, 3, 4, 5, 6, 7, 8}));

  @TempDir Path directory;

  @Test
  void teeth3dsFileRoundTrips() throws IOException {
    ToothLabels labels =
        ToothLabels.of(SCAN, Jaw.LOWER, new byte[] {75, 0, 31}, fdi -> fdi / 100.0, new byte[0]);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    LabelJson.writeLabels(labels, "a\"b", out);
    String text = out.toString(StandardCharsets.UTF_8);
    assertEquals(
        """
        {"format":1,"id_patient":"a\\"b","provenance":{"kind":"unknown"},"jaw":"lower","teeth":[\
        {"fdi":31,"confidence":0.31,"centre":[1.0,1.0,2.0]},\
        {"fdi":75,"confidence":0.75,"centre":[1.0,1.0,0.0]}],\
        "labels":[75,75,75,0,0,0,31,31,31],"instances":[2,2,2,0,0,0,1,1,1],"face_labels":[75,0,31]}
        """,
        text);
    Path file = IoTestSupport.writeFile(directory, "a.json", text);
    assertEquals(
        labels.teeth(),
        LabelJson.readLabelsIfPresent(file, SCAN, LabelScheme.UNIVERSAL).orElseThrow().teeth());
  }

  @Test
  void acceptsFaceOrVertexLabels() throws IOException {
    assertArrayEquals(
        new byte[] {0, 11, 21}, readJsonLabels("\uFEFF{\"face_labels\": [0, 11.0, 21]}").faces());
    ToothLabels labels =
        readJsonLabels("{\"labels\": [41, 0, 0, 0, 41, 41, 42, 0, 41], \"teeth\": 3}");
    assertArrayEquals(new byte[] {0, 41, 42}, labels.faces());
    assertEquals(Jaw.LOWER, labels.jaw());
  }

  @Test
  void invalidLabelFilesReportCause() {
    assertRejected(
        () -> readJsonLabels("{\"face_labels\": [0, 11]}"), "a.json", "2 face_labels", "3 faces");
    assertRejected(() -> readJsonLabels("{\"labels\": [0, 11]}"), "9 vertices");
    assertRejected(() -> readJsonLabels("{\"face_labels\": [0, 11, 267]}"), "267");
    assertRejected(() -> readJsonLabels("{\"face_labels\": [0, 1, 2]}"), "scheme");
    assertRejected(() -> readJsonLabels("{\"face_labels\": [0, 11"), "truncated");
    assertRejected(() -> readJsonLabels("{\"face_labels\": \"none\"}"), "not a valid label file");
    assertRejected(() -> readJsonLabels("{\"format\": 2}"), "newer");
    assertRejected(() -> readJsonLabels("{\"x\":" + "[".repeat(1000)), "limit");
    assertRejected(() -> readJsonLabels("{\"scanner\": 1}"), "neither");
  }

  @Test
  void rejectsAmbiguousNumberingScheme() {
    byte[] faces = {22, 24, 27};
    assertRejected(
        () -> NumberingConverter.toFdi(faces, SCAN.mesh(), LabelScheme.AUTO, false, null),
        "scheme");
    assertArrayEquals(
        new byte[] {33, 31, 43}, LabelScheme.UNIVERSAL.toToothLabels(SCAN, faces).faces());
  }

  @Test
  void nonPaletteColoursAreNotLabels() throws IOException {
    for (int[] colours :
        new int[][] {{0xff0000, 0xff0000, 0xff0000}, {0xffffff, 0xd08080, 0xe0e0c0}}) {
      Path file = directory.resolve("001_U.ply");
      try (OutputStream out = Files.newOutputStream(file)) {
        MeshFormat.PLY.writeMesh(SCAN.mesh(), new byte[0], colours, out);
      }
      assertTrue(ScanFile.readScanFile(file, null).findLabels(LabelScheme.AUTO).isEmpty());
    }
  }

  @Test
  void publishedFilesMatchTheirFdiCopies() {
    assertSameLabels("3d-iosseg/test/001_U.ply", "3d-iosseg_001_U.ply", LabelScheme.AUTO);
    assertSameLabels(
        "external-scans/Upper001C.ply", "alsheghri_Upper001C.vtp", LabelScheme.COUNTED);
    assertSameLabels(
        "external-scans/Example_01.ply", "mesh-labeler_Example_01.vtp", LabelScheme.UNIVERSAL);
    assertRejected(
        () -> readSharedLabels("as-published/alsheghri_Upper001C.vtp", LabelScheme.AUTO), "scheme");
    assertRejected(
        () -> readSharedLabels("as-published/mesh-labeler_Example_01.vtp", LabelScheme.COUNTED),
        "jaw");
  }

  @Test
  void infersSequentialNumberingDirectionOfLowerJaw() {
    ToothLabels groundTruth = readSharedLabels("3d-iosseg/train/007_L.ply", LabelScheme.AUTO);
    byte[] fromRight = new byte[groundTruth.faces().length];
    byte[] fromLeft = new byte[fromRight.length];
    for (int face = 0; face < fromRight.length; face++) {
      int fdi = groundTruth.faces()[face];
      if (fdi > 0) {
        fromRight[face] = (byte) (fdi > 40 ? 48 - fdi : fdi - 23);
        fromLeft[face] = (byte) (15 - fromRight[face]);
      }
    }
    Mesh flipped = groundTruth.scan().mesh().flipWinding();
    assertArrayEquals(
        groundTruth.faces(),
        LabelScheme.COUNTED.toToothLabels(groundTruth.scan(), fromRight).faces());
    assertArrayEquals(
        groundTruth.faces(),
        NumberingConverter.toFdi(fromLeft, flipped, LabelScheme.COUNTED, false, Jaw.LOWER));
  }

  private static void assertSameLabels(String copy, String published, LabelScheme scheme) {
    assertArrayEquals(
        readSharedLabels(copy, LabelScheme.AUTO).faces(),
        readSharedLabels("as-published/" + published, scheme).faces());
  }

  private static ToothLabels readSharedLabels(String name, LabelScheme scheme) {
    return ScanFile.readScanFile(getSharedFile(name), null).requireLabels(scheme);
  }

  private ToothLabels readJsonLabels(String text) throws IOException {
    return LabelJson.readLabels(IoTestSupport.writeFile(directory, "a.json", text), SCAN);
  }
}
