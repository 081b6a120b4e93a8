package cuspid.io.mesh;

import static cuspid.io.IoTestSupport.assertRejected;
import static cuspid.io.IoTestSupport.getSharedFile;
import static cuspid.io.IoTestSupport.writeFile;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Mesh;
import cuspid.data.ToothLabels;
import cuspid.io.labels.LabelScheme;
import cuspid.io.labels.ScanFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScannerExportTest {
  private static final Path SAMPLES = Path.of("src_test/cuspid/io/mesh");
  private static final String TRIANGLE = "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n";
  private static final int BOMB_BYTES = 40 << 20;

  @TempDir Path directory;

  /** Two tetrahedra, one of them nested and mirrored. trimesh wrote and measured the files. */
  @ParameterizedTest
  @ValueSource(strings = {"instances.glb", "instances.3mf"})
  void appliesTheTransformsOfAScene(String name) throws IOException {
    Path sample = SAMPLES.resolve("scenes").resolve(name);
    for (Path path : List.of(sample, writeGzip(name + ".gz", Files.readAllBytes(sample)))) {
      MeshFile file = MeshFiles.readMesh(path);
      assertArrayEquals(new double[] {7.1024, 19.4289, 28.8242}, file.computeBounds()[0], 1e-3);
      assertArrayEquals(new double[] {26.7831, 49.4289, 65.6848}, file.computeBounds()[1], 1e-3);
      assertEquals(227.241, file.computeArea(), 1e-3);
      Mesh mesh = file.mesh();
      assertEquals(
          96,
          IntStream.range(0, 8)
              .mapToDouble(f -> mesh.corner(f, 0).dot(mesh.areaVector(f)) / 6)
              .sum(),
          1e-2);
    }
  }

  /** The node scales x by 2, and then turns it onto y. */
  @ParameterizedTest
  @CsvSource({"0.01, 20", "10, 20"})
  void glbIsInMetresUnlessTooLargeForAScan(float length, float expectedMm) throws IOException {
    String node = "{'mesh': 0, 'scale': [2, 1, 1], 'rotation': [0, 0, 0.70710678, 0.70710678]}";
    assertArrayEquals(
        new float[] {0, 0, 0, 0, expectedMm, 0, 0, 0, expectedMm / 2},
        MeshFiles.readMesh(writeGlb(node, "", length)).mesh().vertices(),
        1e-4f);
  }

  @Test
  void rejectsCyclicAndCompressedGlb() throws IOException {
    Path file = writeGlb("{'mesh': 0, 'children': [0]}", "", 1);
    assertRejected(() -> MeshFiles.readMesh(file), "nesting levels");
    writeGlb("{'mesh': 0}", "'extensionsRequired': ['KHR_draco_mesh_compression'],", 1);
    assertRejected(() -> MeshFiles.readMesh(file), "draco");
  }

  @Test
  void threeMfUnitAppliesToVerticesAndTransforms() throws IOException {
    String model =
        """
        <model unit="centimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
        <resources><object id="1"><mesh><vertices>
        <vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="2"/>
        </vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources>
        <build><item objectid="1" transform="0 1 0 -1 0 0 0 0 1 3 0 0"/></build></model>
        """;
    String relationships =
        "<Relationships><Relationship Target='/3D/a.model' Type='x/3dmodel'/></Relationships>";
    Path file = writeZip("a.3mf", Map.of("_rels/.rels", relationships, "3D/a.model", model));
    assertArrayEquals(
        new float[] {30, 0, 0, 30, 10, 0, 30, 0, 20}, MeshFiles.readMesh(file).mesh().vertices());
  }

  @ParameterizedTest
  @ValueSource(strings = {"OFF\n# comment\n4 1 0", "# comment\nCOFF 4 1 4", "OFF4 1 0"})
  void readsOff(String header) throws IOException {
    String rows = "\n0 0 0 1 1 1 1\n\n2 0 0\n2 3 0 # comment\n0 3 0\n";
    Path path = writeFile(directory, "a.off", header + rows + "4 0 1 2 3 255 128 0");
    MeshFile file = MeshFiles.readMesh(path);
    assertEquals(6, file.computeArea());
    assertEquals(0xff8000, file.faceArrays().get(MeshFile.COLOUR).getRgb(1));
    writeFile(directory, "a.off", header + rows + "4 0 1");
    assertRejected(() -> MeshFiles.readMesh(path), "truncated");
  }

  @Test
  void rejectsPlyRowsWithUndeclaredValues() throws IOException {
    Path file = getSharedFile("regressions/meshes/extra-columns.ply");
    assertRejected(() -> MeshFiles.readMesh(file), "line 21", "more values than the header");
    String joinedRows = Files.readString(file).replace(" 9 1 1 1 1 1 1 1 1 1\n", " ");
    assertArrayEquals(
        new int[] {0, 1, 2, 1, 3, 2},
        MeshFiles.readMesh(writeFile(directory, "a.ply", joinedRows)).mesh().faces());
  }

  /** The expected values are those of VTK 9. */
  @ParameterizedTest
  @ValueSource(strings = {"bits_a.vtk", "components_a.vtk"})
  void readsVtkWithBitArraysAndUnnamedComponents(String name) {
    MeshFile file = MeshFiles.readMesh(getSharedFile("regressions/meshes").resolve(name));
    assertEquals(96, file.mesh().faceCount());
    assertArrayEquals(new double[] {4.87464, 4.87464, 5}, file.computeBounds()[1], 1e-5);
  }

  /** VTK 9 wrote this strip, whose points have the UniversalID 33 33 33 8 8 8 11 11 11 33 33. */
  @Test
  void readsPackedBitsAndDentalModelSegLabels() {
    Path file = SAMPLES.resolve("vtk/bits-binary.vtk");
    assertArrayEquals(
        new float[] {1, 0, 0, 1, 1, 0, 0, 0, 1},
        MeshFiles.readMesh(file).faceArrays().get("selected").values());
    ToothLabels labels = ScanFile.readScanFile(file, null).requireLabels(LabelScheme.AUTO);
    assertArrayEquals(new byte[] {0, 0, 11, 11, 11, 23, 23, 23, 0}, labels.faces());
    assertTrue(labels.provenance().isPrediction());
  }

  @ParameterizedTest
  @CsvSource({"33 33 33 22 22 22, 33", "0 0 0 33 33 33, 33", "0 0 0 46 46 46, 46"})
  void predictedIdIsUniversalOnlyWithGingiva33(String values, byte expected) throws IOException {
    String text =
        """
        # vtk DataFile Version 3.0
        a
        ASCII
        DATASET POLYDATA
        POINTS 6 float
        0 0 0 1 0 0 0 1 0 0 0 1 1 0 1 0 1 1
        POLYGONS 2 8
        3 0 1 2 3 3 4 5
        POINT_DATA 6
        SCALARS PredictedID int
        """;
    ScanFile file = ScanFile.readScanFile(writeFile(directory, "a.vtk", text + values), null);
    assertArrayEquals(new byte[] {0, expected}, file.requireLabels(LabelScheme.AUTO).faces());
  }

  @Test
  void entryNamesStayInsideTheArchive() throws IOException {
    Path zip =
        writeZip(
            "a.zip",
            Map.of(
                "../outside.obj",
                TRIANGLE,
                "/scans\\upper.obj",
                TRIANGLE,
                "__MACOSX/upper.obj",
                "",
                "order.xml",
                ""));
    assertEquals(List.of(zip.resolve("scans/upper.obj")), MeshArchives.listMeshes(zip));
    assertEquals(2, MeshFiles.readMesh(zip).computeArea());
  }

  @Test
  void rejectsDecompressionBombs() throws IOException {
    Path gzip = writeGzip("a.stl.gz", new byte[BOMB_BYTES]);
    assertRejected(() -> MeshFiles.readMesh(gzip), "a.stl.gz", "times its size");
    Path zip = writeZip("a.zip", Map.of("a.stl", " ".repeat(BOMB_BYTES)));
    assertRejected(() -> MeshFiles.readMesh(zip), "a.zip", "times its size");
  }

  private Path writeGlb(String node, String fields, float length) throws IOException {
    byte[] json =
        """
        {%s 'scenes': [{'nodes': [0]}], 'nodes': [%s], 'buffers': [{}],
         'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],
         'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3}],
         'bufferViews': [{'buffer': 0, 'byteStride': 16}]}
        """
            .formatted(fields, node)
            .replace('\'', '"')
            .getBytes(StandardCharsets.UTF_8);
    ByteBuffer glb = ByteBuffer.allocate(76 + json.length).order(ByteOrder.LITTLE_ENDIAN);
    glb.putInt(0x46546c67).putInt(2).putInt(glb.limit());
    glb.putInt(json.length).putInt(0x4e4f534a).put(json).putInt(48).putInt(0x004e4942);
    glb.asFloatBuffer().put(new float[] {0, 0, 0, 9, length, 0, 0, 9, 0, 0, length, 9});
    return Files.write(directory.resolve("a.glb"), glb.array());
  }

  private Path writeGzip(String name, byte[] content) throws IOException {
    try (var out = new GZIPOutputStream(Files.newOutputStream(directory.resolve(name)))) {
      out.write(content);
    }
    return directory.resolve(name);
  }

  private Path writeZip(String name, Map<String, String> entries) throws IOException {
    try (var out = new ZipOutputStream(Files.newOutputStream(directory.resolve(name)))) {
      for (Map.Entry<String, String> entry : entries.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue().getBytes(StandardCharsets.UTF_8));
      }
    }
    return directory.resolve(name);
  }
}
