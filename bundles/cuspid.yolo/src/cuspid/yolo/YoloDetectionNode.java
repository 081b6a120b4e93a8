package cuspid.yolo;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Model;
import cuspid.data.Scan;
import cuspid.data.ToothBox;
import cuspid.data.ToothBoxes;
import cuspid.dental.labels.BoxSettings;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import java.util.List;

/** Detects and numbers the teeth of an oriented scan. */
public final class YoloDetectionNode implements CaseNode<YoloDetectionNode.Settings> {
  private static final Input<Scan> SCAN = Input.of("scan", Scan.class);
  private static final Output<ToothBoxes> BOXES = Output.of("boxes", ToothBoxes.class);

  /** The node's settings. */
  public record Settings(
      @Setting(value = "tooth-locator", help = "A model from yolo.train") Model model,
      BoxSettings boxes,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "yolo.locate",
            Settings.class,
            "Detects and numbers teeth in the occlusal view with YOLOv8")
        .citing(ToothDetector.CITATION)
        .in(SCAN)
        .out(BOXES);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    ComputeConfig compute = settings.on().createComputeConfig(context);
    ToothDetector detector =
        context.shared(
            ToothDetector.class, () -> ToothDetector.loadModel(settings.model(), compute));
    Scan scan = context.get(SCAN);
    List<ToothBox> detections =
        detector.detectTeeth(
            scan.upright(), settings.boxes().confidence(), settings.boxes().overlap(), compute);
    context.put(BOXES, settings.boxes().numberBoxes(scan, detections, settings.model()));
  }
}
