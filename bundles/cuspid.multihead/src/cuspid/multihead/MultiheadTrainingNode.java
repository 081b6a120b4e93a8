package cuspid.multihead;

import cuspid.api.Context;
import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.data.BiteTrait;
import cuspid.data.CuspidException;
import cuspid.data.Findings;
import cuspid.data.Table;
import cuspid.networks.backbone.BackboneSettings;
import cuspid.nn.training.DatasetSplit;
import cuspid.nn.training.StratifiedSplitter;
import cuspid.nn.training.TrainingPipeline;
import cuspid.nn.training.TrainingSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Trains the network on a stratified split by patient. */
public final class MultiheadTrainingNode implements GatherNode<MultiheadTrainingNode.Settings> {
  static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);

  /** Each head's input views. A head without any is omitted. */
  record HeadViewSettings(
      @Setting(value = "[right]", help = "The views for the right Angle class")
          List<CameraView> right,
      @Setting(value = "[left]", help = "The views for the left Angle class") List<CameraView> left,
      @Setting(value = "[front, right, left]", help = "The views for the anterior bite")
          List<CameraView> anterior,
      @Setting(
              value = "[front, back, right, left, upper, lower]",
              help = "The views for the transverse bite")
          List<CameraView> transverse,
      @Setting(value = "[front, upper, lower]", help = "The views for the midline")
          List<CameraView> midline) {

    List<CameraView> getViews(BiteTrait trait) {
      return List.of(right, left, anterior, transverse, midline).get(trait.ordinal()).stream()
          .distinct()
          .toList();
    }
  }

  record Settings(
      BackboneSettings encoder,
      HeadViewSettings views,
      @Setting(
              value = "1",
              min = 1,
              max = 16,
              help = "The number of vertical strips in which a view's features are pooled")
          int strips,
      @Setting(value = "128", min = 4, max = 1024, help = "The size of each head's hidden layer")
          int hidden,
      @Setting(
              value = "2",
              min = 0,
              max = 10,
              help = "The focal loss's gamma; 0 gives cross-entropy")
          double focus,
      @Setting(
              value = "0",
              min = 0,
              help = "The weight of the auxiliary regression loss, for examples with landmarks")
          double measureWeight,
      ViewAugmentation augmentation,
      @Setting(value = "true", help = "Hold out the fold after the validation fold for testing")
          boolean testFold,
      @Setting(
              value = "2",
              min = 1,
              unit = "cases",
              help = "The micro-batch size for gradient accumulation")
          int atOnce,
      TrainingSettings training) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "multihead.train",
            Settings.class,
            "Trains a multi-head CNN to classify bites from their views")
        .citing(BiteNetwork.CITATION)
        .in(BiteCohort.EXAMPLES)
        .out(TrainingPipeline.MODEL, TrainingPipeline.CURVES, FINDINGS);
  }

  @Override
  public List<Problem> check(Settings settings) {
    List<Problem> problems = new ArrayList<>();
    if (settings.testFold() && settings.training().folds() < 3) {
      problems.add(
          new Problem(
              "folds", "no fold remains for training", "Use 3 or more, or set test_fold: false."));
    }
    return problems;
  }

  @Override
  public String fingerprint(Settings settings) {
    return settings.encoder().computeFingerprint();
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    var cohort = new BiteCohort(context);
    TrainingSettings training = settings.training();
    DatasetSplit split =
        new StratifiedSplitter(cohort.cases, cohort.labels)
            .createSplit(training.folds(), training.fold(), training.seed(), settings.testFold());
    var config =
        new BiteNetworkConfig(
            settings.encoder().getBackboneId(),
            cohort.getRenderer(),
            selectHeads(settings, cohort, split, context),
            settings.strips(),
            settings.hidden());
    Table curves =
        TrainingPipeline.run(
            context,
            training,
            new TrainingPipeline.TrainingCohort(
                cohort.cases, cohort.hashes, cohort.repeatPerExample(split)),
            config.toModelSpec(settings.encoder().getPretrainingData()),
            new BiteTrainingTask(new BiteNetwork(config), cohort, settings));
    context.put(
        FINDINGS, MultiheadTrainingReport.of(context.name(), cohort, split, config, curves));
  }

  /** A head with fewer than two classes in the training set cannot be trained, so it is omitted. */
  private static Map<BiteTrait, List<CameraView>> selectHeads(
      Settings settings, BiteCohort cohort, DatasetSplit split, Context context) {
    Map<BiteTrait, List<CameraView>> heads = new EnumMap<>(BiteTrait.class);
    for (BiteTrait trait : BiteTrait.values()) {
      if (cohort.getObservedClasses(trait, split.training()).size() < 2) {
        context.note(
            "There is no "
                + trait.getKey()
                + " head: the training cases have fewer than two of its classes.");
      } else if (!settings.views().getViews(trait).isEmpty()) {
        heads.put(trait, settings.views().getViews(trait));
      }
    }
    if (heads.isEmpty()) {
      throw new CuspidException(
          "no head has both input views and at least two classes in the training set");
    }
    return heads;
  }
}
