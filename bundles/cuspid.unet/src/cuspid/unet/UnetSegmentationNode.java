package cuspid.unet;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.data.Scan;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;

/** Segments the crown in each bounding box. */
public final class UnetSegmentationNode implements CaseNode<UnetSegmentationNode.Settings> {
  private static final Input<Scan> SCAN = Input.of("scan", Scan.class);
  private static final Input<ToothBoxes> BOXES = Input.of("boxes", ToothBoxes.class);
  private static final Output<ToothLabels> LABELS = Output.of("labels", ToothLabels.class);

  /** The node's settings. */
  public record Settings(
      @Setting(value = "tooth-segmenter", help = "A model from unet.train") Model model,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "unet.segment",
            Settings.class,
            "Segments the crown in each bounding box with a 3D U-Net")
        .citing(CrownSegmentationNetwork.CITATION)
        .in(SCAN, BOXES)
        .out(LABELS);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    ComputeConfig compute = settings.on().createComputeConfig(context);
    CrownSegmentationNetwork network =
        context.shared(
            CrownSegmentationNetwork.class,
            () -> CrownSegmentationNetwork.loadModel(settings.model(), compute));
    ToothBoxes detections = context.get(BOXES);
    Scan scan = context.get(SCAN);
    // Boxes are valid only in the frame in which they were detected.
    Scan orientedScan =
        scan.withOrientation(
                detections.scan().requirePose(),
                detections.scan().requireJaw(),
                detections.scan().insideOut())
            .withDebris(detections.scan().debris());
    var boxes = new ToothBoxes(orientedScan, detections.boxes(), detections.margin());
    ToothLabels labels = CrownInferer.segmentCrowns(network, boxes, compute, context.progress());
    if (labels.teeth().isEmpty()) {
      throw new CuspidException("model " + settings.model().name() + " found no crown in any box");
    }
    context.put(LABELS, labels);
  }
}
