package cuspid.synthesis;

import cuspid.nn.ElementType;
import cuspid.nn.Tensor;
import java.util.function.ToDoubleFunction;

/** The voxels of all teeth, with each one's tooth id and distance from its occlusal surface. */
record ToothVoxels(VoxelSubset subset, Dentition dentition, Tensor ids, Tensor height) {
  static ToothVoxels of(Anatomy anatomy) {
    var subset = new VoxelSubset(anatomy.grid(), anatomy.toothIds());
    Dentition dentition = anatomy.dentition();
    Tensor ids = subset.read(anatomy.toothIds()).to(ElementType.INT64);
    Tensor occlusalZ =
        dentition
            .createTable(ToothStatistics::getOcclusalZ, dentition.computeOcclusalZ())
            .rows(ids);
    return new ToothVoxels(
        subset, dentition, ids, subset.read(anatomy.sourceZ()).minus(occlusalZ).abs());
  }

  /** Evaluates {@code value} once for each tooth, and returns it for each voxel. */
  Tensor mapTeeth(ToDoubleFunction<ToothStatistics> value, double unnumberedValue) {
    return dentition.createTable(value, unnumberedValue).rows(ids);
  }
}
