package cuspid.cbct.followup;

import cuspid.data.LabelMap;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.BlurFilters;
import java.util.function.UnaryOperator;

/** Filters and transforms for small isotropic volumes. */
final class CropOperations {
  private static final double MAX_PASS_SIGMA_VOXELS = 0.75;

  private CropOperations() {}

  /** Returns a copy with a Gaussian blur of {@code sigma} millimetres. NaN spreads. */
  static Volume blur(Volume volume, double sigma) {
    VoxelGrid grid = volume.grid();
    double sigmaVoxels = sigma / grid.stepI().length();
    int passCount = (int) Math.ceil(Math.pow(sigmaVoxels / MAX_PASS_SIGMA_VOXELS, 2));
    float[] values = volume.values().clone();
    for (int pass = 0; pass < passCount; pass++) {
      BlurFilters.applyThreeTapGaussian(
          values, grid.sizeI(), grid.sizeJ(), grid.sizeK(), sigmaVoxels / Math.sqrt(passCount));
    }
    return new Volume(grid, values);
  }

  /** Returns 1 for each labelled voxel and 0 elsewhere. */
  static Volume toIndicator(LabelMap mask) {
    float[] values = new float[mask.labels().length];
    for (int index = 0; index < values.length; index++) {
      values[index] = mask.labels()[index] == 0 ? 0 : 1;
    }
    return new Volume(mask.grid(), values);
  }

  /** Applies the rigid transform {@code pose} to the positions of {@code grid}'s voxels. */
  static VoxelGrid transformGrid(VoxelGrid grid, Pose pose) {
    return mapGrid(grid, pose::apply, pose::rotate);
  }

  static VoxelGrid mapGrid(
      VoxelGrid grid, UnaryOperator<Vec3> mapPoint, UnaryOperator<Vec3> mapStep) {
    return new VoxelGrid(
        grid.sizeI(),
        grid.sizeJ(),
        grid.sizeK(),
        mapPoint.apply(grid.origin()),
        mapStep.apply(grid.stepI()),
        mapStep.apply(grid.stepJ()),
        mapStep.apply(grid.stepK()));
  }

  /**
   * Creates the transform that rotates about {@code source} by the rotation vector {@code
   * rotation}, in radians, and then translates {@code source} to {@code target}.
   */
  static Pose createRigidTransform(Vec3 source, Vec3 rotation, Vec3 target) {
    Vec3 inverse = rotation.times(-1);
    return Pose.of(
        source.minus(rotateVector(target, inverse)),
        rotateVector(Vec3.Y, inverse),
        rotateVector(Vec3.Z, inverse),
        1);
  }

  /** Rodrigues' rotation formula. */
  private static Vec3 rotateVector(Vec3 vector, Vec3 rotation) {
    double angle = rotation.length();
    Vec3 axis = angle > 0 ? rotation.unit() : Vec3.Z;
    return vector
        .times(Math.cos(angle))
        .plus(axis.cross(vector).times(Math.sin(angle)))
        .plus(axis.times(axis.dot(vector) * (1 - Math.cos(angle))));
  }
}
