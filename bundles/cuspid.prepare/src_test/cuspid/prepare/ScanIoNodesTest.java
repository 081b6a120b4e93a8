package cuspid.prepare;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.CaseContext;
import cuspid.api.Context;
import cuspid.api.Problem;
import cuspid.api.SourceNode.Item;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.LabelProvenance;
import cuspid.data.Mesh;
import cuspid.data.Photo;
import cuspid.data.PhotoView;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.io.labels.CorrectionFiles;
import cuspid.io.labels.LabelScheme;
import cuspid.io.mesh.MeshFiles;
import cuspid.io.mesh.MeshFormat;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanIoNodesTest {
  private static final Mesh MESH =
      new Mesh(
          new float[] {0, 0, 0, 9, 0, 0, 9, 9, 0, 0, 9, 0, 20, 0, 1},
          new int[] {0, 1, 2, 0, 2, 3, 1, 4, 2});
  private static final byte[] LABELS = {11, 0, 21};

  @TempDir Path directory;

  /** The value of each port, or the reason why it was withheld. */
  private final Map<Object, Object> outputs = new HashMap<>();

  @Test
  void outputsAreReadableAsLabelledCohort() throws IOException {
    writeLabels(LABELS);
    assertTrue(Files.size(directory.resolve("a.png")) > 1000);
    assertArrayEquals(
        new float[] {9, 0, 0, 20, 0, 1, 9, 9, 0},
        MeshFiles.readMesh(directory.resolve("a.teeth/21.stl")).mesh().vertices());
    List<Item> items = listItems();
    assertEquals(List.of("a"), items.stream().map(item -> item.subject().id()).toList());
    assertArrayEquals(LABELS, readLabels(items.getFirst()));
  }

  @Test
  void outputsInInputDirectoryAreNotReadAsGroundTruth() throws IOException {
    writeFile("a.ply", out -> MeshFormat.PLY.writeMesh(MESH, LABELS, new int[0], out));
    writeLabels(new byte[] {12, 12, 12});
    assertEquals(1, listItems().size());
    assertArrayEquals(LABELS, readLabels(listItems().getFirst()));
  }

  @Test
  void labelledFileReplacesUnlabelledScan() throws IOException {
    writeFile("a.stl", out -> MeshFormat.STL.writeMesh(MESH, out));
    writeFile("a.vtp", out -> MeshFormat.VTP.writeMesh(MESH, LABELS, new int[0], out));
    writeFile("b.stl", out -> MeshFormat.STL.writeMesh(MESH, out));
    writeFile("b.ply", out -> MeshFormat.PLY.writeMesh(MESH, out));
    assertEquals(
        List.of("a", "b_ply", "b_stl"),
        listItems().stream().map(item -> item.subject().id()).toList());
    assertArrayEquals(LABELS, readLabels(listItems().getFirst()));
  }

  @Test
  void scanIsReadDespiteInvalidLabelsAndCorruptSibling() throws IOException {
    Files.writeString(directory.resolve("a_U.OBJ"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    Files.writeString(directory.resolve("a_U.json"), "{\"labels\": [11]}");
    Files.writeString(directory.resolve("b.stl"), "solid");
    List<Item> items = listItems();
    items.getFirst().reader().read(createContext(null));
    assertEquals(Jaw.UPPER, ((Scan) outputs.get(ReadScansNode.SCAN)).namedJaw());
    assertTrue(((String) outputs.get(ReadScansNode.LABELS)).contains("do not match"));
    assertThrows(CuspidException.class, () -> items.getLast().reader().read(createContext(null)));
  }

  @Test
  void checkReportsInvalidSetting() throws IOException {
    assertEquals(List.of("folder"), getInvalidSettings(directory, List.of()));
    assertEquals(List.of("folder"), getInvalidSettings(directory.resolve("gone"), List.of()));
    Files.writeString(directory.resolve("a.stl"), "");
    assertEquals(List.of(), getInvalidSettings(directory, List.of()));
    assertEquals(List.of("exclude"), getInvalidSettings(directory, List.of("a")));
  }

  @Test
  void writesScanInArchFrame() throws IOException {
    Scan scan =
        Scan.of(MESH).withOrientation(Pose.of(Vec3.ZERO, Vec3.Y, Vec3.Z, 10), Jaw.UPPER, false);
    new WriteMeshNode().run(new WriteMeshNode.Settings(MeshFormat.STL, true), createContext(scan));
    assertArrayEquals(
        new double[] {200, 90, 10},
        MeshFiles.readMesh(directory.resolve("a.stl")).computeBounds()[1]);
  }

  @Test
  void correctionsApplyOnlyToTheirJaw() throws IOException {
    var node = new CorrectedLabelsNode();
    var settings = new CorrectedLabelsNode.Settings(directory.resolve("mine"));
    String initialFingerprint = node.fingerprint(settings, Case.of("a"));
    Path file = directory.resolve("mine/a_upper.json");
    CorrectionFiles.writeLabels(ToothLabels.of(Scan.of(MESH), Jaw.UPPER, LABELS), file, file);
    assertNotEquals(initialFingerprint, node.fingerprint(settings, Case.of("a")));

    node.run(
        settings, createContext(ToothLabels.of(Scan.of(MESH), Jaw.UPPER, new byte[] {12, 12, 0})));
    var corrected = (ToothLabels) outputs.get(CorrectedLabelsNode.LABELS);
    assertArrayEquals(LABELS, corrected.faces());
    assertEquals(LabelProvenance.Kind.CORRECTION, corrected.provenance().kind());
    var lower = ToothLabels.of(Scan.of(MESH), Jaw.LOWER, new byte[] {31, 0, 0});
    node.run(settings, createContext(lower));
    assertEquals(lower, outputs.get(CorrectedLabelsNode.LABELS));
  }

  @Test
  void aPhotographGetsItsViewFromTheTable() throws IOException {
    Path file =
        writeFile(
            "a.png",
            out -> ImageIO.write(new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB), "png", out));
    Path table = Files.writeString(directory.resolve("t.csv"), "case,view\na,upper-occlusal\n");
    var settings =
        new ReadPhotosNode.Settings(
            List.of(file),
            Optional.of(table),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
    new ReadPhotosNode()
        .list(settings, createContext(null))
        .getFirst()
        .reader()
        .read(createContext(null));
    assertEquals(PhotoView.UPPER_OCCLUSAL, ((Photo) outputs.get(ReadPhotosNode.PHOTO)).view());
  }

  private void writeLabels(byte[] labels) throws IOException {
    new WriteLabelsNode()
        .run(
            new WriteLabelsNode.Settings(WriteLabelsNode.LabelledMeshFormat.PLY, true, true),
            createContext(ToothLabels.of(Scan.of(MESH), Jaw.UPPER, labels)));
  }

  private byte[] readLabels(Item item) throws IOException {
    item.reader().read(createContext(null));
    return ((ToothLabels) outputs.get(ReadScansNode.LABELS)).faces();
  }

  private List<Item> listItems() {
    return new ReadScansNode().list(createSettings(directory, List.of()), createContext(null));
  }

  private static List<String> getInvalidSettings(Path scanDirectory, List<String> exclude) {
    return new ReadScansNode()
        .check(createSettings(scanDirectory, exclude)).stream().map(Problem::setting).toList();
  }

  private static ReadScansNode.Settings createSettings(Path scanDirectory, List<String> exclude) {
    return new ReadScansNode.Settings(
        Optional.of(scanDirectory),
        List.of(),
        LabelScheme.AUTO,
        true,
        List.of(),
        Optional.empty(),
        exclude,
        Optional.empty(),
        false);
  }

  private CaseContext createContext(Object input) {
    return (CaseContext)
        Proxy.newProxyInstance(
            Thread.currentThread().getContextClassLoader(),
            new Class<?>[] {CaseContext.class},
            (_, method, arguments) ->
                switch (method.getName()) {
                  case "subject" -> Case.of("a");
                  case "get" -> input;
                  case "isOutputRequired" -> true;
                  case "put", "withhold" -> outputs.put(arguments[0], arguments[1]);
                  case "write" -> writeFile((String) arguments[0], (Context.Content) arguments[1]);
                  default -> null;
                });
  }

  private Path writeFile(String name, Context.Content content) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    try (OutputStream out = Files.newOutputStream(file)) {
      content.writeTo(out);
    }
    return file;
  }
}
