package cuspid.numbering;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Model;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.Tooth;
import cuspid.data.ToothBox;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.dental.arch.LabelledArch;
import cuspid.dental.arch.MixedDentitionDetector;
import cuspid.dental.labels.DetectionPostprocessor;
import cuspid.dental.labels.ToothNumbering;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Renumbers segmented crowns from their shapes, their order and a detector's position scores. */
public final class ToothNumberingNode implements CaseNode<ToothNumberingNode.Settings> {
  private static final Input<ToothLabels> LABELS = Input.of("labels", ToothLabels.class);
  private static final Input<ToothBoxes> BOXES = Input.optional("boxes", ToothBoxes.class);
  private static final Output<ToothLabels> NUMBERED = Output.of("labels", ToothLabels.class);

  /** The node's settings. */
  public record Settings(
      @Setting(value = "tooth-shape", help = "A model from teeth.train_shapes") Model model,
      @Setting(value = "1", min = 0, max = 3, help = "The weight of the crown shape likelihood")
          double shapeWeight,
      @Setting(value = "1", min = 0, max = 3, help = "The weight of the detector's position scores")
          double locatorWeight,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "teeth.number",
            Settings.class,
            "Numbers segmented crowns by their shapes and their order, across gaps")
        .in(LABELS, BOXES)
        .out(NUMBERED);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    ComputeConfig compute = settings.on().createComputeConfig(context);
    ToothShapeNetwork network =
        context.shared(
            ToothShapeNetwork.class, () -> ToothShapeNetwork.loadModel(settings.model(), compute));
    ToothLabels labels = context.get(LABELS);
    Jaw jaw = labels.jaw();
    Scan scan = labels.scan();
    LabelledArch arch =
        scan.pose() == null
            ? LabelledArch.of(labels)
            : new LabelledArch(scan.upright(), labels.faces(), jaw);
    PoseHypothesis hypothesis = PoseHypothesis.findMostLikely(arch, network, compute);
    boolean poseChanged = !Pose.IDENTITY.equals(hypothesis.transform());
    if (poseChanged && scan.pose() != null) {
      scan =
          scan.withOrientation(
              scan.requirePose().andThen(hypothesis.transform()), jaw, scan.insideOut());
    }
    List<ToothBox> boxes =
        context.find(BOXES).filter(_ -> !poseChanged).map(ToothBoxes::boxes).orElse(List.of());
    List<Tooth> teeth = hypothesis.teeth();
    List<ToothNumbering.PositionAssignment> assignments =
        ToothNumbering.assignPositions(
            jaw,
            IntStream.range(0, teeth.size())
                .mapToObj(i -> createCandidate(settings, hypothesis, i, boxes))
                .toList());

    byte[] newFdiByOldFdi = new byte[Fdi.LIMIT];
    double[] confidence = new double[Fdi.LIMIT];
    for (int i = 0; i < teeth.size(); i++) {
      ToothNumbering.PositionAssignment assignment = assignments.get(i);
      if (assignment.position() != ToothNumbering.NO_TOOTH) {
        int oldFdi = teeth.get(i).fdi();
        newFdiByOldFdi[oldFdi] = (byte) Fdi.at(jaw, assignment.position());
        confidence[newFdiByOldFdi[oldFdi]] =
            hypothesis.probability()
                * assignment.probability()
                * labels.tooth(oldFdi).orElseThrow().confidence();
      }
    }
    byte[] faceLabels = new byte[labels.faces().length];
    for (int face = 0; face < faceLabels.length; face++) {
      faceLabels[face] = newFdiByOldFdi[labels.faces()[face]];
    }
    findJawMismatch(jaw, hypothesis.classProbabilities())
        .or(() ->
            MixedDentitionDetector.findUnreliabilityReason(
                new LabelledArch(hypothesis.arch().mesh(), faceLabels, jaw)))
        .ifPresent(reason -> {
          context.note("Tooth numbering is unreliable (confidence 0): " + reason + ".");
          Arrays.fill(confidence, 0);
        });
    context.put(
        NUMBERED,
        ToothLabels.of(scan, jaw, faceLabels, fdi -> confidence[fdi], labels.certainty()));
  }

  /** Cross-checks the jaw against the crowns' shape classification. */
  private static Optional<String> findJawMismatch(Jaw jaw, List<float[]> classProbabilities) {
    double jawProbability = 0;
    for (float[] probabilities : classProbabilities) {
      for (int type = 1; type <= ToothShapeNetwork.TYPE_COUNT; type++) {
        jawProbability +=
            probabilities[ToothShapeNetwork.getClassIndex(jaw, type)] / classProbabilities.size();
      }
    }
    return jawProbability >= 0.5
        ? Optional.empty()
        : Optional.of("most of its crowns are not shaped like " + jaw.label() + " teeth");
  }

  private static ToothNumbering.ToothCandidate createCandidate(
      Settings settings, PoseHypothesis hypothesis, int index, List<ToothBox> boxes) {
    Tooth tooth = hypothesis.teeth().get(index);
    Vec3 centre = tooth.centre();
    // Without detector scores, only the side of the midline is informative.
    var uninformativeBox =
        new ToothBox(0, 1, centre.x(), 0, centre.x(), 0, new float[Fdi.POSITIONS]).withPadding(3);
    double[] detectorLikelihoods =
        DetectionPostprocessor.computePositionLikelihoods(
            boxes.stream()
                .filter(box -> box.fdi() == tooth.fdi())
                .findFirst()
                .orElse(uninformativeBox));
    double[] weights = new double[Fdi.POSITIONS];
    Arrays.setAll(
        weights,
        position ->
            Math.pow(hypothesis.getShapeLikelihood(index, position), settings.shapeWeight())
                * Math.pow(detectorLikelihoods[position], settings.locatorWeight()));
    double total = Arrays.stream(weights).sum();
    return new ToothNumbering.ToothCandidate(
        centre.x(),
        centre.y(),
        Arrays.stream(weights).map(weight -> weight / total).toArray(),
        PoseHypothesis.FALSE_POSITIVE_LIKELIHOOD);
  }
}
