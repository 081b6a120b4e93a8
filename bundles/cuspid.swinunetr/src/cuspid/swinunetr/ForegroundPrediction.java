package cuspid.swinunetr;

import cuspid.data.LabelMap;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;

/**
 * A segmentation before thresholding.
 *
 * @param probability each voxel's probability of belonging to any tooth
 * @param classes each voxel's most probable class other than the background
 */
record ForegroundPrediction(Volume probability, LabelMap classes) {
  /** Reduces {@code scores}, indexed by class and voxel, in which class 0 is the background. */
  static ForegroundPrediction fromScores(VoxelGrid grid, float[][] scores) {
    float[] probability = new float[grid.getVoxelCount()];
    byte[] argmax = new byte[probability.length];
    for (int voxel = 0; voxel < probability.length; voxel++) {
      float foreground = 0;
      argmax[voxel] = 1;
      for (int c = 1; c < scores.length; c++) {
        foreground += scores[c][voxel];
        argmax[voxel] = scores[c][voxel] > scores[argmax[voxel]][voxel] ? (byte) c : argmax[voxel];
      }
      probability[voxel] = foreground / (foreground + scores[0][voxel]);
    }
    return new ForegroundPrediction(new Volume(grid, probability), new LabelMap(grid, argmax));
  }

  /** The classes where the probability exceeds 0.5, and 0 elsewhere. */
  LabelMap toLabelMap() {
    byte[] labels = classes.labels().clone();
    for (int i = 0; i < labels.length; i++) {
      labels[i] = probability.values()[i] > 0.5 ? labels[i] : 0;
    }
    return new LabelMap(classes.grid(), labels);
  }
}
