package cuspid.swinunetr;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.Volume;
import cuspid.inference.IntensityNormalizer;
import cuspid.nn.DeviceSettings;

/** Segments the incisors in a CBCT volume with a trained model. */
public final class VolumeSegmentationNode implements CaseNode<VolumeSegmentationNode.Settings> {
  static final Input<Volume> VOLUME = Input.of("volume", Volume.class);
  static final Output<LabelMap> LABELS = Output.of("labels", LabelMap.class);

  static final double DEFAULT_OVERLAP = 0.25;

  record Settings(
      @Setting(help = "A model from swinunetr.train, MONAI or ONNX") Model model,
      @Setting(
              value = "" + DEFAULT_OVERLAP,
              min = 0,
              max = 0.75,
              help = "Minimum overlap of adjacent sliding windows, as a fraction of their size")
          double overlap,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "swinunetr.segment",
            Settings.class,
            "Localises the incisors in a CBCT volume at low resolution, then segments them")
        .citing(SegmenterConfig.CITATION)
        .in(VOLUME)
        .out(LABELS);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    IncisorSegmenter segmenter =
        context.shared(
            IncisorSegmenter.class,
            () -> IncisorSegmenter.load(settings.model, settings.on.createComputeConfig(context)));
    Volume volume = context.get(VOLUME);
    IntensityNormalizer normalizer =
        IntensityNormalizer.createFactory(settings.model).apply(volume);
    context.put(
        LABELS,
        segmenter.segment(volume, normalizer, settings.overlap, context.progress(), context::note));
  }
}
