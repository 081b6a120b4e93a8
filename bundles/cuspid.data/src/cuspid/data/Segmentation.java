package cuspid.data;

import org.jspecify.annotations.Nullable;

/**
 * Labels on a mesh or a voxel grid. Their main array holds only FDI numbers and 0, so code that
 * works on teeth never mistakes another structure for one.
 */
public sealed interface Segmentation permits ToothLabels, LabelMap {
  /**
   * The same elements in a schema that names other structures too; null if there are only teeth.
   */
  @Nullable LabelLayer structures();

  LabelProvenance provenance();

  Segmentation withProvenance(LabelProvenance newProvenance);

  default LabelSchema getSchema() {
    LabelLayer layer = structures();
    return layer == null ? LabelSchema.FDI : layer.schema();
  }
}
