package cuspid.synthesis;

import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * A random affine and elastic mapping from a patch to a source's world frame.
 *
 * @param points the source position of each voxel, as {@link PatchGrid#createCoordinates}
 * @param centrePosition where in the patch the requested centre lies
 * @param mirrored whether left and right are swapped
 */
record RandomWarp(Tensor points, Vec3 centrePosition, boolean mirrored) {
  /** The standard deviations of the rotation about z, y and x, in radians. */
  private static final double[] ROTATION_SD = {0.14, 0.09, 0.22};

  private static final double ELASTIC_WAVELENGTH_MM = 14;

  /** Draws a warp that puts {@code centre} within the spec's jitter of the patch's centre. */
  static RandomWarp draw(
      PatchSpec spec, Vec3 centre, NoiseGenerator noise, RandomGenerator random) {
    boolean mirrored = spec.augment() && random.nextBoolean();
    Vec3 jitter = spec.jitter();
    Vec3 shift =
        new Vec3(
            jitter.x() * random.nextDouble(-1, 1),
            jitter.y() * random.nextDouble(-1, 1),
            jitter.z() * random.nextDouble(-1, 1));
    Tensor points =
        TensorScope.evaluateScoped(() -> {
          Tensor offsets = spec.grid().createCoordinates().plus(PatchGrid.toTensor(shift));
          if (spec.augment()) {
            Tensor displacement =
                Tensor.stack(
                    0,
                    Stream.generate(() -> noise.createSmoothNoise(ELASTIC_WAVELENGTH_MM))
                        .limit(3)
                        .toList());
            offsets =
                transform(drawMatrix(mirrored, random), offsets)
                    .plus(displacement.times(RandomParameters.toScalar(random.nextDouble(0.9))));
          }
          return offsets.plus(PatchGrid.toTensor(centre));
        });
    return new RandomWarp(points, shift.times(-1), mirrored);
  }

  private static Tensor drawMatrix(boolean mirrored, RandomGenerator random) {
    float[] skew = new float[9];
    float[] scales = new float[3];
    double meanScale = random.nextDouble(0.86, 1.14);
    for (int axis = 0; axis < 3; axis++) {
      float angle = (float) random.nextGaussian(0, ROTATION_SD[axis]);
      skew[(axis + 1) % 3 * 3 + (axis + 2) % 3] = angle;
      skew[(axis + 2) % 3 * 3 + (axis + 1) % 3] = -angle;
      scales[axis] = (float) (meanScale * random.nextGaussian(1, 0.055));
    }
    scales[2] *= mirrored ? -1 : 1;
    return Tensor.call("matrix_exp", Tensor.of(skew, 3, 3)).times(Tensor.of(scales, 3));
  }

  /** Converts world points to continuous indices of {@code grid}, in the order k, j, i. */
  static Tensor toContinuousIndices(VoxelGrid grid, Tensor points) {
    List<Tensor> columns =
        Stream.of(Vec3.Z, Vec3.Y, Vec3.X)
            .map(axis ->
                PatchGrid.toTensor(
                    VolumeResampler.toContinuousIndex(grid, grid.origin().plus(axis))))
            .toList();
    return transform(
        Tensor.stack(1, columns).reshape(3, 3), points.minus(PatchGrid.toTensor(grid.origin())));
  }

  private static Tensor transform(Tensor matrix, Tensor points) {
    return matrix.matmul(points.flatten(1)).reshape(points.shape());
  }
}
