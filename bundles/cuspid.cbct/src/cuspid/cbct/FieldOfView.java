package cuspid.cbct;

import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The part of a volume that was scanned. A voxel is padding if a whole line of voxels through it,
 * along one index, has the value of the volume's corners. That covers a padded box and the outside
 * of a cylinder, but not air or soft tissue within the anatomy that was clipped to the same value.
 */
public final class FieldOfView {
  private final Volume volume;
  private final boolean[] scannedAlongI;
  private final boolean[] scannedAlongJ;
  private final boolean[] scannedAlongK;

  public FieldOfView(Volume volume) {
    this.volume = volume;
    VoxelGrid grid = volume.grid();
    float paddingValue = findCornerMode(volume);
    scannedAlongI = new boolean[grid.sizeJ() * grid.sizeK()];
    scannedAlongJ = new boolean[grid.sizeI() * grid.sizeK()];
    scannedAlongK = new boolean[grid.sizeI() * grid.sizeJ()];
    for (int row = 0; row < scannedAlongI.length; row++) {
      markRow(row, paddingValue);
    }
  }

  private void markRow(int row, float paddingValue) {
    float[] values = volume.values();
    int width = volume.grid().sizeI();
    int start = row * width;
    int offsetJ = row / volume.grid().sizeJ() * width;
    int offsetK = row % volume.grid().sizeJ() * width;
    boolean isScanned = false;
    for (int i = 0; i < width; i++) {
      if (values[start + i] != paddingValue) {
        isScanned = true;
        scannedAlongJ[offsetJ + i] = true;
        scannedAlongK[offsetK + i] = true;
      }
    }
    scannedAlongI[row] = isScanned;
  }

  private static float findCornerMode(Volume volume) {
    List<Float> corners =
        VolumeResampler.getCornerPoints(volume.grid()).stream()
            .map(corner -> volume.values()[findNearestVoxel(volume.grid(), corner)])
            .toList();
    return Collections.max(
        corners, Comparator.comparingInt(value -> Collections.frequency(corners, value)));
  }

  private static int findNearestVoxel(VoxelGrid grid, Vec3 point) {
    return VolumeResampler.toLinearIndex(grid, VolumeResampler.toContinuousIndex(grid, point));
  }

  public Volume getVolume() {
    return volume;
  }

  /** Whether the voxel with these indices, which may be outside the grid, was scanned. */
  public boolean contains(int i, int j, int k) {
    VoxelGrid grid = volume.grid();
    return Math.min(i, Math.min(j, k)) >= 0
        && i < grid.sizeI()
        && j < grid.sizeJ()
        && k < grid.sizeK()
        && scannedAlongI[k * grid.sizeJ() + j]
        && scannedAlongJ[k * grid.sizeI() + i]
        && scannedAlongK[j * grid.sizeI() + i];
  }

  /** As {@link #contains}, for the voxel nearest to a continuous index. */
  public boolean containsIndex(Vec3 index) {
    return contains(
        (int) Math.round(index.x()), (int) Math.round(index.y()), (int) Math.round(index.z()));
  }

  /** Resamples the grey values onto {@code grid}. Voxels outside the field of view are NaN. */
  public Volume resample(VoxelGrid grid) {
    Volume resampled = VolumeResampler.resampleTrilinear(volume, grid, Float.NaN);
    VoxelGrid indexGrid = VolumeResampler.toIndexSpace(volume.grid(), grid);
    for (int index = 0; index < resampled.values().length; index++) {
      if (!containsIndex(indexGrid.toWorld(index))) {
        resampled.values()[index] = Float.NaN;
      }
    }
    return resampled;
  }
}
