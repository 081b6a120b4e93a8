package cuspid.synthesis;

import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.Stream;

/**
 * Renders a whole label map without changing its anatomy. Equal seeds give equal volumes.
 *
 * @param scannerSeed determines the tissue densities, the restorations and the scanner
 * @param noiseSeed determines the textures and the noise, which differ between acquisitions
 * @param typical whether to keep to the central half of each parameter's range, and to omit
 *     distractors, lesions, brackets and clipping
 */
public record VolumeSynthesizer(long scannerSeed, long noiseSeed, boolean typical) {
  private static final double MIN_SPACING_MM = 0.15;
  private static final double MAX_SPACING_MM = 1.5;
  private static final int MAX_VOXEL_COUNT = 1 << 27;

  /** A volume in a scanner's grey values, with the grey value of air. */
  public record SyntheticVolume(Volume volume, float airValue) {}

  /** Returns whole-numbered grey values on the grid of {@code labels}. */
  public SyntheticVolume synthesizeVolume(LabelMap labels, ComputeConfig compute) {
    VoxelGrid grid = labels.grid();
    VoxelGrid renderGrid = selectRenderGrid(grid);
    if (renderGrid.equals(grid)) {
      return renderVolume(labels, compute);
    }
    SyntheticVolume rendered =
        renderVolume(VolumeResampler.resampleNearest(labels, renderGrid), compute);
    Volume resampled =
        VolumeResampler.resampleTrilinear(rendered.volume(), grid, rendered.airValue());
    float[] values = resampled.values();
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.round(values[i]);
    }
    return new SyntheticVolume(resampled, rendered.airValue());
  }

  /** Rendering needs cubic voxels in axial slices. */
  private static VoxelGrid selectRenderGrid(VoxelGrid grid) {
    double[] spacings =
        Stream.of(grid.stepI(), grid.stepJ(), grid.stepK())
            .mapToDouble(Vec3::length)
            .sorted()
            .toArray();
    if (!(spacings[2] <= MAX_SPACING_MM)) {
      throw new CuspidException(
          "the label map's voxel spacing is %s mm, over the limit of %s mm"
              .formatted((float) spacings[2], MAX_SPACING_MM));
    }
    boolean isSuitable =
        spacings[0] >= MIN_SPACING_MM
            && spacings[2] < 1.01 * spacings[0]
            && Math.abs(grid.stepK().unit().z()) > 1 - 1e-6;
    VoxelGrid selected =
        isSuitable ? grid : createAlignedGrid(grid, Math.max(spacings[0], MIN_SPACING_MM));
    long voxelCount = (long) selected.sizeI() * selected.sizeJ() * selected.sizeK();
    if (voxelCount > MAX_VOXEL_COUNT) {
      throw new CuspidException(
          "the label map has %s cubic voxels, over the limit of %s: crop it to the jaws"
              .formatted(voxelCount, MAX_VOXEL_COUNT));
    }
    return selected;
  }

  /** Returns an axis-aligned isotropic grid that covers {@code grid}. */
  public static VoxelGrid createAlignedGrid(VoxelGrid grid, double spacing) {
    List<Vec3> corners = VolumeResampler.getCornerPoints(grid);
    return VoxelGrid.fromBounds(reduce(corners, Math::min), reduce(corners, Math::max), spacing);
  }

  private static Vec3 reduce(List<Vec3> points, DoubleBinaryOperator operator) {
    return points.stream()
        .reduce((a, b) ->
            new Vec3(
                operator.applyAsDouble(a.x(), b.x()),
                operator.applyAsDouble(a.y(), b.y()),
                operator.applyAsDouble(a.z(), b.z())))
        .orElseThrow();
  }

  private SyntheticVolume renderVolume(LabelMap labels, ComputeConfig compute) {
    VoxelGrid grid = labels.grid();
    var patch = new PatchGrid(grid.sizeK(), grid.sizeJ(), grid.sizeI(), grid.stepK().length());
    Dentition dentition = Dentition.measure(labels, Set.of());
    VoxelGrid upright = dentition.reflection().apply(grid);
    LabelCodes codes = LabelCodes.of(labels);
    var parameters = new RandomParameters(new SplittableRandom(scannerSeed), typical);
    // Grey values are not Hounsfield units: each scanner has its own gain and zero.
    double gain = parameters.drawNumber(700, 2100);
    boolean isAirZero = parameters.random().nextBoolean();
    try (TensorScope _ = compute.openInferenceScope()) {
      Tensor sourceZ =
          patch
              .createAxis(0)
              .times(Math.signum(upright.stepK().z()))
              .plus(RandomParameters.toScalar(upright.toWorld(0, 0, (grid.sizeK() - 1) / 2.0).z()));
      var anatomy =
          new Anatomy(
              CoarseGrid.of(patch),
              dentition,
              Tensor.ofBytes(
                  LabelCodes.translate(codes.values(), codes.tissueByValue()), patch.getShape()),
              Tensor.ofBytes(
                  LabelCodes.translate(codes.values(), codes.toothByValue()), patch.getShape()),
              sourceZ);
      var renderer =
          new ImageRenderer(
              anatomy, parameters, new NoiseGenerator(patch, new SplittableRandom(noiseSeed)));
      double airLevel = renderer.getAirLevel();
      double offset = isAirZero ? -gain * airLevel : 0;
      Tensor greyValues =
          Tensor.runScript(
              "torch.round_(torch.add_(torch.mul_(a, b), c))",
              renderer.renderImage(null),
              RandomParameters.toScalar(gain),
              RandomParameters.toScalar(offset));
      return new SyntheticVolume(
          new Volume(grid, greyValues.floats()), Math.round(gain * airLevel + offset));
    }
  }
}
