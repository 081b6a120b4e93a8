package cuspid.cbct.followup;

import cuspid.cbct.Grids;
import cuspid.data.DetectedTooth;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;

/**
 * Rigid registration of one tooth's grey values at one resolution, by Gauss-Newton iteration with a
 * free gain and offset. Only the crown and the coronal root count, since the apex may be resorbed
 * and the bone remodelled.
 */
final class IntensityRegistration {
  /** The fraction of the tooth's length, from the incisal edge, that is registered. */
  static final double REGISTERED_FRACTION = 0.7;

  /** On the blurred coarse mask, this level includes the tooth's surface and little else. */
  private static final double MASK_LEVEL = 0.25;

  /** In units of dentine's contrast. Brackets and fillings give larger residuals. */
  private static final double RESIDUAL_SCALE = 0.25;

  /** Metal is clipped to the level of enamel, so that it does not dominate the gradients. */
  private static final float MAX_INTENSITY = 2;

  private static final int MAX_ITERATIONS = 25;
  private static final double CONVERGENCE_TOLERANCE_MM = 0.01;
  private static final int MIN_SAMPLE_COUNT = 50;
  private static final int PARAMETER_COUNT = 8;

  /**
   * A local optimum.
   *
   * @param pose from T0's world coordinates to T1's
   * @param similarity the normalised correlation of the two images' gradients, at most 1
   */
  record Result(Pose pose, double similarity) {}

  private final Volume fixed;
  private final Vec3 centre;
  private final int[] sampleIndices;

  /** {@code spacing} is the resolution in millimetres. */
  IntensityRegistration(TimePoint before, DetectedTooth tooth, ToothAxis axis, double spacing) {
    fixed = createCrop(before, tooth, spacing, 2);
    centre = axis.centroid();
    VoxelGrid grid = fixed.grid();
    Volume indicator =
        VolumeResampler.resampleTrilinear(CropOperations.toIndicator(tooth.mask()), grid, 0);
    float[] mask = CropOperations.blur(indicator, 0.5).values();
    int sliceSize = grid.sizeI() * grid.sizeJ();
    sampleIndices =
        IntStream.range(sliceSize, mask.length - sliceSize)
            .filter(index -> mask[index] > MASK_LEVEL)
            .filter(index -> axis.computeApicalFraction(grid.toWorld(index)) < REGISTERED_FRACTION)
            .toArray();
  }

  /** Creates a smoothed crop around {@code tooth}; {@code margin} is in millimetres. */
  static Volume createCrop(
      TimePoint timePoint, DetectedTooth tooth, double spacing, double margin) {
    VoxelGrid lattice = VoxelGrid.fromBounds(Vec3.ZERO, Vec3.ZERO, spacing);
    VoxelGrid grid =
        Grids.findCoveringBox(lattice, tooth.mask().grid())
            .expand((int) Math.ceil(margin / spacing))
            .toSubgrid(lattice);
    Volume crop = timePoint.resampleNormalized(grid);
    for (int index = 0; index < crop.values().length; index++) {
      crop.values()[index] = Math.min(crop.values()[index], MAX_INTENSITY);
    }
    return CropOperations.blur(crop, 0.7 * spacing);
  }

  /** {@code moving} is a {@link #createCrop} of T1 at the same spacing. */
  Result register(Volume moving, Pose initialPose) {
    Pose pose = initialPose;
    for (int iteration = 0; ; iteration++) {
      float[] warped =
          VolumeResampler.resampleTrilinear(
                  moving, CropOperations.transformGrid(fixed.grid(), pose), Float.NaN)
              .values();
      int[] indices =
          IntStream.of(sampleIndices)
              .filter(index -> isDefined(warped, index) && isDefined(fixed.values(), index))
              .toArray();
      if (indices.length < Math.max(MIN_SAMPLE_COUNT, sampleIndices.length / 2)) {
        return new Result(pose, 0);
      }
      double[] increment = solveIncrement(warped, indices);
      Vec3 rotation = new Vec3(increment[0], increment[1], increment[2]);
      Vec3 translation = new Vec3(increment[3], increment[4], increment[5]);
      if (iteration == MAX_ITERATIONS
          || translation.length() + 10 * rotation.length() < CONVERGENCE_TOLERANCE_MM) {
        return new Result(pose, computeSimilarity(warped, indices));
      }
      pose =
          CropOperations.createRigidTransform(centre, rotation, centre.plus(translation))
              .andThen(pose);
    }
  }

  /** Returns a rotation vector and a translation, followed by the gain and the offset. */
  private double[] solveIncrement(float[] warped, int[] indices) {
    double[][] normalMatrix = new double[PARAMETER_COUNT][PARAMETER_COUNT];
    double[] rightHandSide = new double[PARAMETER_COUNT];
    for (int index : indices) {
      // The mean of both gradients gives second-order convergence (ESM).
      Vec3 gradient =
          computeGradient(warped, index).plus(computeGradient(fixed.values(), index)).times(0.5);
      Vec3 moment = fixed.grid().toWorld(index).minus(centre).cross(gradient);
      double residual = fixed.values()[index] - warped[index];
      double weight = 1 / (1 + Math.pow(residual / RESIDUAL_SCALE, 2));
      double meanIntensity = (fixed.values()[index] + warped[index]) / 2;
      double[] jacobianRow = {
        moment.x(),
        moment.y(),
        moment.z(),
        gradient.x(),
        gradient.y(),
        gradient.z(),
        meanIntensity,
        1
      };
      for (int a = 0; a < PARAMETER_COUNT; a++) {
        rightHandSide[a] += weight * jacobianRow[a] * residual;
        for (int b = 0; b < PARAMETER_COUNT; b++) {
          normalMatrix[a][b] += weight * jacobianRow[a] * jacobianRow[b];
        }
      }
    }
    for (int a = 0; a < PARAMETER_COUNT; a++) {
      normalMatrix[a][a] += 1e-4 * indices.length;
    }
    return new LUDecomposition(MatrixUtils.createRealMatrix(normalMatrix))
        .getSolver()
        .solve(new ArrayRealVector(rightHandSide))
        .toArray();
  }

  /** Any two teeth correlate in intensity; only the same tooth does in its edges and its pulp. */
  private double computeSimilarity(float[] warped, int[] indices) {
    double product = 0;
    double fixedEnergy = 1e-9;
    double warpedEnergy = 1e-9;
    for (int index : indices) {
      Vec3 fixedGradient = computeGradient(fixed.values(), index);
      Vec3 warpedGradient = computeGradient(warped, index);
      product += fixedGradient.dot(warpedGradient);
      fixedEnergy += fixedGradient.dot(fixedGradient);
      warpedEnergy += warpedGradient.dot(warpedGradient);
    }
    return product / Math.sqrt(fixedEnergy * warpedEnergy);
  }

  private boolean isDefined(float[] values, int index) {
    return Double.isFinite(values[index] + computeGradient(values, index).length());
  }

  private Vec3 computeGradient(float[] values, int index) {
    VoxelGrid grid = fixed.grid();
    int sliceSize = grid.sizeI() * grid.sizeJ();
    return new Vec3(
            values[index + 1] - values[index - 1],
            values[index + grid.sizeI()] - values[index - grid.sizeI()],
            values[index + sliceSize] - values[index - sliceSize])
        .times(0.5 / grid.stepI().x());
  }
}
