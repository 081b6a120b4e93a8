package cuspid.yolo;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.geometry.MeshOperations;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class YoloInputTest {
  @Test
  void theVoxelProjectionCountsLayers() {
    float[] corners = {0, 0, 1, 4, 0, 1, 4, 4, 1, 0, 4, 1};
    var square = new Mesh(corners, new int[] {0, 1, 2, 0, 2, 3});
    Mesh lower = square.transformTo(new Pose(new Vec3(2, 0, 3), Vec3.Y, Vec3.Z, 1));
    float[] image = VoxelProjection.renderImage(MeshOperations.concatenate(square, lower), 32, 0.4);
    // Row 10 is at y = 2.2; columns 8, 13 and 18 are at x = -3, -1 and 1.
    assertEquals(0, image[10 * 32 + 8]);
    assertEquals(1 / 5.0, image[10 * 32 + 13], 0.01);
    assertEquals(2 / 6.0, image[10 * 32 + 18], 0.01);
  }

  @Test
  void mosaicBoxesStayAlignedWithTeeth() {
    float[] image = new float[3 * 32 * 32];
    for (int row = 8; row < 20; row++) {
      Arrays.fill(image, row * 32 + 4, row * 32 + 24, 1);
    }
    var sample =
        new DetectionSample(
            image, List.of(new DetectionSample.GroundTruthBox(new PixelBox(4, 8, 24, 20), 5)));
    var random = new SplittableRandom(1);
    for (int trial = 0; trial < 20; trial++) {
      DetectionSample mosaic = PaperAugmentation.createMosaic(sample, List.of(sample), 32, random);
      assertFalse(mosaic.teeth().isEmpty());
      for (DetectionSample.GroundTruthBox tooth : mosaic.teeth()) {
        PixelBox box = tooth.box();
        assertEquals(1, mosaic.image()[(int) (box.top() * 32 + box.left())]);
        assertEquals(1, mosaic.image()[(int) ((box.bottom() - 1) * 32 + box.right() - 1)]);
      }
    }
  }
}
