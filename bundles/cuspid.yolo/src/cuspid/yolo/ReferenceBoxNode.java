package cuspid.yolo;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Scan;
import cuspid.data.ToothBox;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.dental.arch.ArchFrame;
import cuspid.dental.arch.LabelledArch;
import java.util.List;

/**
 * The ground truth boxes of a detector. Substituted for the detector, they isolate a segmenter's
 * errors.
 */
public final class ReferenceBoxNode implements CaseNode<ReferenceBoxNode.Settings> {
  private static final Input<ToothLabels> LABELS = Input.of("labels", ToothLabels.class);
  private static final Output<ToothBoxes> BOXES = Output.of("boxes", ToothBoxes.class);

  /** The node's settings. */
  public record Settings(
      @Setting(
              value = "1.5",
              min = 0,
              max = 3,
              unit = "mm",
              help = "Expands each bounding box on every side")
          double margin) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "yolo.reference_boxes",
            Settings.class,
            "Computes the bounding box of each labelled crown")
        .in(LABELS)
        .out(BOXES);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    ToothLabels labels = context.get(LABELS);
    Scan scan = ArchFrame.orientScan(labels);
    List<ToothBox> boxes =
        new LabelledArch(scan.upright(), labels.faces(), labels.jaw())
            .computeBoundingBoxes().stream()
                .map(box -> box.withPadding(settings.margin()))
                .toList();
    context.put(BOXES, new ToothBoxes(scan, boxes, settings.margin()));
  }
}
