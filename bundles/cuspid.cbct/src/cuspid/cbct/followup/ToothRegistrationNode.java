package cuspid.cbct.followup;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Progress;
import cuspid.api.Setting;
import cuspid.cbct.FieldOfView;
import cuspid.cbct.FineSegmenter;
import cuspid.cbct.RefinerArchitecture;
import cuspid.cbct.ToothDetectionNode;
import cuspid.data.CuspidException;
import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import cuspid.data.Model;
import cuspid.data.RegisteredTeeth;
import cuspid.data.RegisteredTeeth.RegisteredTooth;
import cuspid.data.Resorption;
import cuspid.data.Volume;
import cuspid.inference.VolumeSegmenter;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Registers each tooth of a follow-up CBCT to the baseline, and segments it at both times. */
public final class ToothRegistrationNode implements CaseNode<ToothRegistrationNode.Settings> {
  static final Input<Volume> T0 = Input.of("t0", Volume.class);
  static final Input<Volume> T1 = Input.of("t1", Volume.class);
  static final Input<DetectedTeeth> T0_DETECTIONS = Input.of("t0_detections", DetectedTeeth.class);
  static final Input<DetectedTeeth> T1_DETECTIONS = Input.of("t1_detections", DetectedTeeth.class);
  static final Output<RegisteredTeeth> REGISTERED = Output.of("registered", RegisteredTeeth.class);

  record Settings(
      @Setting(
              value = "cbct-unet",
              help = "A fine segmenter; any other volume segmenter gives losses without intervals")
          Model model,
      @Setting(help = "FDI numbers of the teeth to measure; all detected teeth by default")
          List<Integer> teeth,
      @Setting(value = "3", min = 3, max = 15, help = "Perturbed predictions of each tooth")
          int predictions,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "cbct.register",
            Settings.class,
            "Registers each tooth's grey values at T1 to T0, and segments both on one grid")
        .in(T0, T1, T0_DETECTIONS, T1_DETECTIONS)
        .out(REGISTERED);
  }

  @Override
  public List<Problem> check(Settings settings) {
    return Problem.fromValidation(
        () -> Resorption.requireToothNumbers(settings.teeth),
        "teeth",
        "List numbers such as 11 and 21.");
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    TimePoint before = readTimePoint(context, T0, T0_DETECTIONS);
    TimePoint after = readTimePoint(context, T1, T1_DETECTIONS);
    Map<Integer, ToothMatcher.Match> matches =
        ToothMatcher.matchTeeth(before, after, context.progress());
    Model model = settings.model;
    ComputeConfig compute = settings.on.createComputeConfig(context);
    PairSegmenter segmenter =
        RefinerArchitecture.TASK.equals(model.card().task())
            ? new PromptedPairSegmenter(
                context.shared(FineSegmenter.class, () -> FineSegmenter.load(model, compute)),
                before,
                after,
                settings.predictions)
            : IndependentPairSegmenter.of(
                context.shared(VolumeSegmenter.class, () -> VolumeSegmenter.load(model, compute)),
                before,
                after,
                context.progress());
    context.put(
        REGISTERED,
        segmentTeeth(before, after, matches, segmenter, settings.teeth, context.progress()));
  }

  static RegisteredTeeth segmentTeeth(
      TimePoint before,
      TimePoint after,
      Map<Integer, ToothMatcher.Match> matches,
      PairSegmenter segmenter,
      List<Integer> requestedTeeth,
      Progress progress) {
    Set<Integer> numbers = new TreeSet<>(requestedTeeth);
    if (numbers.isEmpty()) {
      before.detections().teeth().forEach(tooth -> numbers.add(tooth.fdi()));
    }
    List<RegisteredTooth> teeth = new ArrayList<>();
    List<String> notes = new ArrayList<>(ToothDetectionNode.createNotes(before.detections()));
    for (int fdi : numbers) {
      progress.step(teeth.size(), numbers.size(), "Segmenting tooth " + fdi);
      Optional<DetectedTooth> tooth = before.detections().findTooth(fdi);
      ToothMatcher.Match match = matches.get(fdi);
      if (tooth.isEmpty()) {
        boolean isAtT1 = after.detections().findTooth(fdi).isPresent();
        teeth.add(RegisteredTooth.ofFlaw(fdi, isAtT1 ? "missing at T0" : "missing at T0 and T1"));
      } else if (match == null) {
        teeth.add(RegisteredTooth.ofFlaw(fdi, "missing at T1"));
      } else if (!match.isSameTooth()) {
        teeth.add(RegisteredTooth.ofFlaw(fdi, "the grey values at T0 and T1 do not match"));
      } else {
        teeth.add(segmenter.segmentTooth(tooth.get(), match.pose(), progress));
        if (match.laterFdi() != fdi) {
          notes.add(
              "tooth %d was numbered %d at T1, and paired by its grey values"
                  .formatted(fdi, match.laterFdi()));
        }
      }
    }
    return new RegisteredTeeth(teeth, notes);
  }

  private static TimePoint readTimePoint(
      CaseContext context, Input<Volume> volumePort, Input<DetectedTeeth> detectionPort) {
    Volume volume = context.get(volumePort);
    Resorption.requireFineSpacing(volume.grid(), volumePort.name());
    DetectedTeeth detections = context.get(detectionPort);
    if (detections.teeth().isEmpty()) {
      throw new CuspidException("no tooth was detected in " + volumePort.name());
    }
    return TimePoint.of(new FieldOfView(volume), detections);
  }
}
