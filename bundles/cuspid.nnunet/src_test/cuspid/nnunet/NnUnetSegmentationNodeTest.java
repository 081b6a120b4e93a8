package cuspid.nnunet;

import static cuspid.nnunet.NnUnetSegmentationNode.LABELS;
import static cuspid.nnunet.NnUnetSegmentationNode.TEETH;
import static cuspid.nnunet.NnUnetSegmentationNode.VOLUME;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.LabelLayer;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import cuspid.testkit.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NnUnetSegmentationNodeTest {
  @TempDir Path directory;

  private Model importCase(ParityCase parityCase, Map<String, String> options) throws IOException {
    return ParityCase.importModel(parityCase.writeModel(directory), options);
  }

  private static Trial<NnUnetSegmentationNode.Settings> createTrial(Model model, Volume volume) {
    var settings =
        new NnUnetSegmentationNode.Settings(model, true, 0.5, 0.6, new DeviceSettings("cpu"));
    return Trial.of(new NnUnetSegmentationNode(), settings).with(VOLUME, volume);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "residual", "legacy", "slices"})
  void labelsEqualThoseOfNnUnet(String name) throws IOException {
    var parityCase = ParityCase.load(name);
    Model model = importCase(parityCase, Map.of());
    assertLabelsMatch(parityCase, createTrial(model, parityCase.createImage()).run().get(LABELS));
  }

  private static void assertLabelsMatch(ParityCase parityCase, LabelMap labels) {
    byte[] actual = labels.structures().values();
    float[] expected = parityCase.readExpectedLabels().values();
    long mismatchCount =
        IntStream.range(0, actual.length).filter(i -> actual[i] != expected[i]).count();
    assertTrue(mismatchCount <= actual.length / 1000, mismatchCount + " of " + actual.length);
  }

  @Test
  void labelsDoNotDependOnThreadCount() throws IOException {
    var parityCase = ParityCase.load("residual");
    Model model = importCase(parityCase, Map.of());
    Volume image = parityCase.createImage();
    try (var segmenter = new NnUnetLoader().loadSegmenter(model, new ComputeConfig("cpu", 3))) {
      assertLabelsMatch(
          parityCase,
          segmenter.segmentVolume(image, new VoxelBox(0, 0, 0, 99, 99, 99), Progress.NONE));
    }
  }

  @Test
  void labelNamesGiveToothNumbers() throws IOException {
    var parityCase = ParityCase.load("legacy");
    LabelMap labels =
        createTrial(importCase(parityCase, Map.of()), parityCase.createImage()).run().get(LABELS);
    LabelLayer structures = labels.structures();
    byte[] fdiByLabel = {0, 0, 11, 11, 33};
    for (int i = 0; i < labels.labels().length; i++) {
      assertEquals(fdiByLabel[structures.values()[i]], labels.labels()[i]);
    }
    assertEquals("Mandible", structures.schema().labels().getFirst().name());
  }

  @Test
  void orientationMakesLabelsIndependentOfStorageOrder() throws IOException {
    var parityCase = ParityCase.load("legacy");
    Model model = importCase(parityCase, Map.of("orientation", "RAS"));
    Volume image = parityCase.createImage();
    VoxelGrid grid = image.grid();
    var permutedGrid =
        new VoxelGrid(
            grid.sizeK(),
            grid.sizeI(),
            grid.sizeJ(),
            grid.toWorld(grid.sizeI() - 1, 0, 0),
            grid.stepK(),
            grid.stepI().times(-1),
            grid.stepJ());
    var permuted = new Volume(permutedGrid, new float[grid.getVoxelCount()]);
    for (int i = 0; i < grid.getVoxelCount(); i++) {
      var index = VolumeResampler.toContinuousIndex(grid, permutedGrid.toWorld(i));
      permuted.values()[i] = image.values()[VolumeResampler.toLinearIndex(grid, index)];
    }
    assertArrayEquals(
        createTrial(model, image).run().get(LABELS).labels(),
        VolumeResampler.resampleNearest(createTrial(model, permuted).run().get(LABELS), grid)
            .labels());
  }

  @Test
  void cropEqualsSegmentingTheCroppedVolume() throws IOException {
    var parityCase = ParityCase.load("slices");
    parityCase
        .json()
        .getAsJsonObject("plans")
        .getAsJsonObject("configurations")
        .getAsJsonObject("3d_fullres")
        .addProperty("normalization_schemes", "CTNormalization");
    Model model = importCase(parityCase, Map.of());
    Volume image = parityCase.createImage();
    VoxelGrid grid = image.grid();
    var teeth = new LabelMap(grid, new byte[grid.getVoxelCount()]);
    teeth.labels()[grid.toIndex(4, 15, 4)] = 11;
    teeth.labels()[grid.toIndex(35, 16, 4)] = 21;
    // The margin is 2 voxels in-plane and 1 slice, and a patch spans 21 rows.
    VoxelGrid cropGrid = new VoxelBox(2, 5, 3, 37, 25, 5).toSubgrid(grid);
    var crop = new Volume(cropGrid, new float[cropGrid.getVoxelCount()]);
    for (int i = 0; i < crop.values().length; i++) {
      var index = VolumeResampler.toContinuousIndex(grid, cropGrid.toWorld(i));
      crop.values()[i] = image.values()[VolumeResampler.toLinearIndex(grid, index)];
    }
    assertArrayEquals(
        VolumeResampler.resampleNearest(createTrial(model, crop).run().get(LABELS), grid).labels(),
        createTrial(model, image).with(TEETH, teeth).run().get(LABELS).labels());

    Arrays.fill(teeth.labels(), (byte) 0);
    var error =
        assertThrows(
            CuspidException.class, () -> createTrial(model, image).with(TEETH, teeth).run());
    assertEquals("no tooth was found to crop the volume to", error.getMessage());
  }
}
