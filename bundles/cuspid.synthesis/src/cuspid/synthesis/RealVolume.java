package cuspid.synthesis;

import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.nn.ElementType;
import cuspid.nn.Tensor;
import cuspid.nn.TensorData;
import cuspid.nn.TensorScope;
import java.nio.FloatBuffer;
import java.util.random.RandomGenerator;

/**
 * A labelled volume as a source of training patches and of backgrounds.
 *
 * @param grid in the frame of the anatomy's {@link Dentition}
 * @param intensities normalised; they may be memory-mapped
 * @param padding the intensity outside {@code grid}
 */
public record RealVolume(
    AnatomyMap anatomy, VoxelGrid grid, FloatBuffer intensities, double padding) {
  /** Draws a patch around a random tooth, or with {@code anywhere} around a random point. */
  public LabelledPatch drawPatch(PatchSpec spec, boolean anywhere, RandomGenerator random) {
    var noise = new NoiseGenerator(spec.grid(), random);
    ToothStatistics target = anatomy.getDentition().drawTarget(random);
    RandomWarp warp =
        RandomWarp.draw(spec, anywhere ? drawPoint(random) : target.centroid(), noise, random);
    Tensor image = interpolate(warp.points());
    if (spec.augment()) {
      image =
          new ScannerModel(CoarseGrid.of(spec.grid()), new RandomParameters(random, false), noise)
              .perturbImage(image, padding);
    }
    Tensor runs = anatomy.findRuns(warp.points());
    Tensor toothIds = anatomy.getToothIds(runs).to(ElementType.INT64);
    return new LabelledPatch(
        image,
        anatomy.getTissues(runs),
        toothIds,
        toothIds,
        warp.centrePosition(),
        anatomy.getDentition(),
        target,
        warp.mirrored(),
        false);
  }

  /** Draws a patch around a random point, and replaces its teeth by soft tissue. */
  public Tensor drawBackground(PatchSpec spec, RandomGenerator random) {
    return TensorScope.evaluateScoped(() -> {
      Tensor points =
          RandomWarp.draw(spec, drawPoint(random), new NoiseGenerator(spec.grid(), random), random)
              .points();
      Tensor isTooth = anatomy.getToothIds(anatomy.findRuns(points)).gt(0);
      return interpolate(points).maskedFill(spec.grid().blur(isTooth, 0.8).gt(0.01), 0);
    });
  }

  private Vec3 drawPoint(RandomGenerator random) {
    return grid.toWorld(
        grid.sizeI() * random.nextDouble(0.15, 0.85),
        grid.sizeJ() * random.nextDouble(0.15, 0.85),
        grid.sizeK() * random.nextDouble(0.15, 0.85));
  }

  /** Interpolates trilinearly. Only the bounding box of {@code points} is copied to the device. */
  private Tensor interpolate(Tensor points) {
    return TensorScope.evaluateScoped(() -> {
      Tensor indices = RandomWarp.toContinuousIndices(grid, points);
      float[] low = indices.flatten(1).min(1).floats();
      float[] high = indices.flatten(1).max(1).floats();
      int[] sizes = {grid.sizeK(), grid.sizeJ(), grid.sizeI()};
      int[] start = new int[3];
      int[] shape = new int[3];
      for (int axis = 0; axis < 3; axis++) {
        start[axis] = Math.clamp((int) low[axis], 0, sizes[axis] - 1);
        shape[axis] =
            Math.clamp((int) high[axis] + 1, start[axis], sizes[axis] - 1) - start[axis] + 1;
      }
      Tensor normalised =
          indices
              .permute(1, 2, 3, 0)
              .minus(Tensor.indices(start))
              .times(2)
              .plus(1)
              .divide(Tensor.indices(shape))
              .minus(1)
              .flip(3);
      Tensor crop = uploadCrop(start, shape).minus(padding).unsqueeze(0).unsqueeze(0);
      // Modes 0 and 0 are trilinear interpolation and zero padding.
      Tensor sampled = Tensor.call("grid_sampler", crop, normalised.unsqueeze(0), 0, 0, false);
      return sampled.squeeze(0).squeeze(0).plus(padding);
    });
  }

  private Tensor uploadCrop(int[] start, int[] shape) {
    float[] values = new float[TensorData.countElements(shape)];
    for (int row = 0; row < shape[0] * shape[1]; row++) {
      int offset = grid.toIndex(start[2], start[1] + row % shape[1], start[0] + row / shape[1]);
      intensities.get(offset, values, row * shape[2], shape[2]);
    }
    return Tensor.of(values, shape);
  }
}
