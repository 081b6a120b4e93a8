package cuspid.data;

import org.jspecify.annotations.Nullable;

/**
 * Labels on a voxel grid.
 *
 * @param labels the FDI number of each voxel of a tooth, and 0 elsewhere
 */
public record LabelMap(
    VoxelGrid grid, byte[] labels, @Nullable LabelLayer structures, LabelProvenance provenance)
    implements Segmentation {
  public LabelMap {
    requireVoxelCount(labels, grid);
    if (structures != null) {
      requireVoxelCount(structures.values(), grid);
    }
  }

  /** Teeth only, of unknown provenance. */
  public LabelMap(VoxelGrid grid, byte[] labels) {
    this(grid, labels, null, LabelProvenance.UNKNOWN);
  }

  /** Derives the tooth numbers from labels in any schema, such as an nnU-Net's. */
  public static LabelMap of(VoxelGrid grid, LabelLayer structures) {
    return new LabelMap(grid, structures.toFdi(), structures, LabelProvenance.UNKNOWN);
  }

  @Override
  public LabelMap withProvenance(LabelProvenance newProvenance) {
    return new LabelMap(grid, labels, structures, newProvenance);
  }

  private static void requireVoxelCount(byte[] values, VoxelGrid grid) {
    if (values.length != grid.getVoxelCount()) {
      throw new CuspidException(
          values.length + " labels were given for a grid of " + grid.getVoxelCount() + " voxels");
    }
  }
}
