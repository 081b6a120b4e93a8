package cuspid.cbct.training;

import cuspid.api.GatherContext;
import cuspid.api.NodeSpec;
import cuspid.api.Problem;
import cuspid.api.Progress;
import cuspid.cbct.DetectorNetwork;
import cuspid.data.Case;
import cuspid.data.ModelCard;
import cuspid.inference.NativePredictor;
import cuspid.inference.Predictor;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Layer;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.nn.training.DatasetSplit;
import cuspid.nn.training.TrainingPipeline;
import cuspid.nn.training.TrainingSettings;
import cuspid.nn.training.TrainingTask;
import cuspid.synthesis.LabelledPatch;
import cuspid.synthesis.PatchGrid;
import cuspid.synthesis.PatchSpec;
import cuspid.synthesis.RealVolume;
import cuspid.synthesis.SyntheticPatchSampler;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/**
 * Trains a network on a mixture of synthetic and real patches. A sample is only a recipe: its patch
 * is rendered on the training device when its loss is computed.
 */
record CbctTrainingTask(
    TrainingObjective objective, Layer network, TrainingMixture mixture, Progress progress)
    implements TrainingTask<TrainingMixture.PatchSource> {

  /** Creates the specification of a training node, with its ports. */
  static <S extends Record> NodeSpec<S> createNodeSpec(
      String id, Class<S> settings, String summary) {
    return NodeSpec.of(id, settings, summary)
        .in(CbctDataset.LABELS, CbctDataset.VOLUME, CbctDataset.DETECTIONS)
        .out(TrainingPipeline.MODEL, TrainingPipeline.CURVES);
  }

  /** Checks a {@code patch} setting. */
  static List<Problem> checkPatchSize(List<Integer> sizes) {
    return sizes.size() == 3
            && sizes.stream().allMatch(size -> size % DetectorNetwork.SIZE_MULTIPLE == 0)
        ? List.of()
        : List.of(
            new Problem(
                "patch",
                sizes + " is not three multiples of 16",
                "Give x, y and z, such as [64, 64, 96]."));
  }

  static PatchGrid toGrid(List<Integer> sizes, double spacing) {
    return new PatchGrid(sizes.get(2), sizes.get(1), sizes.get(0), spacing);
  }

  /** Runs a training node. */
  static void trainModel(
      GatherContext context,
      TrainingObjective objective,
      SamplingSettings sampling,
      TrainingSettings training)
      throws IOException {
    training.start().ifPresent(model -> model.requireTask(objective.getModelSpec().task()));
    try (var dataset = new CbctDataset(context, objective, sampling.minConfidence())) {
      List<TrainingCase> cases = dataset.loadCases();
      List<Case> subjects = cases.stream().map(TrainingCase::subject).toList();
      DatasetSplit split =
          DatasetSplit.splitByPatient(
              subjects,
              index -> cases.get(index).isReference(),
              training.folds(),
              training.fold(),
              training.seed());
      var mixture = new TrainingMixture(cases, sampling, split, training.start());
      TrainingPipeline.run(
          context,
          training,
          new TrainingPipeline.TrainingCohort(
              subjects, cases.stream().map(TrainingCase::hash).toList(), split),
          objective.getModelSpec(),
          new CbctTrainingTask(objective, objective.createNetwork(), mixture, context.progress()));
    }
  }

  @Override
  public List<TrainingMixture.PatchSource> createSamples(
      int caseIndex, RandomGenerator random, boolean augment) {
    return List.of(mixture.drawSource(caseIndex, random, augment));
  }

  @Override
  public Tensor computeLoss(List<TrainingMixture.PatchSource> batch) {
    return computeLossTerms(batch).total();
  }

  @Override
  public LossTerms computeLossTerms(List<TrainingMixture.PatchSource> batch) {
    List<Tensor> examples =
        batch.stream()
            .map(source -> TensorScope.evaluateScoped(() -> createExample(source)))
            .toList();
    Map<String, Tensor> terms = objective.computeLossTerms(network, Tensor.stack(0, examples));
    return new LossTerms(
        terms.values().stream().reduce(Tensor::plus).orElseThrow(),
        terms.size() > 1 ? terms : Map.of());
  }

  private Tensor createExample(TrainingMixture.PatchSource source) {
    RandomGenerator random = new SplittableRandom(source.seed());
    var spec = new PatchSpec(objective.getPatchGrid(), objective.getJitter(), source.augment());
    RealVolume volume = source.volume();
    RealVolume background = source.background();
    LabelledPatch patch =
        volume != null
            ? volume.drawPatch(
                spec, random.nextDouble() < objective.getUntargetedFraction(), random)
            : SyntheticPatchSampler.drawPatch(
                source.anatomy(),
                spec,
                background == null ? null : background.drawBackground(spec, random),
                random);
    return objective.createExample(patch, source.augment(), random);
  }

  /** Returns the mean scores over the teeth of the real validation volumes, if there are any. */
  @Override
  public Map<String, Double> computeScores(List<Integer> validationIndices, ComputeConfig compute) {
    // The predictor is not closed, because the pipeline owns the network.
    Predictor predictor = new NativePredictor("the trained model", network, compute);
    return mixture.getScoredImages().stream()
        .flatMap(image -> objective.scoreTeeth(predictor, image.loader().get(), progress).stream())
        .flatMap(scores -> scores.entrySet().stream())
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.averagingDouble(Map.Entry::getValue)));
  }

  @Override
  public ModelCard.Training describeTraining(
      ModelCard.Training recorded, Map<String, Double> scores) {
    Map<String, Double> realScores = new TreeMap<>(scores);
    realScores.remove("loss");
    return mixture.describeTraining(recorded, realScores);
  }
}
