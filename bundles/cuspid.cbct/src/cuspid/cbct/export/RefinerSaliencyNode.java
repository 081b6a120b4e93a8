package cuspid.cbct.export;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.cbct.FieldOfView;
import cuspid.cbct.FineSegmentationNode;
import cuspid.cbct.FineSegmenter;
import cuspid.cbct.Grids;
import cuspid.cbct.IntensityScale;
import cuspid.cbct.RefinerArchitecture;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import cuspid.data.Fdi;
import cuspid.data.Findings;
import cuspid.data.Jaw;
import cuspid.data.Model;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VoxelBox;
import cuspid.networks.volume.VolumeSaliency;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import cuspid.nn.Layer;
import cuspid.nn.TensorData;
import cuspid.nn.TensorScope;
import cuspid.render.RgbImage;
import java.util.ArrayList;
import java.util.List;

/** Renders saliency maps of a fine segmenter: the gradient of a root's segmentation. */
public final class RefinerSaliencyNode implements GatherNode<RefinerSaliencyNode.Settings> {
  static final Input<DetectedTeeth> DETECTIONS = Input.of("detections", DetectedTeeth.class);
  static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);

  record Settings(
      @Setting(value = "cbct-unet", help = "A fine segmenter") Model model,
      @Setting(value = "[11, 41]", help = "FDI numbers of the teeth to show") List<Integer> teeth,
      @Setting(value = "3", min = 1, help = "Maximum number of cases to show") int cases,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "cbct.saliency", Settings.class, "Draws saliency maps of a fine segmenter around roots")
        .citing(FineSegmentationNode.CITATION)
        .in(SegmentationExportNode.VOLUME, DETECTIONS)
        .out(FINDINGS);
  }

  @Override
  public void run(Settings settings, GatherContext context) {
    RefinerArchitecture architecture = RefinerArchitecture.of(settings.model);
    ComputeConfig compute = settings.on.createComputeConfig(context);
    List<Block.Image> images = new ArrayList<>();
    try (Layer network = architecture.createNetwork()) {
      network.load(compute, settings.model);
      for (Case subject : context.cases().stream().limit(settings.cases).toList()) {
        try {
          DetectedTeeth detections = context.results(DETECTIONS, subject).getFirst().value();
          Volume volume =
              context.results(SegmentationExportNode.VOLUME, subject).getFirst().value();
          FieldOfView scan = new FieldOfView(volume);
          for (int fdi : settings.teeth) {
            context.progress().checkCancelled();
            DetectedTooth tooth = detections.findTooth(fdi).orElse(null);
            String caption = subject.id() + ", tooth " + fdi;
            try (TensorScope _ = compute.openTrainingScope()) {
              images.add(
                  tooth == null
                      ? new Block.Image(caption + ": not detected", new byte[0])
                      : new Block.Image(
                          caption,
                          renderSaliency(settings.model, network, scan, detections, tooth)
                              .toPng()));
            }
          }
        } catch (CuspidException e) {
          images.add(new Block.Image(subject.id() + ": " + e.getMessage(), new byte[0]));
        }
      }
    }
    context.put(
        FINDINGS,
        VolumeSaliency.createFindings(settings.model, "the apical part of each tooth", images));
  }

  private static RgbImage renderSaliency(
      Model model, Layer network, FieldOfView scan, DetectedTeeth detections, DetectedTooth tooth) {
    int side = RefinerArchitecture.WINDOW_SIZE;
    VoxelGrid crop = FineSegmenter.createCrop(tooth);
    VoxelGrid column = Grids.resize(crop, side, side, crop.sizeK());
    int start = Fdi.jaw(tooth.fdi()) == Jaw.UPPER ? crop.sizeK() - side : 0;
    VoxelGrid window =
        new VoxelBox(0, 0, start, side - 1, side - 1, start + side - 1).toSubgrid(column);
    TensorData input =
        FineSegmenter.createInput(
            scan,
            IntensityScale.forRefiner(scan, detections),
            FineSegmenter.limitPrompt(
                FineSegmenter.createPrompt(tooth), FineSegmenter.getPromptRadius(model)),
            window);
    return VolumeSaliency.renderSagittal(
        model.name(), window, input, 1.5, tensor -> network.forward(tensor).sigmoid().sum());
  }
}
