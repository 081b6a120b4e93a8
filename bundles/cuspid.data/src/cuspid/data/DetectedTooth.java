package cuspid.data;

/**
 * A tooth that was detected in a volume.
 *
 * @param confidence from 0 to 1: the estimated probability that it is a tooth with this number
 * @param mask nonzero in the tooth, on an isotropic grid whose indices run to the patient's right,
 *     anteriorly and superiorly
 */
public record DetectedTooth(int fdi, double confidence, LabelMap mask) {
  /** Computes the centroid of {@link #mask} in world coordinates. */
  public Vec3 computeCentroid() {
    Vec3 sum = Vec3.ZERO;
    int voxelCount = 0;
    for (int index = 0; index < mask.labels().length; index++) {
      if (mask.labels()[index] != 0) {
        sum = sum.plus(mask.grid().toWorld(index));
        voxelCount++;
      }
    }
    return sum.times(1.0 / voxelCount);
  }
}
