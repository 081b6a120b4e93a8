package cuspid.cbct;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Progress;
import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.inference.VolumeSegmenter;
import java.util.List;
import org.junit.jupiter.api.Test;

class FineSegmenterTest {
  /** Anisotropic and left-handed, with permuted axes that are rotated about y. */
  private static final VoxelGrid OBLIQUE_GRID =
      Grids.resize(
          new VoxelGrid(
              1,
              1,
              1,
              Vec3.ZERO,
              new Vec3(0.28, 0, 0.96).times(0.4),
              Vec3.Y.times(0.25),
              new Vec3(0.96, 0, -0.28).times(0.3)),
          90,
          70,
          80);

  private static void assertSegmentsPhantom(boolean windowed, double lowestDetectedZ) {
    LabelMap labels =
        FineSegmentationNode.segmentTeeth(
            new FineSegmenter(new ThresholdPredictor(), windowed),
            new FieldOfView(CapsulePhantom.createVolume(OBLIQUE_GRID)),
            CapsulePhantom.createDetections(lowestDetectedZ),
            Progress.NONE);
    assertEquals(OBLIQUE_GRID, labels.grid());
    byte[] expected = CapsulePhantom.createLabels(OBLIQUE_GRID).labels();
    int toothCount = 0;
    int errorCount = 0;
    for (int index = 0; index < expected.length; index++) {
      toothCount += expected[index] == 0 ? 0 : 1;
      errorCount += expected[index] == labels.labels()[index] ? 0 : 1;
    }
    assertTrue(errorCount < 0.04 * toothCount, errorCount + " of " + toothCount + " voxels differ");
  }

  @Test
  void returnsLabelsOnObliqueInputGrid() {
    assertSegmentsPhantom(false, -13);
  }

  @Test
  void blendsSlidingWindows() {
    assertSegmentsPhantom(true, -13);
  }

  @Test
  void expandsCropWhenDetectionMissesRoot() {
    assertSegmentsPhantom(false, -1);
  }

  @Test
  void limitsPromptToBallAroundCentroid() {
    Volume whole =
        FineSegmenter.createPrompt(CapsulePhantom.createDetections(-13).teeth().getFirst());
    VoxelGrid axis = VoxelGrid.fromBounds(Vec3.ZERO, new Vec3(0, 0, 10), 1);
    float[] limited =
        VolumeResampler.resampleTrilinear(FineSegmenter.limitPrompt(whole, 7), axis, 0).values();
    assertArrayEquals(
        new float[] {1, 0.5f, 0}, new float[] {limited[0], limited[7], limited[10]}, 0.03f);
    assertArrayEquals(
        whole.values(), FineSegmenter.limitPrompt(whole, Double.POSITIVE_INFINITY).values());
  }

  @Test
  void pairsOnlyCropsOfSimilarSize() {
    List<VoxelGrid> crops =
        List.of(
            Grids.resize(OBLIQUE_GRID, 48, 64, 96),
            Grids.resize(OBLIQUE_GRID, 80, 80, 96),
            Grids.resize(OBLIQUE_GRID, 48, 64, 112));
    assertEquals(List.of(List.of(1), List.of(2, 0)), CropBatches.groupBySize(crops));
  }

  @Test
  void passesHeadDownVolumeUprightToRegionSegmenter() {
    VoxelGrid grid = VoxelGrid.fromBounds(new Vec3(-20, -20, -30), new Vec3(20, 20, 30), 1);
    LabelMap mask = CapsulePhantom.createLabels(Grids.reorient(grid, true, false));
    var detections = new DetectedTeeth(List.of(new DetectedTooth(41, 1, mask)), true, false);
    VolumeSegmenter segmenter =
        new VolumeSegmenter() {
          @Override
          public LabelMap segmentVolume(Volume volume, VoxelBox region, Progress progress) {
            assertEquals(-1, volume.grid().stepK().z());
            assertEquals(new VoxelBox(10, 10, 11, 30, 30, 49), region);
            return CapsulePhantom.createLabels(volume.grid());
          }

          @Override
          public void close() {}
        };
    LabelMap labels =
        FineSegmentationNode.segmentRegion(
            segmenter, CapsulePhantom.createVolume(grid), detections, Progress.NONE);
    assertEquals(grid, labels.grid());
  }
}
