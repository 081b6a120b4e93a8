package cuspid.io.mesh;

import static cuspid.io.IoTestSupport.assertRejected;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class MeshFilesTest {
  /** The middle face is degenerate. */
  private static final Mesh MESH =
      new Mesh(
          new float[] {0, 0, 0, 1.5f, 0, 1e-7f, 0, -2.25f, 0, 1234.567f, 1, 1},
          new int[] {0, 1, 2, 1, 1, 2, 2, 1, 3});

  private static final byte[] LABELS = {0, 11, 85};
  private static final int[] COLOURS = {0x102030, 0xff0080, 0};

  @TempDir Path directory;

  /**
   * Written by VTK 9 from one data set: a vertex, a line, a quad, a triangle strip and their data
   * arrays.
   */
  static Stream<String> getVtkFixtureNames() {
    return Stream.of(
        "ascii.vtp",
        "base64.vtp",
        "base64-zlib-64.vtp",
        "appended-raw-big-endian.vtp",
        "appended-raw-zlib.vtp",
        "appended-base64.vtp",
        "appended-base64-zlib.vtp",
        "ascii-42.vtk",
        "ascii-51.vtk",
        "binary-42.vtk",
        "binary-51.vtk");
  }

  @ParameterizedTest
  @MethodSource("getVtkFixtureNames")
  void readsEveryEncodingOfVtk(String name) throws IOException {
    MeshFile file = readMesh(name, readFixture(name));
    assertArrayEquals(new int[] {0, 1, 2, 0, 2, 3, 1, 4, 2, 2, 4, 5}, file.mesh().faces());
    assertArrayEquals(new float[] {11, 11, 21, 21}, file.faceArrays().get("label").values());
    assertArrayEquals(
        new float[] {0, 0.5f, 1, 1.5f, 2, 2.5f}, file.vertexArrays().get("depth").values());
    assertEquals(2, file.computeArea());
    assertArrayEquals(new double[][] {{0, 0, 0}, {2, 1, 0}}, file.computeBounds());
  }

  @ParameterizedTest
  @EnumSource
  void everyFormatRoundTrips(MeshFormat format) throws IOException {
    MeshFile file = readMesh("my scan." + format.name(), serializeMesh(format));
    assertArrayEquals(MESH.vertices(), file.mesh().vertices());
    assertArrayEquals(MESH.faces(), file.mesh().faces());
    if (format == MeshFormat.PLY || format == MeshFormat.VTP) {
      assertArrayEquals(new float[] {0, 11, 85}, file.faceArrays().get("label").values());
      assertArrayEquals(
          COLOURS,
          IntStream.range(0, 3).map(file.faceArrays().get(MeshFile.COLOUR)::getRgb).toArray());
    }
  }

  @Test
  void weldsStlInOrderOfFirstAppearance() throws IOException {
    String facet =
        "FACET NORMAL 0 0 1\r\nOUTER LOOP\r\nVERTEX %s\r\nVERTEX %s\r\nVERTEX %s\r\nENDLOOP\r\nENDFACET\r\n";
    Mesh mesh =
        readMesh(
                "a.stl",
                "SOLID vertex\r\n"
                    + facet.formatted("1,5 0 0", "0 0 0", "0 1 0")
                    + facet.formatted("-0.0 0 0", "15e-1 0 0", "0 0 1")
                    + "ENDSOLID")
            .mesh();
    assertArrayEquals(new int[] {0, 1, 2, 1, 0, 3}, mesh.faces());
    assertEquals(1.5f, mesh.vertices()[0]);
  }

  @Test
  void weldsTriangleSoupAcrossHashTableResize() throws IOException {
    Random random = new Random(1);
    float[] vertices = new float[9000];
    for (int i = 0; i < vertices.length; i++) {
      vertices[i] = random.nextFloat();
    }
    Mesh soup = new Mesh(vertices, IntStream.range(0, 3300).map(i -> i % 3000).toArray());
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    MeshFormat.STL.writeMesh(soup, out);
    byte[] bytes = out.toByteArray();
    ByteBuffer.wrap(bytes).put("solid, but binary".getBytes(StandardCharsets.US_ASCII));
    assertArrayEquals(soup.faces(), readMesh("a.stl", bytes).mesh().faces());
  }

  @Test
  void preservesObjVerticesAndTriangulatesConcavePolygons() throws IOException {
    MeshFile concaveQuad =
        readMesh(
            "a.obj",
            "v 0 0 0\nv 0 0 0\nv nan 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 2/1/1 4//1 \\\n -2 -1 # dart\n");
    assertEquals(6, concaveQuad.mesh().vertexCount());
    assertEquals(4, concaveQuad.computeArea());
    assertTrue(Float.isFinite(concaveQuad.mesh().vertices()[6]));
  }

  @Test
  void parsesNumbersAsJavaDoes() {
    Random random = new Random(2);
    for (int i = 0; i < 2000; i++) {
      double value = random.nextGaussian() * Math.pow(10, random.nextInt(-30, 30));
      BufferTokenizer cursor =
          new BufferTokenizer(
              ByteBuffer.wrap(Double.toString(value).getBytes(StandardCharsets.US_ASCII)));
      assertEquals((float) value, (float) cursor.readDouble());
    }
  }

  @Test
  void errorMessagesIncludeFileAndCause() {
    assertRejected(
        () -> readMesh("a.obj", "v 0 0 0\nv 1 0 0\nv 0 NaN 0\nf 1 2 3\n"), "a.obj", "NaN");
    assertRejected(() -> readMesh("a.obj", "v 0 0 0\nf 1 1 9\n"), "vertex 8");
    assertRejected(() -> readMesh("a.obj", "v 0 0 0\nf 1 x 1\n"), "line 2", "'x'");
    assertRejected(() -> readMesh("a.obj", "v 0 0 0\n"), "no faces");
    assertRejected(() -> readMesh("a.stl", ""), "empty");
    assertRejected(
        () -> readMesh("a.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n"),
        "truncated");
    assertRejected(() -> readMesh("a.stl", "<html>" + "not found ".repeat(20)), "not an STL");
    assertRejected(() -> readMesh("a.dcm", "x"), "unsupported mesh format");
    assertRejected(() -> readMesh("a.vtp", readFixture("lz4.vtp")), "LZ4", "zlib");
    assertRejected(() -> readMesh("a.vtp", "<!DOCTYPE a [<!ENTITY b 'c'>]><VTKFile/>"), "DOCTYPE");
    assertRejected(() -> MeshFiles.readMesh(directory.resolve("b.ply")), "b.ply", "no such file");
  }

  @Test
  void rejectsOversizedDeclaredCounts() {
    ByteBuffer stl = ByteBuffer.allocate(134).order(ByteOrder.LITTLE_ENDIAN);
    assertRejected(() -> readMesh("a.stl", stl.putInt(80, -1).array()), "limit");
    assertRejected(() -> readMesh("a.stl", stl.putInt(80, 9_000_000).array()), "truncated");
    String ply = "ply\nformat ascii 1.0\nelement vertex %d\nproperty float x\nend_header\n0\n";
    assertRejected(() -> readMesh("a.ply", ply.formatted(4_000_000_000L)), "limit");
    assertRejected(() -> readMesh("a.ply", ply.formatted(29_000_000)), "truncated");
    assertRejected(
        () ->
            readMesh(
                "a.vtk", "# vtk DataFile\n\nASCII\nDATASET POLYDATA\nPOINTS 999999999 float\n"),
        "limit");
    assertRejected(
        () ->
            readMesh(
                "a.vtp",
                "<VTKFile type='PolyData'><PolyData><Piece NumberOfPolys='99999999'/></PolyData></VTKFile>"),
        "limit");
    assertRejected(() -> readMesh("a.vtp", "<a>".repeat(5000)), "depth");
  }

  @ParameterizedTest
  @EnumSource(names = {"STL", "PLY", "VTP"})
  void rejectsTruncationAtAnyOffset(MeshFormat format) throws IOException {
    byte[] original = serializeMesh(format);
    for (int length = 0; length < original.length - 1; length += 3) {
      byte[] truncated = Arrays.copyOf(original, length);
      assertRejected(
          () -> readMesh("a." + format.getExtension(), truncated), "a." + format.getExtension());
    }
  }

  @ParameterizedTest
  @MethodSource("getVtkFixtureNames")
  void corruptVtkGivesMeshOrCuspidException(String name) throws IOException {
    fuzzReader(name, readFixture(name));
  }

  @ParameterizedTest
  @EnumSource
  void corruptFilesGiveMeshOrCuspidException(MeshFormat format) throws IOException {
    fuzzReader("a." + format.getExtension(), serializeMesh(format));
  }

  private void fuzzReader(String name, byte[] original) throws IOException {
    Random random = new Random(3);
    for (int trial = 0; trial < Integer.getInteger("cuspid.damage", 60); trial++) {
      byte[] bytes = original.clone();
      bytes[random.nextInt(bytes.length)] =
          (byte) (trial % 2 == 0 ? random.nextInt() : "0189- \n".charAt(random.nextInt(7)));
      try {
        assertTrue(Double.isFinite(readMesh(name, bytes).computeArea()));
      } catch (CuspidException e) {
        assertTrue(e.getMessage().contains(name), e.getMessage());
      }
    }
  }

  private static byte[] serializeMesh(MeshFormat format) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    format.writeMesh(MESH, LABELS, COLOURS, out);
    return out.toByteArray();
  }

  private static byte[] readFixture(String name) throws IOException {
    try (InputStream in = MeshFilesTest.class.getResourceAsStream("vtk/" + name)) {
      return in.readAllBytes();
    }
  }

  private MeshFile readMesh(String name, String text) throws IOException {
    return readMesh(name, text.getBytes(StandardCharsets.UTF_8));
  }

  private MeshFile readMesh(String name, byte[] bytes) throws IOException {
    return MeshFiles.readMesh(Files.write(directory.resolve(name), bytes));
  }
}
