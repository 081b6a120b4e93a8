package cuspid.swinunetr;

import cuspid.api.Progress;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.Volume;
import cuspid.geometry.VoxelBox;
import cuspid.inference.IntensityNormalizer;
import cuspid.inference.VolumeSegmenter;
import cuspid.nn.ComputeConfig;

/** Lets the nodes of other bundles run a model of {@code swinunetr.segment}. */
public final class IncisorSegmenterLoader implements VolumeSegmenter.Loader {
  @Override
  public VolumeSegmenter loadSegmenter(Model model, ComputeConfig compute) {
    var normalizerFactory = IntensityNormalizer.createFactory(model);
    IncisorSegmenter segmenter = IncisorSegmenter.load(model, compute);
    return new VolumeSegmenter() {
      /** Ignores {@code region}, because the model localises its teeth by itself. */
      @Override
      public LabelMap segmentVolume(Volume volume, VoxelBox region, Progress progress) {
        return segmenter.segment(
            volume,
            normalizerFactory.apply(volume),
            VolumeSegmentationNode.DEFAULT_OVERLAP,
            progress,
            _ -> {});
      }

      @Override
      public void close() {
        segmenter.close();
      }
    };
  }
}
