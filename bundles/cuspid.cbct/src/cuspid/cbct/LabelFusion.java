package cuspid.cbct;

import cuspid.data.LabelMap;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.BlurFilters;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.geometry.VoxelMask;

/** Fuses the logits of single teeth into one label map on the input's grid. */
final class LabelFusion {
  /** Logits saturate at this magnitude, so that extreme ones do not dominate an interpolation. */
  private static final double MAX_LOGIT = 4;

  /** In voxels. This kernel cancels the checkerboard pattern of transposed convolutions. */
  private static final double SMOOTHING_SIGMA = Math.sqrt(0.5);

  private final FieldOfView scan;
  private final LabelMap map;

  /** The winning logit of each voxel, quantised to keep a 0.1 mm volume small. */
  private final byte[] scores;

  LabelFusion(FieldOfView scan) {
    this.scan = scan;
    VoxelGrid grid = scan.getVolume().grid();
    map = new LabelMap(grid, new byte[grid.getVoxelCount()]);
    scores = new byte[grid.getVoxelCount()];
  }

  /** Labels the scanned voxels at which {@code logits} is positive and exceeds other teeth's. */
  void addTooth(int fdi, Volume logits) {
    VoxelGrid grid = map.grid();
    VoxelBox box =
        FineSegmenter.findLargestComponent(logits)
            .map(mask -> mask.computeBounds().expand(2).toSubgrid(logits.grid()))
            .map(bounds -> Grids.findCoveringBox(grid, bounds).clipTo(grid))
            .orElse(null);
    if (box == null || Grids.isEmpty(box)) {
      return;
    }
    float[] saturated = logits.values().clone();
    VoxelGrid crop = logits.grid();
    BlurFilters.applyThreeTapGaussian(
        saturated, crop.sizeI(), crop.sizeJ(), crop.sizeK(), SMOOTHING_SIGMA);
    for (int index = 0; index < saturated.length; index++) {
      double logit = saturated[index] / MAX_LOGIT;
      saturated[index] = (float) (logit / Math.sqrt(1 + logit * logit));
    }
    float[] values =
        VolumeResampler.resampleTrilinear(
                new Volume(logits.grid(), saturated), box.toSubgrid(grid), -1)
            .values();
    for (int k = box.minK(), source = 0; k <= box.maxK(); k++) {
      for (int j = box.minJ(); j <= box.maxJ(); j++) {
        for (int i = box.minI(); i <= box.maxI(); i++, source++) {
          int target = grid.toIndex(i, j, k);
          int score = (int) Math.ceil(values[source] * Byte.MAX_VALUE);
          if (score > scores[target] && scan.contains(i, j, k)) {
            scores[target] = (byte) score;
            map.labels()[target] = (byte) fdi;
          }
        }
      }
    }
  }

  /**
   * Returns the labels, with each tooth reduced to its largest connected component, without
   * cavities.
   */
  LabelMap createLabelMap() {
    VoxelBox.ofLabels(map).forEach(this::cleanTooth);
    return map;
  }

  private void cleanTooth(int fdi, VoxelBox box) {
    VoxelMask largest = VoxelMask.of(map, fdi, box).keepLargestComponent().fillHoles();
    VoxelBox offset = largest.box();
    for (int k = box.minK(); k <= box.maxK(); k++) {
      for (int j = box.minJ(); j <= box.maxJ(); j++) {
        int maskRow = largest.grid().toIndex(-offset.minI(), j - offset.minJ(), k - offset.minK());
        int mapRow = map.grid().toIndex(0, j, k);
        for (int i = box.minI(); i <= box.maxI(); i++) {
          byte label = map.labels()[mapRow + i];
          if (label == fdi || label == 0) {
            map.labels()[mapRow + i] = (byte) (largest.foreground()[maskRow + i] ? fdi : 0);
          }
        }
      }
    }
  }
}
