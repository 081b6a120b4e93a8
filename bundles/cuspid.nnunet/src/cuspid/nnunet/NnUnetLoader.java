package cuspid.nnunet;

import cuspid.data.Model;
import cuspid.inference.VolumeSegmenter;
import cuspid.nn.ComputeConfig;

/** Loads an nnU-Net for other bundles' nodes, with the defaults of {@code nnUNetv2_predict}. */
public final class NnUnetLoader implements VolumeSegmenter.Loader {
  @Override
  public VolumeSegmenter loadSegmenter(Model model, ComputeConfig compute) {
    return new NnUnetSegmenter(model, compute, true, NnUnetSegmenter.DEFAULT_STEP_SIZE);
  }
}
