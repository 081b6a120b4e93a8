package cuspid.cbct.training;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.cbct.DetectorNetwork;
import cuspid.cbct.RefinerArchitecture;
import cuspid.data.Vec3;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.synthesis.AnatomyMap;
import cuspid.synthesis.PatchGrid;
import cuspid.synthesis.PatchSpec;
import cuspid.synthesis.SyntheticPatchSampler;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrainingObjectiveTest {
  private static final AnatomyMap MAP = new AnatomyMap(ToyPatients.createLabels(0), Set.of());

  private static Tensor createExample(TrainingObjective objective, long seed) {
    RandomGenerator random = new SplittableRandom(seed).split();
    var spec = new PatchSpec(objective.getPatchGrid(), Vec3.ZERO, true);
    return objective.createExample(
        SyntheticPatchSampler.drawPatch(MAP, spec, null, random), true, random);
  }

  private static double computeMaskedMean(Tensor values, Tensor mask) {
    return values.maskedSelect(mask).mean().scalar();
  }

  @Test
  void numbersFollowMirroringAndOffsetsPointAtTheCentroid() {
    var objective = new DetectorObjective(new PatchGrid(24, 16, 24, 1));
    int uprightCount = 0;
    for (int seed = 0; seed < 10; seed++) {
      try (TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
        Tensor example = createExample(objective, seed);
        Tensor numbers = example.select(3, DetectorObjective.NUMBER);
        Tensor right = numbers.eq(DetectorNetwork.toNumberIndex(11));
        Tensor left = numbers.eq(DetectorNetwork.toNumberIndex(21));
        if (example.slice(3, DetectorObjective.ORIENTATION, 10).max().scalar() > 0) {
          assertTrue(numbers.max().scalar() < 0, "a flipped patch has no numbers");
        } else if (right.any().and(left.any()).scalar() > 0) {
          Tensor coordinates = objective.inputGrid().createCoordinates();
          Tensor x = coordinates.select(0, 2);
          assertEquals(8, computeMaskedMean(x, right) - computeMaskedMean(x, left), 3);
          for (int axis = 0; axis < 3; axis++) {
            Tensor position = coordinates.select(0, axis);
            Tensor votes =
                example
                    .select(3, DetectorObjective.OFFSET + axis)
                    .times(5)
                    .plus(position)
                    .maskedSelect(right);
            assertEquals(computeMaskedMean(position, right), votes.min().scalar(), 1e-3);
            assertEquals(computeMaskedMean(position, right), votes.max().scalar(), 1e-3);
          }
          uprightCount++;
        }
      }
    }
    assertTrue(uprightCount >= 5);
  }

  @Test
  void promptMarksTheTargetAndTheApexHasMoreWeight() {
    var objective = new RefinerObjective(RefinerArchitecture.UNET, new PatchGrid(64, 32, 32, 0.3));
    try (TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
      // A single prompt is noisy, and the field of view can cut the tooth.
      Tensor examples =
          Tensor.stack(
              0, IntStream.range(0, 6).mapToObj(seed -> createExample(objective, seed)).toList());
      Tensor mask = examples.select(4, RefinerObjective.MASK);
      assertEquals(
          1, computeMaskedMean(mask, examples.select(4, RefinerObjective.PROMPT).gt(0.6)), 0.15);
      Tensor z = objective.grid().createAxis(0).expand(mask.shape());
      Tensor isWeighted = examples.select(4, RefinerObjective.WEIGHT).gt(1);
      // The cones' apices are 7.5 mm above their centroids.
      assertEquals(6, computeMaskedMean(z, isWeighted) - computeMaskedMean(z, mask.gt(0.5)), 2);
    }
  }
}
