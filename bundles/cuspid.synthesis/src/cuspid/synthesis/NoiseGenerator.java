package cuspid.synthesis;

import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Creates random fields on the current device. libtorch's generator is shared by all threads and
 * differs between devices, so each row of a field is read from a table at a random offset instead.
 */
public final class NoiseGenerator {
  private static final int TABLE_SIZE = 1 << 18;
  private static final float[] GAUSSIAN_TABLE = createTable();

  private final RandomGenerator random;
  private final CoarseGrid grid;
  private final Tensor table = Tensor.of(GAUSSIAN_TABLE, TABLE_SIZE);

  /** The generator is valid until the current {@link TensorScope} closes. */
  public NoiseGenerator(PatchGrid patch, RandomGenerator random) {
    this.random = random;
    grid = CoarseGrid.of(patch);
  }

  private static float[] createTable() {
    RandomGenerator random = new SplittableRandom(0);
    float[] values = new float[TABLE_SIZE];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return values;
  }

  /** Returns standard normal noise of a three-dimensional shape. */
  Tensor createWhiteNoise(int... shape) {
    Tensor offsets =
        Tensor.indices(random.ints(shape[0] * shape[1], 0, TABLE_SIZE - shape[2]).toArray());
    return Tensor.call("unfold", table, 0, shape[2], 1).rows(offsets).reshape(shape);
  }

  /** Returns noise on the coarse grid, with a standard deviation of about 1. */
  Tensor createCoarseNoise(double wavelength) {
    int[] shape = grid.cells().getShape();
    int[] knotCounts =
        Arrays.stream(shape)
            .map(size -> (int) Math.ceil(size * grid.cells().spacing() / wavelength) + 1)
            .toArray();
    return TensorScope.evaluateScoped(() -> {
      Tensor knots = createWhiteNoise(knotCounts).unsqueeze(0).unsqueeze(0);
      Tensor smoothed = resize(knots, Arrays.stream(knotCounts).map(count -> 2 * count).toArray());
      return resize(smoothed, shape).squeeze(0).squeeze(0).times(2);
    });
  }

  /** Returns noise on the patch, with a standard deviation of about 1. */
  public Tensor createSmoothNoise(double wavelength) {
    return grid.upsample(createCoarseNoise(wavelength));
  }

  private static Tensor resize(Tensor batch, int[] shape) {
    return Tensor.call("upsample_trilinear3d", batch, shape, false, null, null, null);
  }
}
