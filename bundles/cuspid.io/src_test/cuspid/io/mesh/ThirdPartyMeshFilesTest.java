package cuspid.io.mesh;

import static cuspid.io.IoTestSupport.assertRejected;
import static cuspid.io.IoTestSupport.getSharedFile;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads the test files of third-party projects. */
class ThirdPartyMeshFilesTest {
  private static final Pattern FACE_COUNT = Pattern.compile("(\\d+) f$");
  private static final Pattern NO_SURFACE = Pattern.compile("edges|point|tet|cube\\.vtk");

  @Test
  void everyMeshIsReadOrHasNoSurface() throws IOException {
    int meshCount = 0;
    for (String line : Files.readAllLines(getSharedFile("formats/expected.tsv"))) {
      String name = line.substring(0, line.indexOf('\t'));
      Path file = getSharedFile("formats/" + name);
      if (!MeshFiles.isMesh(file)) {
        continue;
      }
      meshCount++;
      if (NO_SURFACE.matcher(name).find()) {
        assertRejected(() -> MeshFiles.readMesh(file), "contains no surface");
        continue;
      }
      int faceCount = MeshFiles.readMesh(file).mesh().faceCount();
      Matcher faceCountMatcher = FACE_COUNT.matcher(line);
      if (faceCountMatcher.find()) {
        assertEquals(Integer.parseInt(faceCountMatcher.group(1)), faceCount, name);
      }
    }
    assertTrue(meshCount > 50);
  }

  /**
   * Reference areas come from trimesh or VTK; that of the concave polygon is the area of its
   * outline.
   */
  @ParameterizedTest
  @CsvSource({
    "vtk-js/202-t.vtp, 25126.783",
    "vtk-js/disk_out_ref_surface.vtp, 1173.1931",
    "assimp/concave_polygon.obj, 0.24549669",
    "assimp/spider.obj, 33275.852",
    "assimp/Wuson.stl, 9.0258039",
    "assimp/Spider_ascii.stl, 56.947581",
    "assimp/3DSMaxExport.STL, 1734.4157",
    "happly/platonic_shelf.ply, 43.060208",
    "happly/platonic_shelf_big_endian.ply, 43.060208",
    "vtkio/dodecagon.vtk, 0.75"
  })
  void areasMatchReference(String name, double expectedArea) {
    assertEquals(
        expectedArea,
        MeshFiles.readMesh(getSharedFile("formats/" + name)).computeArea(),
        1e-5 * expectedArea);
  }
}
