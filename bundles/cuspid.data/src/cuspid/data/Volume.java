package cuspid.data;

/** A scalar image, such as a CBCT. The values need not be Hounsfield units. */
public record Volume(VoxelGrid grid, float[] values) {
  public Volume {
    if (values.length != grid.getVoxelCount()) {
      throw new CuspidException(
          values.length + " values were given for a grid of " + grid.getVoxelCount() + " voxels");
    }
  }
}
