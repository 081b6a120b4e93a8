package cuspid.iotn.aesthetic;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Problem;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.networks.backbone.BackboneRegistry;
import cuspid.networks.backbone.BackboneSettings;
import cuspid.nn.training.DatasetSplit;
import cuspid.nn.training.ModelSpec;
import cuspid.nn.training.TrainingPipeline;
import cuspid.nn.training.TrainingSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Trains the aesthetic network on graded photographs. */
public final class IotnTrainingNode implements GatherNode<IotnTrainingNode.Settings> {
  /** Model card parameters from which the learning curves are plotted. */
  public static final String TRAINING_SIZE_PARAMETER = "training_photographs";

  public static final String AUGMENTATION_PARAMETER = "varied";

  static final Input<GradedPhoto> EXAMPLES = Input.of("examples", GradedPhoto.class);

  record Settings(
      BackboneSettings backbone,
      @Setting(
              value = "grades",
              help = "The target classes: the ten grades (schemes 0 and 1), or groups (scheme 2)")
          GradingScheme classes,
      @Setting(value = "true", help = "Whether the overjet is an additional network input")
          boolean overjet,
      @Setting(
              value = "256",
              min = AestheticGrader.MIN_IMAGE_SIZE,
              max = AestheticGrader.MAX_IMAGE_SIZE,
              unit = "pixels",
              help = "The width of the letterboxed input image")
          int width,
      @Setting(
              value = "192",
              min = AestheticGrader.MIN_IMAGE_SIZE,
              max = AestheticGrader.MAX_IMAGE_SIZE,
              unit = "pixels",
              help = "The height of the letterboxed input image")
          int height,
      @Setting(
              value = "0.5",
              min = 0,
              max = 1,
              help = "The probability of each of the paper's augmentations")
          double filterChance,
      @Setting(
              value = "false",
              help = "Also flip photographs horizontally, which the paper does not")
          boolean mirror,
      @Setting(
              value = "true",
              help = "Oversample training photographs until all grades are equally frequent")
          boolean upsample,
      @Setting(
              value = "1",
              min = 0.01,
              max = 1,
              help = "The fraction of the training set that is used; sweep it for a learning curve")
          double share,
      @Setting(
              value = "5",
              min = 0,
              help = "One patient in this many is held out for testing; 0 for no test set")
          int testFolds,
      TrainingSettings training) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "iotn.train", Settings.class, "Trains a network to grade the aesthetic component")
        .citing(AestheticGrader.CITATION)
        .in(EXAMPLES)
        .out(TrainingPipeline.MODEL, TrainingPipeline.CURVES);
  }

  @Override
  public List<Problem> check(Settings settings) {
    List<Problem> problems = new ArrayList<>();
    if (settings.testFolds() == 1) {
      problems.add(
          new Problem("test_folds", "test_folds 1 leaves no training cases", "Use 0, or 5."));
    }
    return problems;
  }

  @Override
  public String fingerprint(Settings settings) {
    return settings.backbone().computeFingerprint();
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    List<Case> cases = new ArrayList<>();
    List<Result<GradedPhoto>> results = new ArrayList<>();
    List<Integer> grades = new ArrayList<>();
    List<String> hashes = new ArrayList<>();
    List<Boolean> hasRequiredInputs = new ArrayList<>();
    Map<String, String> caseIdByHash = new HashMap<>();
    for (Case subject : context.cases()) {
      context.progress().checkCancelled();
      Result<GradedPhoto> result = context.results(EXAMPLES, subject).getFirst();
      if (result.failure().isPresent()) {
        continue;
      }
      GradedPhoto example = result.value();
      String duplicateOf = caseIdByHash.putIfAbsent(example.hash(), subject.id());
      if (duplicateOf != null) {
        context.note(
            subject.id()
                + " is excluded from training: its photograph is a duplicate of "
                + duplicateOf);
        continue;
      }
      cases.add(subject);
      results.add(result);
      grades.add(example.grade().low());
      hashes.add(example.hash());
      hasRequiredInputs.add(example.overjet() != null || !settings.overjet());
    }
    if (hasRequiredInputs.contains(false)) {
      throw new CuspidException(
          cases.get(hasRequiredInputs.indexOf(false)).id()
              + " has no overjet; provide overjet_mm for every photograph, or set overjet: false");
    }
    TrainingSettings training = settings.training();
    var splitter = new GradeSplitter(cases, grades, training.seed());
    DatasetSplit split =
        splitter.subsampleTraining(
            splitter.createSplit(settings.testFolds(), training.folds(), training.fold()),
            settings.share());
    String backbone = settings.backbone().getBackboneId();
    if (!BackboneRegistry.getDescriptor(backbone).repository().isEmpty()
        && !settings.backbone().usesPretrainedWeights()) {
      context.note(backbone + " starts from random weights; see cuspid models pull");
    }
    var network = new IotnNetwork(BackboneRegistry.createBackbone(backbone), settings.overjet());
    var grader =
        new AestheticGrader(network, settings.classes(), settings.width(), settings.height());
    Map<String, Object> parameters = new HashMap<>(grader.getCardParameters());
    parameters.put("backbone", backbone);
    parameters.put("pretraining", settings.backbone().getPretrainingData());
    parameters.put(TRAINING_SIZE_PARAMETER, split.training().size());
    parameters.put(
        AUGMENTATION_PARAMETER,
        (training.augment() ? "augmented" : "plain") + (settings.upsample() ? ", up-sampled" : ""));
    var augmentation = new PhotoAugmentation(settings.filterChance(), settings.mirror());
    TrainingPipeline.run(
        context,
        training,
        new TrainingPipeline.TrainingCohort(
            cases, hashes, settings.upsample() ? splitter.oversampleTraining(split) : split),
        new ModelSpec(AestheticGrader.TASK, "iotn", parameters, AestheticGrader.INPUT),
        new GradeTrainingTask(
            grader, settings.backbone(), augmentation, index -> results.get(index).value()));
  }
}
