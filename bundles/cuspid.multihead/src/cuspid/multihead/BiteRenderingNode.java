package cuspid.multihead;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.data.Bite;
import cuspid.data.BiteClasses;
import cuspid.data.BiteMeasures;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.Landmarks;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.dental.augmentation.ArchAugmentation;
import cuspid.dental.bite.OcclusionClassifier;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Renders a bite once, for reuse by all epochs and backbones. */
public final class BiteRenderingNode implements CaseNode<BiteRenderingNode.Settings> {
  static final Input<Bite> BITE = Input.of("bite", Bite.class);
  static final Input<BiteClasses> CLASSES = Input.optional("classes", BiteClasses.class);
  static final Input<Landmarks> LANDMARKS = Input.optional("landmarks", Landmarks.class);
  static final Output<RenderedBite> EXAMPLES = Output.of("examples", RenderedBite.class);

  record Settings(
      MultiViewRenderer studio,
      @Setting(value = "[front, back, right, left, upper, lower]", help = "The views to render")
          List<CameraView> views,
      @Setting(
              value = "0",
              min = 0,
              max = 100,
              help = "The number of synthetic jaw relations to add; requires landmarks")
          int relations,
      @Setting(
              value = "1",
              min = 0,
              max = 3,
              help = "The magnitude of their deviation from the original occlusion")
          double spread) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "multihead.examples",
            Settings.class,
            "Renders a bite's views, with its classes, for training")
        .citing(BiteNetwork.CITATION)
        .in(BITE, CLASSES, LANDMARKS)
        .out(EXAMPLES);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    Bite bite = context.get(BITE);
    Optional<Landmarks> landmarks = context.find(LANDMARKS);
    Optional<BiteMeasures> measures = landmarks.map(BiteRenderingNode::measureBite);
    Optional<BiteClasses> reference =
        context.results(CLASSES).stream().findFirst().map(Result::value);
    BiteClasses classes =
        reference
            .or(() -> measures.map(BiteMeasures::classes))
            .orElseThrow(() ->
                new CuspidException("no training labels: connect the classes or landmarks port"));
    Set<CameraView> cameraViews = EnumSet.noneOf(CameraView.class);
    settings
        .views()
        .forEach(
            cameraView -> cameraViews.addAll(List.of(cameraView, cameraView.getMirroredView())));
    Mesh upper = bite.getMesh(Jaw.UPPER);
    Mesh lower = bite.getMesh(Jaw.LOWER);
    MultiViewRenderer renderer = settings.studio();
    List<RenderedBite.RenderedOcclusion> occlusions = new ArrayList<>();
    occlusions.add(
        new RenderedBite.RenderedOcclusion(
            renderer.renderViews(upper, lower, cameraViews), classes, measures.orElse(null)));
    String hash = bite.contentHash();
    RandomGenerator random = new SplittableRandom(hash.hashCode());
    for (int i = 0; i < settings.relations(); i++) {
      Landmarks requiredLandmarks =
          landmarks.orElseThrow(
              () -> new CuspidException("relations above 0 requires the landmarks port"));
      MandibleTransform transform = MandibleTransform.sampleRandom(random, settings.spread());
      BiteMeasures groundTruth = measureBite(transform.applyTo(requiredLandmarks, bite.frame()));
      // Simulates the estimation error of a new scan's frame.
      Pose poseError = ArchAugmentation.samplePoseJitter(random, 1.5, 1.5, 0.5);
      var views =
          renderer.renderViews(
              upper.transformTo(poseError),
              transform.applyTo(lower).transformTo(poseError),
              cameraViews);
      occlusions.add(new RenderedBite.RenderedOcclusion(views, groundTruth.classes(), groundTruth));
    }
    context.put(EXAMPLES, new RenderedBite(hash, reference.isEmpty(), renderer, occlusions));
  }

  private static BiteMeasures measureBite(Landmarks landmarks) {
    return OcclusionClassifier.measureBite(landmarks, OcclusionClassifier.ClassThresholds.DEFAULT);
  }
}
