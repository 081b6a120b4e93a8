package cuspid.synthesis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class FieldOperationsTest {
  @Test
  void coarseFieldsAreInterpolatedAsPyTorchDoes() {
    for (double spacing : new double[] {0.25, 0.3, 0.5, 1}) {
      try (TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
        var patch = new PatchGrid(13, 10, 17, spacing);
        CoarseGrid grid = CoarseGrid.of(patch);
        Tensor field =
            new NoiseGenerator(patch, new SplittableRandom(0))
                .createWhiteNoise(grid.cells().getShape());
        int[] size = Arrays.stream(field.shape()).map(count -> count * grid.factor()).toArray();
        Tensor expected =
            Tensor.call(
                    "upsample_trilinear3d",
                    field.unsqueeze(0).unsqueeze(0),
                    size,
                    false,
                    null,
                    null,
                    null)
                .reshape(size)
                .slice(0, 0, 13)
                .slice(1, 0, 10)
                .slice(2, 0, 17);
        assertArrayEquals(expected.floats(), grid.upsample(field).floats(), 1e-5f);
        Tensor mask = expected.gt(0);
        assertArrayEquals(
            expected.maskedSelect(mask).floats(),
            new VoxelSubset(grid, mask).interpolate(field).floats(),
            1e-4f);
        Tensor occupancy = new VoxelSubset(grid, expected.isFinite()).computeOccupancy();
        assertEquals(0, occupancy.minus(1).abs().max().scalar());
        assertArrayEquals(
            new VoxelSubset(grid, mask).computeOccupancy().floats(), grid.poolMask(mask).floats());
        var slab = new CoarseGrid(patch, grid.factor(), grid.cells(), 2 * grid.factor(), 13);
        assertArrayEquals(slab.crop(expected).floats(), slab.upsample(field).floats(), 1e-5f);
        assertArrayEquals(
            slab.crop(expected).maskedSelect(slab.crop(mask)).floats(),
            new VoxelSubset(slab, mask).interpolate(field).floats(),
            1e-4f);
      }
    }
  }

  @Test
  void blurOfAnImpulseIsAGaussianAcrossSlabs() {
    try (TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
      // Slabs of this grid are 8 slices deep, so the impulse is next to a boundary.
      var grid = new PatchGrid(15, 257, 257, 0.5);
      Tensor squaredRadius = grid.createCoordinates().squared().sum(0);
      Tensor expected = squaredRadius.divide(-2 * 0.6 * 0.6).exp();
      assertArrayEquals(
          expected.divide(expected.sum()).floats(),
          grid.blur(squaredRadius.eq(0), 0.6).floats(),
          5e-4f);
    }
  }
}
