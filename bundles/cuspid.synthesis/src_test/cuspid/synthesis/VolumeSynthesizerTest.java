package cuspid.synthesis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.LabelSchema;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.nn.ComputeConfig;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VolumeSynthesizerTest {
  private static final LabelMap LABELS = ToyJaws.createLabelMap();

  private static Volume synthesize(
      LabelMap labels, long scannerSeed, long noiseSeed, boolean typical) {
    return new VolumeSynthesizer(scannerSeed, noiseSeed, typical)
        .synthesizeVolume(labels, ComputeConfig.SINGLE_THREAD_CPU)
        .volume();
  }

  private static double computeMean(Volume volume, Predicate<Vec3> region) {
    return IntStream.range(0, volume.values().length)
        .filter(index -> region.test(volume.grid().toWorld(index)))
        .mapToDouble(index -> volume.values()[index])
        .average()
        .orElseThrow();
  }

  /** The mean between two distances from the axis of 42, over 1 mm around {@code z}. */
  private static double computeRingMean(
      Volume volume, double z, double minRadius, double maxRadius) {
    return computeMean(
        volume,
        point -> {
          double radius = Math.hypot(point.x() - 12, point.y());
          return Math.abs(point.z() - z) <= 0.5 && radius >= minRadius && radius <= maxRadius;
        });
  }

  private static void assertTissueOrder(Volume volume) {
    double softTissue = computeMean(volume, point -> point.y() > 10);
    double dentine = computeRingMean(volume, -11, 1.4, 2);
    assertTrue(dentine - softTissue > 600, "dentine");
    assertTrue(computeRingMean(volume, -11, 0, 0.3) < dentine - 150, "pulp");
    assertTrue(computeRingMean(volume, -3.5, 2.5, 3) > dentine, "enamel");
    assertTrue(computeRingMean(volume, -18, 2.6, 3.2) > softTissue + 150, "alveolar bone");
  }

  @Test
  void equalSeedsGiveEqualVolumes() {
    float[] expected = synthesize(LABELS, 1, 2, false).values();
    assertArrayEquals(expected, synthesize(LABELS, 1, 2, false).values());
    assertFalse(Arrays.equals(expected, synthesize(LABELS, 1, 3, false).values()));
    assertFalse(Arrays.equals(expected, synthesize(LABELS, 3, 2, false).values()));
  }

  @Test
  void tissuesHaveTheirRadiographicOrder() {
    Volume volume = synthesize(LABELS, 1, 1, true);
    assertTissueOrder(volume);
    assertTrue(
        computeMean(volume, point -> point.y() < -10)
            < computeMean(volume, point -> point.y() > 10) - 400);
  }

  @Test
  void mapOfTeethOnlyGetsPulpsAndBone() {
    assertTissueOrder(synthesize(new LabelMap(LABELS.grid(), LABELS.labels()), 1, 1, true));
  }

  @Test
  void anisotropicCoronalMapKeepsItsGrid() {
    var coronal =
        new VoxelGrid(
            73,
            113,
            41,
            new Vec3(18, -12, -28),
            Vec3.X.times(-0.5),
            Vec3.Z.times(0.5),
            Vec3.Y.times(0.6));
    Volume volume = synthesize(VolumeResampler.resampleNearest(LABELS, coronal), 1, 1, true);
    assertEquals(coronal, volume.grid());
    assertTissueOrder(volume);
  }

  @Test
  void headDownMapGivesTheSameGreyValues() {
    VoxelGrid headDown = new AxisReflection(new Vec3(-1, 1, -1)).apply(LABELS.grid());
    assertArrayEquals(
        synthesize(LABELS, 4, 4, true).values(),
        synthesize(LabelMap.of(headDown, LABELS.structures()), 4, 4, true).values());
  }

  @Test
  void rejectsMapWithoutTeethAndImplausibleSpacing() {
    var empty = new LabelMap(LABELS.grid(), new byte[LABELS.labels().length]);
    assertTrue(
        assertThrows(CuspidException.class, () -> synthesize(empty, 0, 0, true))
            .getMessage()
            .contains("no tooth"));
    var coarse = new LabelMap(VoxelGrid.fromBounds(Vec3.ZERO, new Vec3(5, 5, 5), 5), new byte[8]);
    assertTrue(
        assertThrows(CuspidException.class, () -> synthesize(coarse, 0, 0, true))
            .getMessage()
            .contains("5.0 mm"));
  }

  @Test
  void classifiesPublishedLabelNames() {
    Map.of(
            "Left Maxillary Sinus", Tissue.SINUS,
            "Upper Jawbone", Tissue.MAXILLA,
            "Mandibular canal", Tissue.CANAL,
            "lower_jawbone", Tissue.MANDIBLE,
            "Upper Skull", Tissue.BONE,
            "unnumbered tooth", Tissue.TOOTH,
            "unnumbered pulp", Tissue.PULP,
            "Bridge", Tissue.BRIDGE,
            "tongue", Tissue.SOFT)
        .forEach((name, expected) ->
            assertEquals(
                expected, Tissue.classifyLabel(new LabelSchema.Label(1, name, null)), name));
  }
}
