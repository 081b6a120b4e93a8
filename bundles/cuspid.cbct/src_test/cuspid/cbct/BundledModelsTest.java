package cuspid.cbct;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.io.ModelFiles;
import cuspid.io.volume.VolumeFile;
import cuspid.io.volume.VoxelNumbering;
import cuspid.nn.ComputeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Runs the bundled weights. */
class BundledModelsTest {
  private static final ComputeConfig COMPUTE = ComputeConfig.SINGLE_THREAD_CPU;

  private static Model readModel(String name) throws IOException {
    return ModelFiles.readModel(name, ModelFiles.fromDirectory(Path.of("models", name)));
  }

  private static DetectedTeeth detectTeeth(FieldOfView scan) throws IOException {
    try (ToothDetector detector = ToothDetector.load(readModel("cbct-detector"), COMPUTE)) {
      return detector.detect(scan, Progress.NONE);
    }
  }

  @Test
  void findsNoTeethInNoise() throws IOException {
    VoxelGrid grid = VoxelGrid.fromBounds(Vec3.ZERO, new Vec3(45, 45, 45), 0.5);
    float[] values = new float[grid.getVoxelCount()];
    Random random = new Random(0);
    for (int index = 0; index < values.length; index++) {
      values[index] = (float) (300 * random.nextGaussian());
    }
    assertEquals(DetectedTeeth.NONE, detectTeeth(new FieldOfView(new Volume(grid, values))));
  }

  @Test
  void findsNoTeethInConstantVolumeAndRejectsLabelMap() throws IOException {
    VoxelGrid grid = VoxelGrid.fromBounds(Vec3.ZERO, new Vec3(20, 20, 20), 0.5);
    Volume volume = new Volume(grid, new float[grid.getVoxelCount()]);
    assertEquals(DetectedTeeth.NONE, detectTeeth(new FieldOfView(volume)));

    Arrays.fill(volume.values(), 5000, 9000, 11);
    Arrays.fill(volume.values(), 9000, 12_000, 21);
    var error = assertThrows(CuspidException.class, () -> detectTeeth(new FieldOfView(volume)));
    assertEquals("the volume is a label map with 2 labels, not a CBCT", error.getMessage());
  }

  /** The reference's incisors are model-labelled, and agree with people's at a Dice of 0.98. */
  @Test
  void segmentsLowerIncisorOfHeadDownVolume() throws IOException {
    Path directory = Path.of(System.getProperty("cuspid.shared", "shared"), "data", "cbct");
    assumeTrue(Files.isDirectory(directory), directory + " is absent");
    LabelMap reference =
        VolumeFile.open(directory.resolve("toothfairy-p141.model-labelled.nii.gz"))
            .readLabelMap(VoxelNumbering.AUTO);
    Volume whole = VolumeFile.open(directory.resolve("toothfairy-p141.nii.gz")).readVolume();
    VoxelGrid upright =
        VoxelBox.ofLabels(reference)
            .get(41)
            .expand(80)
            .clipTo(whole.grid())
            .toSubgrid(whole.grid());
    VoxelGrid reversed = Grids.flip(upright, false, false, true);
    var scan =
        new FieldOfView(
            new Volume(upright, VolumeResampler.resampleTrilinear(whole, reversed, 0).values()));

    DetectedTeeth detections = detectTeeth(scan);
    assertTrue(detections.headDown());
    assertFalse(detections.backToFront());

    List<DetectedTooth> incisor = List.of(detections.findTooth(41).orElseThrow());
    byte[] expected = VolumeResampler.resampleNearest(reference, reversed).labels();
    try (FineSegmenter segmenter = FineSegmenter.load(readModel("cbct-unet"), COMPUTE)) {
      byte[] actual =
          FineSegmentationNode.segmentTeeth(
                  segmenter, scan, new DetectedTeeth(incisor, true, false), Progress.NONE)
              .labels();
      int intersection = 0;
      int total = 0;
      for (int index = 0; index < actual.length; index++) {
        intersection += actual[index] == 41 && expected[index] == 41 ? 1 : 0;
        total += (actual[index] == 41 ? 1 : 0) + (expected[index] == 41 ? 1 : 0);
      }
      assertEquals(1, 2.0 * intersection / total, 0.2, "Dice");
    }
  }
}
