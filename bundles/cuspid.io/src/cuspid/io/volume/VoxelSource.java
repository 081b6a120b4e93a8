package cuspid.io.volume;

import java.io.IOException;

/** Lazily read voxel values; the grid's first index varies fastest. */
@FunctionalInterface
interface VoxelSource {
  void readVoxels(VoxelSink sink) throws IOException;

  /** Receives the next {@code count} values. The caller reuses the array, which may be modified. */
  @FunctionalInterface
  interface VoxelSink {
    void accept(float[] values, int count);
  }
}
