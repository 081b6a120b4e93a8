package cuspid.synthesis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PatchSamplingTest {
  private static final LabelMap LABELS = ToyJaws.createLabelMap();
  private static final AnatomyMap MAP = new AnatomyMap(LABELS, Set.of());
  private static final PatchGrid GRID = new PatchGrid(64, 32, 32, 0.5);

  @Test
  void measuresTheBiteGapAndFindsReversedAxesFromOneJaw() {
    assertEquals(4, MAP.getDentition().computeBiteGap(), 1e-9);
    assertTrue(MAP.getDentition().reflection().isIdentity());
    byte[] lowerTeeth = LABELS.labels().clone();
    Arrays.fill(lowerTeeth, lowerTeeth.length / 2, lowerTeeth.length, (byte) 0);
    var reflection = new AxisReflection(new Vec3(-1, -1, -1));
    var reversed = new LabelMap(reflection.apply(LABELS.grid()), lowerTeeth);
    assertEquals(reflection, new AnatomyMap(reversed, Set.of()).getDentition().reflection());
  }

  @Test
  void targetLiesWhereThePatchSaysAndIsSometimesResorbed() {
    var spec = new PatchSpec(GRID, new Vec3(1, 1, 2), true);
    var onlyOneTarget = new AnatomyMap(LABELS, Set.of(12, 21, 22, 42, 41, 31, 32));
    int resorbedCount = 0;
    for (int seed = 0; seed < 12; seed++) {
      try (TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
        LabelledPatch patch =
            SyntheticPatchSampler.drawPatch(
                onlyOneTarget, spec, null, new SplittableRandom(seed).split());
        assertEquals(11, patch.target().fdi());
        assertEquals(1, patch.image().isFinite().all().scalar());
        Tensor intact = patch.intactToothIds().eq(11);
        Tensor offsets = GRID.createCoordinates().minus(PatchGrid.toTensor(patch.targetPosition()));
        Tensor error = offsets.times(intact).flatten(1).sum(1).divide(intact.sum());
        assertEquals(0, error.abs().max().scalar(), 2.5);
        Tensor remaining = patch.toothIds().eq(11);
        assertEquals(0, remaining.and(intact.not()).sum().scalar());
        resorbedCount += remaining.sum().scalar() < intact.sum().scalar() ? 1 : 0;
      }
    }
    assertTrue(resorbedCount > 0 && resorbedCount < 12);
  }

  @Test
  void realPatchKeepsImageAndLabelsAlignedAndBackgroundHasNoTeeth() {
    float[] intensities = new float[LABELS.labels().length];
    for (int index = 0; index < intensities.length; index++) {
      intensities[index] = LABELS.labels()[index] == 0 ? 0 : 1;
    }
    var volume = new RealVolume(MAP, LABELS.grid(), FloatBuffer.wrap(intensities), -0.8);
    try (TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
      var spec = new PatchSpec(GRID, new Vec3(3, 3, 3), true);
      for (int seed = 0; seed < 3; seed++) {
        LabelledPatch patch = volume.drawPatch(spec, false, new SplittableRandom(seed));
        Tensor isTooth = patch.toothIds().gt(0);
        Tensor isBright = patch.image().gt(0.5);
        assertTrue(
            isTooth.and(isBright).sum().scalar() > 0.75 * isTooth.or(isBright).sum().scalar());
        assertEquals(
            0, volume.drawBackground(spec, new SplittableRandom(seed)).gt(0.5).sum().scalar());
      }
    }
  }
}
