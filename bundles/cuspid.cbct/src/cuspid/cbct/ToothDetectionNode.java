package cuspid.cbct;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.DetectedTeeth;
import cuspid.data.Model;
import cuspid.data.Volume;
import cuspid.nn.DeviceSettings;
import java.util.ArrayList;
import java.util.List;

/** Detects and numbers the teeth of a CBCT volume. */
public final class ToothDetectionNode implements CaseNode<ToothDetectionNode.Settings> {
  static final Input<Volume> VOLUME = Input.of("volume", Volume.class);
  static final Output<DetectedTeeth> DETECTIONS = Output.of("detections", DetectedTeeth.class);

  record Settings(
      @Setting(value = "cbct-detector", help = "A tooth detector for CBCT") Model model,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "cbct.detect",
            Settings.class,
            "Detects the teeth of a CBCT volume at 1 mm, and numbers them along each arch")
        .in(VOLUME)
        .out(DETECTIONS);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    ToothDetector detector =
        context.shared(
            ToothDetector.class,
            () -> ToothDetector.load(settings.model, settings.on.createComputeConfig(context)));
    DetectedTeeth detections =
        detector.detect(new FieldOfView(context.get(VOLUME)), context.progress());
    createNotes(detections).forEach(context::note);
    context.put(DETECTIONS, detections);
  }

  /** Returns what a user must know about {@code detections}. */
  public static List<String> createNotes(DetectedTeeth detections) {
    List<String> notes = new ArrayList<>();
    if (detections.teeth().isEmpty()) {
      notes.add("no tooth was detected");
    }
    if (detections.headDown()) {
      notes.add("the volume is stored head-down, and was read with its slice order reversed");
    }
    if (detections.backToFront()) {
      notes.add("the volume is stored back-to-front, and was rotated by 180 degrees");
    }
    if (detections.isReoriented()) {
      notes.add(
          "left and right may be swapped, because a mirrored volume looks like a rotated one:"
              + " check a known asymmetry");
    }
    return notes;
  }
}
