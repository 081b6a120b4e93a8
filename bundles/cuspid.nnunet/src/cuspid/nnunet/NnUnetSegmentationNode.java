package cuspid.nnunet;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VoxelBox;
import cuspid.inference.VolumeSegmenter;
import cuspid.nn.DeviceSettings;

/** Segments a volume with an imported nnU-Net. */
public final class NnUnetSegmentationNode implements CaseNode<NnUnetSegmentationNode.Settings> {
  static final Input<Volume> VOLUME = Input.of("volume", Volume.class);
  static final Input<LabelMap> TEETH = Input.optional("teeth", LabelMap.class);
  static final Output<LabelMap> LABELS = Output.of("labels", LabelMap.class);

  record Settings(
      @Setting(help = "An nnU-Net that cuspid models add imported") Model model,
      @Setting(
              value = "true",
              help = "Test-time augmentation along the axes that training mirrored")
          boolean mirroring,
      @Setting(
              value = "" + NnUnetSegmenter.DEFAULT_STEP_SIZE,
              min = 0.1,
              max = 1,
              help = "Maximum distance between sliding windows, as a fraction of their size")
          double stepSize,
      @Setting(
              value = "" + VolumeSegmenter.DENTITION_MARGIN,
              unit = "mm",
              min = 0,
              max = 100,
              help = "If teeth is wired, only their bounding box with this margin is segmented")
          double margin,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "nnunet.segment", Settings.class, "Segments a volume with a trained nnU-Net v2")
        .citing("Isensee et al., Nature Methods 18:203-211 (2021)")
        .in(VOLUME, TEETH)
        .out(LABELS);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    Volume volume = context.get(VOLUME);
    VoxelGrid grid = volume.grid();
    VoxelBox region =
        context
            .find(TEETH)
            .map(teeth -> VolumeSegmenter.findDentition(teeth, grid, settings.margin))
            .orElse(new VoxelBox(0, 0, 0, grid.sizeI() - 1, grid.sizeJ() - 1, grid.sizeK() - 1));
    NnUnetSegmenter segmenter =
        context.shared(
            NnUnetSegmenter.class,
            () ->
                new NnUnetSegmenter(
                    settings.model,
                    settings.on.createComputeConfig(context),
                    settings.mirroring,
                    settings.stepSize));
    context.put(LABELS, segmenter.segmentVolume(volume, region, context.progress()));
  }
}
