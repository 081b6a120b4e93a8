package cuspid.cbct;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Progress;
import cuspid.api.Setting;
import cuspid.data.DetectedTeeth;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VoxelBox;
import cuspid.inference.VolumeSegmenter;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import java.util.List;
import java.util.function.UnaryOperator;

/** Segments the detected teeth of a CBCT volume on its own grid. */
public final class FineSegmentationNode implements CaseNode<FineSegmentationNode.Settings> {
  public static final String CITATION =
      "Yang et al., OERR-Net: root resorption from paired CBCT with Swin-UNETR and ToothLM; the transformers as in MONAI";

  static final Input<DetectedTeeth> DETECTIONS = Input.of("detections", DetectedTeeth.class);
  static final Output<LabelMap> LABELS = Output.of("labels", LabelMap.class);

  /** The margin around the detected teeth for a model that labels whole regions. */
  private static final int REGION_MARGIN_MM = 8;

  record Settings(
      @Setting(
              value = "cbct-unet",
              help = "A fine segmenter, an imported nnU-Net, or a model for swinunetr.segment")
          Model model,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "cbct.refine",
            Settings.class,
            "Segments each detected tooth of a CBCT volume at 0.3 mm")
        .citing(CITATION)
        .in(ToothDetectionNode.VOLUME, DETECTIONS)
        .out(LABELS);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    Volume volume = context.get(ToothDetectionNode.VOLUME);
    DetectedTeeth detections = context.get(DETECTIONS);
    Model model = settings.model;
    ComputeConfig compute = settings.on.createComputeConfig(context);
    if (RefinerArchitecture.TASK.equals(model.card().task())) {
      var segmenter = context.shared(FineSegmenter.class, () -> FineSegmenter.load(model, compute));
      context.put(
          LABELS, segmentTeeth(segmenter, new FieldOfView(volume), detections, context.progress()));
    } else {
      var segmenter =
          context.shared(VolumeSegmenter.class, () -> VolumeSegmenter.load(model, compute));
      context.put(LABELS, segmentRegion(segmenter, volume, detections, context.progress()));
    }
  }

  /** Returns the FDI numbers of {@code detections} on the grid of {@code scan}. */
  public static LabelMap segmentTeeth(
      FineSegmenter segmenter, FieldOfView scan, DetectedTeeth detections, Progress progress) {
    LabelFusion fusion = new LabelFusion(scan);
    if (!detections.teeth().isEmpty()) {
      IntensityScale scale = IntensityScale.forRefiner(scan, detections);
      List<Volume> logits = segmenter.segmentTeeth(scan, scale, detections.teeth(), progress);
      for (int index = 0; index < logits.size(); index++) {
        fusion.addTooth(detections.teeth().get(index).fdi(), logits.get(index));
      }
    }
    return fusion.createLabelMap();
  }

  /** Runs {@code segmenter} upright around the dentition, or everywhere if none was detected. */
  public static LabelMap segmentRegion(
      VolumeSegmenter segmenter, Volume volume, DetectedTeeth detections, Progress progress) {
    VoxelGrid grid = volume.grid();
    if (detections.teeth().isEmpty()) {
      return segmenter.segmentVolume(volume, Grids.findCoveringBox(grid, grid), progress);
    }
    VoxelGrid patientFrame = Grids.createLattice(detections.teeth().getFirst().mask().grid(), 1);
    VoxelGrid dentition =
        Grids.findDentitionBox(patientFrame, detections)
            .expand(REGION_MARGIN_MM)
            .toSubgrid(patientFrame);
    UnaryOperator<Vec3> toPatient =
        vector ->
            new Vec3(
                vector.dot(patientFrame.stepI()),
                vector.dot(patientFrame.stepJ()),
                vector.dot(patientFrame.stepK()));
    VoxelGrid upright =
        new VoxelGrid(
            grid.sizeI(),
            grid.sizeJ(),
            grid.sizeK(),
            toPatient.apply(grid.origin()),
            toPatient.apply(grid.stepI()),
            toPatient.apply(grid.stepJ()),
            toPatient.apply(grid.stepK()));
    VoxelBox region = Grids.findCoveringBox(grid, dentition).clipTo(grid);
    LabelMap labels =
        segmenter.segmentVolume(new Volume(upright, volume.values()), region, progress);
    return new LabelMap(grid, labels.labels(), labels.structures(), labels.provenance());
  }
}
