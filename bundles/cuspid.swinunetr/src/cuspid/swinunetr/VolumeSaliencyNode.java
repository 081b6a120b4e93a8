package cuspid.swinunetr;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Findings;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VoxelBox;
import cuspid.inference.IntensityNormalizer;
import cuspid.inference.SlidingWindowInferer;
import cuspid.networks.volume.VolumeSaliency;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import cuspid.nn.TensorScope;
import cuspid.render.RgbImage;
import java.util.ArrayList;
import java.util.List;

/**
 * Renders saliency maps: the gradient of a tooth's segmentation with respect to the input voxels.
 */
public final class VolumeSaliencyNode implements GatherNode<VolumeSaliencyNode.Settings> {
  static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);

  record Settings(
      @Setting(help = "A model for swinunetr.segment; ONNX is not supported") Model model,
      @Setting(value = "11", help = "FDI number of the target tooth") int tooth,
      @Setting(value = "3", min = 1, help = "Maximum number of cases to show") int cases,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "swinunetr.saliency",
            Settings.class,
            "Draws saliency maps of a volume segmenter through one tooth")
        .citing(SegmenterConfig.CITATION)
        .in(VolumeTrainingNode.VOLUME, VolumeTrainingNode.LABELS)
        .out(FINDINGS);
  }

  @Override
  public void run(Settings settings, GatherContext context) {
    SegmenterConfig config = SegmenterConfig.of(settings.model);
    if (!config.teeth().contains(settings.tooth)) {
      throw new CuspidException(
          "model " + settings.model.name() + " does not segment tooth " + settings.tooth);
    }
    List<Block.Image> images = new ArrayList<>();
    ComputeConfig compute = settings.on.createComputeConfig(context);
    try (IncisorNet net = new IncisorNet(config)) {
      net.load(compute, settings.model);
      for (Case subject : context.cases().stream().limit(settings.cases).toList()) {
        try (TensorScope _ = compute.openTrainingScope()) {
          Volume volume = context.results(VolumeTrainingNode.VOLUME, subject).getFirst().value();
          LabelMap labels = context.results(VolumeTrainingNode.LABELS, subject).getFirst().value();
          images.add(
              new Block.Image(
                  subject.id(), renderSaliency(settings, config, net, volume, labels).toPng()));
        } catch (CuspidException e) {
          images.add(new Block.Image(subject.id() + ": " + e.getMessage(), new byte[0]));
        }
      }
    }
    context.put(
        FINDINGS, VolumeSaliency.createFindings(settings.model, "tooth " + settings.tooth, images));
  }

  private static RgbImage renderSaliency(
      Settings settings, SegmenterConfig config, IncisorNet net, Volume volume, LabelMap labels) {
    VoxelBox box = VoxelBox.ofLabels(labels).get(settings.tooth);
    if (box == null) {
      throw new CuspidException("tooth " + settings.tooth + " is not labelled");
    }
    int windowSize = config.roiSize();
    Vec3 centre = WorldBounds.of(box.toSubgrid(labels.grid())).getCentre();
    VoxelGrid window =
        new WorldBounds(centre, centre).createCoveringGrid(config.spacing(), windowSize, 1);
    Volume intensities =
        IntensityNormalizer.createFactory(settings.model)
            .apply(volume)
            .resampleNormalized(volume, window);
    int classIndex = config.teeth().indexOf(settings.tooth) + 1;
    return VolumeSaliency.renderSagittal(
        settings.model.name(),
        window,
        SlidingWindowInferer.toSample(List.of(intensities)),
        1,
        input -> net.segmentationNetwork.forward(input).softmax(1).select(1, classIndex).sum());
  }
}
