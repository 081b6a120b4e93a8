package cuspid.external;

import static cuspid.external.StripFixtures.GROUND_TRUTH;
import static cuspid.external.StripFixtures.MESH;
import static cuspid.external.StripFixtures.SCAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.io.labels.LabelScheme;
import cuspid.io.mesh.MeshFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultImportNodeTest {
  private static final Mesh RIGHT = StripFixtures.createStrip(-8, 0, -4, 4, 0.8);
  private static final Mesh LEFT = StripFixtures.createStrip(0, 8, -4, 4, 0.8);
  private static final Mesh COARSE = StripFixtures.createStrip(-20, 20, -10, 10, 1);

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "anna_upper.json",
        "Anna_Upper.JSON",
        "upper/anna/anna_upper.json",
        "batch 1/anna_upper.json",
        "anna/upper.json",
        "anna_upper/dental-labels.json"
      })
  void findsALabelFile(String name) throws IOException {
    Files.writeString(createPath(name), StripFixtures.formatLabelJson("face_labels", GROUND_TRUTH));
    assertArrayEquals(GROUND_TRUTH, readFaceLabels(LabelScheme.AUTO));
  }

  @Test
  void scanStoredInTwoFormatsIsMatchedByStem() throws IOException {
    Path result = Files.writeString(createPath("anna.json"), "{}");
    assertEquals(List.of(result), ResultFiles.find(directory, "anna_vtp").getAllFiles());
    assertEquals(List.of(), ResultFiles.find(directory, "anna_lower").getAllFiles());
    Path other = Files.writeString(createPath("ben_vtp.json"), "{}");
    assertEquals(List.of(other), ResultFiles.find(directory, "ben").getAllFiles());
  }

  @Test
  void importsARemeshedScanWithEmbeddedOrSeparateLabels() throws IOException {
    byte[] remeshedLabels = StripFixtures.labelPoints(COARSE.faceCentres());
    try (OutputStream out = Files.newOutputStream(createPath("anna_upper.ply"))) {
      MeshFormat.PLY.writeMesh(COARSE, remeshedLabels, new int[0], out);
    }
    assertArrayEquals(GROUND_TRUTH, readFaceLabels(LabelScheme.AUTO));
    Files.delete(createPath("anna_upper.ply"));
    writeStl("anna_upper.stl", COARSE);
    Files.writeString(
        createPath("anna_upper.json"),
        StripFixtures.formatLabelJson("face_labels", remeshedLabels));
    assertArrayEquals(GROUND_TRUTH, readFaceLabels(LabelScheme.AUTO));
  }

  @ParameterizedTest
  @CsvSource({
    "anna_upper/11.stl, anna_upper/21.STL, AUTO",
    "anna/upper/teeth/Tooth_11.stl, anna/upper/teeth/Tooth_21.stl, AUTO",
    "anna_upper_11.stl, anna_upper_tooth-21.stl, AUTO",
    "anna_upper/UR1.stl, anna_upper/UL1.stl, AUTO",
    "anna_upper/#8.stl, anna_upper/#9.stl, UNIVERSAL"
  })
  void importsOneRemeshedStlPerTooth(String right, String left, LabelScheme scheme)
      throws IOException {
    writeStl(right, RIGHT);
    writeStl(left, LEFT);
    writeStl("anna_upper/gingiva_1.stl", COARSE);
    writeStl("anna_upper/anna_upper.stl", COARSE);
    assertArrayEquals(GROUND_TRUTH, readFaceLabels(scheme));
  }

  @ParameterizedTest
  @CsvSource({
    "T16, T17",
    "p12_16, p12_17",
    "2024-05-11_case12_16_v2, 2024-05-11_case12_17_v2",
    "001_FDI-016, 002_FDI-017",
    "dente 1.6, dente 1.7",
    "1-6, 1-7",
    "Zahn16_Krone, Zahn17_Krone"
  })
  void parsesVendorToothNumberFormats(String first, String second) {
    List<Path> files = Stream.of(first, second, "upper").map(n -> Path.of(n + ".stl")).toList();
    assertEquals(List.of(16, 17), List.copyOf(ToothFileNames.parseNumbers(files, "p12").values()));
  }

  @Test
  void fullScanWithANumberInItsNameIsNotATooth() {
    List<Path> files = Stream.of("p12_upper", "p12_12", "p12_13").map(Path::of).toList();
    assertEquals(
        Map.of(files.get(1), 12, files.get(2), 13), ToothFileNames.parseNumbers(files, "a"));
  }

  @Test
  void rejectsMissingOrAmbiguousResults() throws IOException {
    assertFails("has no result");
    writeStl("anna_upper/11_25.stl", RIGHT);
    writeStl("anna_upper/21_26.stl", LEFT);
    assertFails("cannot determine the tooth number");
    Files.delete(createPath("anna_upper/11_25.stl"));
    Files.delete(createPath("anna_upper/21_26.stl"));
    writeStl("anna_upper/tooth_8.stl", RIGHT);
    assertFails("set scheme");
    writeStl("anna_upper/tooth_08.stl", RIGHT);
    assertFails("both name tooth 8");
    Files.writeString(createPath("anna_upper.json"), "{}");
    Files.writeString(createPath("anna/anna_upper.json"), "{}");
    assertFails("could both be");
  }

  @Test
  void rejectsTeethInAnotherFrame() throws IOException {
    writeStl(
        "anna_upper/11.stl", RIGHT.transformTo(new Pose(new Vec3(0, 0, 5), Vec3.Y, Vec3.Z, 1)));
    assertFails("another coordinate frame");
  }

  @Test
  void rejectsLabelsOfAnotherMeshWithEqualFaceCount() throws IOException {
    Files.writeString(
        createPath("anna_upper.json"),
        StripFixtures.formatLabelJson("labels", new byte[] {11, 11, 0}));
    assertFails("anna_upper.json");
    byte[] shuffled = new byte[GROUND_TRUTH.length];
    for (int face = 0; face < shuffled.length; face++) {
      shuffled[face] = GROUND_TRUTH[face * 2477 % GROUND_TRUTH.length];
    }
    Files.writeString(
        createPath("anna_upper.json"), StripFixtures.formatLabelJson("face_labels", shuffled));
    assertFails("another scan");
  }

  @Test
  void fingerprintDependsOnlyOnTheFilesOfItsCase() throws IOException {
    ResultImportNode node = new ResultImportNode();
    var settings = new ResultImportNode.Settings(directory, LabelScheme.AUTO, 0.5);
    writeStl("anna/11.stl", RIGHT);
    String originalFingerprint = node.fingerprint(settings, Case.of("anna"));
    writeStl("ben/11.stl", RIGHT);
    assertEquals(originalFingerprint, node.fingerprint(settings, Case.of("anna")));
    Files.move(createPath("anna/11.stl"), createPath("anna/12.stl"));
    assertNotEquals(originalFingerprint, node.fingerprint(settings, Case.of("anna")));
  }

  private byte[] readFaceLabels(LabelScheme scheme) throws IOException {
    var settings = new ResultImportNode.Settings(directory, scheme, 0.5);
    var labels = ResultImportNode.readLabels(settings, "anna_upper", SCAN, _ -> {});
    assertEquals(MESH, labels.scan().mesh());
    return labels.faces();
  }

  private void assertFails(String expectedMessage) {
    String message =
        assertThrows(CuspidException.class, () -> readFaceLabels(LabelScheme.AUTO)).getMessage();
    assertTrue(message.contains(expectedMessage), message);
  }

  private Path createPath(String name) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    return directory.resolve(name);
  }

  private void writeStl(String name, Mesh mesh) throws IOException {
    try (OutputStream out = Files.newOutputStream(createPath(name))) {
      MeshFormat.STL.writeMesh(mesh, out);
    }
  }
}
