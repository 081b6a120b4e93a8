package cuspid.external;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.io.labels.LabelScheme;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckedLabelReaderTest {
  /** Vertex 0 is unreferenced, and vertex 4 coincides with vertex 3. */
  private static final Scan SCAN =
      Scan.of(
          new Mesh(
              new float[] {9, 9, 9, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 1, 2, 0, 0, 2, 0},
              new int[] {1, 2, 3, 4, 5, 6}));

  @TempDir Path directory;

  @Test
  void aToolMayDropUnreferencedVerticesAndMergeCoincidentOnes() throws IOException {
    byte[] expected = {11, 21};
    assertArrayEquals(expected, readFaces("0, 11, 11, 0, 0, 21, 21"));
    assertArrayEquals(expected, readFaces("11, 11, 0, 0, 21, 21"));
    assertArrayEquals(expected, readFaces("11, 11, 0, 21, 21"));
    assertThrows(CuspidException.class, () -> readFaces("11, 11, 21, 21"));
  }

  private byte[] readFaces(String vertexLabels) throws IOException {
    Path file =
        Files.writeString(directory.resolve("labels.json"), "{\"labels\": [" + vertexLabels + "]}");
    return CheckedLabelReader.read(file, SCAN, LabelScheme.FDI).faces();
  }
}
