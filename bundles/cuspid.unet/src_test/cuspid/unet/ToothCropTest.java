package cuspid.unet;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.dental.arch.LabelledArch;
import cuspid.geometry.SurfaceSampler;
import io.jhdf.HdfFile;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToothCropTest {
  /** A slope z = x over 12 by 12 mm; the middle 6 by 6 mm are tooth 16. */
  private static LabelledArch createSlopeArch() {
    int gridSize = 25;
    float[] vertices = new float[3 * gridSize * gridSize];
    for (int i = 0; i < gridSize * gridSize; i++) {
      int row = i / gridSize;
      new Vec3(i % gridSize - 12, row - 12, i % gridSize - 12).times(0.5).writeTo(vertices, i);
    }
    int[] faces =
        IntStream.range(0, gridSize * (gridSize - 1))
            .filter(i -> i % gridSize < gridSize - 1)
            .flatMap(
                i -> IntStream.of(i, i + 1, i + gridSize, i + gridSize + 1, i + gridSize, i + 1))
            .toArray();
    var mesh = new Mesh(vertices, faces);
    float[] centres = mesh.faceCentres();
    byte[] labels = new byte[mesh.faceCount()];
    for (int face = 0; face < labels.length; face++) {
      boolean inside = Math.abs(centres[3 * face]) < 3 && Math.abs(centres[3 * face + 1]) < 3;
      labels[face] = (byte) (inside ? 16 : 0);
    }
    return new LabelledArch(mesh, labels, Jaw.UPPER);
  }

  @Test
  void eachFaceMapsToOccupiedVoxelWithItsNormal() {
    LabelledArch arch = createSlopeArch();
    try (var network = new CompactUnet()) {
      ToothCrop crop =
          network.extractCrop(
              SurfaceSampler.of(arch.mesh()), arch.computeBoundingBoxes().getFirst(), 1);
      assertEquals(2 * 16 * 16, crop.faces().length);
      for (int i = 0; i < crop.faces().length; i++) {
        Vec3 position = Vec3.at(crop.points(), i);
        int offset = 8 * (((int) position.z() * 32 + (int) position.y()) * 32 + (int) position.x());
        assertTrue(crop.voxels()[offset] > 0);
        assertEquals(-crop.voxels()[offset + 1], crop.voxels()[offset + 3], 1e-5);
        assertTrue(crop.voxels()[offset + 3] > 0);
      }
    }
  }

  @Test
  void exportedCropsContainSurfaceAndCrown(@TempDir Path directory) {
    CropExportNode.writeCrops(createSlopeArch(), directory.resolve("a.h5"));
    try (var file = new HdfFile(directory.resolve("a.h5"))) {
      byte[][][] surface = (byte[][][]) file.getDatasetByPath("16/surface").getData();
      byte[][][] crown = (byte[][][]) file.getDatasetByPath("16/crown").getData();
      assertEquals(List.of(1, 1), List.of((int) surface[64][64][64], (int) crown[64][64][64]));
      assertEquals(List.of(1, 0), List.of((int) surface[2][64][2], (int) crown[2][64][2]));
      assertEquals(0, surface[90][64][30]);
    }
  }
}
