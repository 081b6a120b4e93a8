package cuspid.geometry;

import cuspid.data.LabelLayer;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import java.util.List;
import java.util.stream.IntStream;

/** Resamples volumes and label maps onto another grid. */
public final class VolumeResampler {
  private static final int MAX_SAMPLES_PER_AXIS = 3;

  private VolumeResampler() {}

  /** Converts a point in world coordinates to a continuous voxel index of {@code grid}. */
  public static Vec3 toContinuousIndex(VoxelGrid grid, Vec3 point) {
    return toIndexVector(grid, point.minus(grid.origin()));
  }

  private static Vec3 toIndexVector(VoxelGrid grid, Vec3 vector) {
    return new Vec3(
            grid.stepJ().cross(grid.stepK()).dot(vector),
            grid.stepK().cross(grid.stepI()).dot(vector),
            grid.stepI().cross(grid.stepJ()).dot(vector))
        .times(1 / grid.getSignedVoxelVolume());
  }

  /**
   * Returns the linear index of the voxel nearest to {@code continuousIndex}, or -1 outside the
   * grid.
   */
  public static int toLinearIndex(VoxelGrid grid, Vec3 continuousIndex) {
    long i = Math.round(continuousIndex.x());
    long j = Math.round(continuousIndex.y());
    long k = Math.round(continuousIndex.z());
    boolean inside =
        i >= 0 && j >= 0 && k >= 0 && i < grid.sizeI() && j < grid.sizeJ() && k < grid.sizeK();
    return inside ? grid.toIndex((int) i, (int) j, (int) k) : -1;
  }

  /** Returns the geometric mean of the voxel spacings. */
  public static double computeMeanSpacing(VoxelGrid grid) {
    return Math.cbrt(Math.abs(grid.getSignedVoxelVolume()));
  }

  /** Returns the centres of the eight corner voxels. */
  public static List<Vec3> getCornerPoints(VoxelGrid grid) {
    return IntStream.range(0, 8)
        .mapToObj(c ->
            grid.toWorld(
                (c & 1) * (grid.sizeI() - 1),
                (c >> 1 & 1) * (grid.sizeJ() - 1),
                (c >> 2) * (grid.sizeK() - 1)))
        .toList();
  }

  /** Nearest-neighbour resampling; voxels outside {@code labelMap} are 0. */
  public static LabelMap resampleNearest(LabelMap labelMap, VoxelGrid targetGrid) {
    VoxelGrid indexGrid = toIndexSpace(labelMap.grid(), targetGrid);
    LabelLayer structures = labelMap.structures();
    byte[] source = structures == null ? labelMap.labels() : structures.values();
    byte[] labels = new byte[targetGrid.getVoxelCount()];
    for (int k = 0, targetIndex = 0; k < targetGrid.sizeK(); k++) {
      for (int j = 0; j < targetGrid.sizeJ(); j++) {
        for (int i = 0; i < targetGrid.sizeI(); i++, targetIndex++) {
          int sourceIndex = toLinearIndex(labelMap.grid(), indexGrid.toWorld(i, j, k));
          labels[targetIndex] = sourceIndex < 0 ? 0 : source[sourceIndex];
        }
      }
    }
    LabelMap resampled =
        structures == null
            ? new LabelMap(targetGrid, labels)
            : LabelMap.of(targetGrid, new LabelLayer(structures.schema(), labels));
    return resampled.withProvenance(labelMap.provenance());
  }

  /** Trilinear resampling. Much larger target voxels are supersampled, which averages out noise. */
  public static Volume resampleTrilinear(Volume volume, VoxelGrid targetGrid, float fillValue) {
    VoxelGrid indexGrid = toIndexSpace(volume.grid(), targetGrid);
    int samplesPerAxis =
        Math.clamp(
            (int) (computeMeanSpacing(targetGrid) / computeMeanSpacing(volume.grid())),
            1,
            MAX_SAMPLES_PER_AXIS);
    double[] sampleOffsets =
        IntStream.range(0, samplesPerAxis)
            .mapToDouble(sample -> (sample + 0.5) / samplesPerAxis - 0.5)
            .toArray();
    float[] values = new float[targetGrid.getVoxelCount()];
    for (int k = 0; k < targetGrid.sizeK(); k++) {
      for (int j = 0; j < targetGrid.sizeJ(); j++) {
        int row = targetGrid.toIndex(0, j, k);
        for (int sample = 0; sample < samplesPerAxis * samplesPerAxis * samplesPerAxis; sample++) {
          Vec3 start =
              indexGrid.toWorld(
                  sampleOffsets[sample % samplesPerAxis],
                  j + sampleOffsets[sample / samplesPerAxis % samplesPerAxis],
                  k + sampleOffsets[sample / samplesPerAxis / samplesPerAxis]);
          Vec3 step = indexGrid.stepI();
          for (int i = 0; i < targetGrid.sizeI(); i++) {
            values[row + i] +=
                interpolateTrilinear(
                        volume,
                        start.x() + i * step.x(),
                        start.y() + i * step.y(),
                        start.z() + i * step.z(),
                        fillValue)
                    / (samplesPerAxis * samplesPerAxis * samplesPerAxis);
          }
        }
      }
    }
    return new Volume(targetGrid, values);
  }

  /** Expresses {@code grid} in the index coordinates of {@code referenceGrid}. */
  public static VoxelGrid toIndexSpace(VoxelGrid referenceGrid, VoxelGrid grid) {
    return new VoxelGrid(
        grid.sizeI(),
        grid.sizeJ(),
        grid.sizeK(),
        toContinuousIndex(referenceGrid, grid.origin()),
        toIndexVector(referenceGrid, grid.stepI()),
        toIndexVector(referenceGrid, grid.stepJ()),
        toIndexVector(referenceGrid, grid.stepK()));
  }

  private static float interpolateTrilinear(
      Volume volume, double x, double y, double z, float fillValue) {
    VoxelGrid grid = volume.grid();
    if (x < -0.5
        || y < -0.5
        || z < -0.5
        || x > grid.sizeI() - 0.5
        || y > grid.sizeJ() - 0.5
        || z > grid.sizeK() - 0.5) {
      return fillValue;
    }
    int index = grid.toIndex((int) x, (int) y, (int) z);
    int strideI = x > 0 && x < grid.sizeI() - 1 ? 1 : 0;
    int strideJ = y > 0 && y < grid.sizeJ() - 1 ? grid.sizeI() : 0;
    int strideK = z > 0 && z < grid.sizeK() - 1 ? grid.sizeI() * grid.sizeJ() : 0;
    float u = (float) (x - (int) x);
    float v = (float) (y - (int) y);
    float[] values = volume.values();
    float lowerSlice =
        lerp(
            lerp(values[index], values[index + strideI], u),
            lerp(values[index + strideJ], values[index + strideJ + strideI], u),
            v);
    index += strideK;
    float upperSlice =
        lerp(
            lerp(values[index], values[index + strideI], u),
            lerp(values[index + strideJ], values[index + strideJ + strideI], u),
            v);
    return lerp(lowerSlice, upperSlice, (float) (z - (int) z));
  }

  private static float lerp(float from, float to, float fraction) {
    return from + (to - from) * fraction;
  }
}
