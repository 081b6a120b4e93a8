package cuspid.multihead;

import cuspid.data.BiteDiagnosis;
import cuspid.data.BiteTrait;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import cuspid.nn.training.LossFunctions;
import cuspid.nn.training.TrainingTask;
import cuspid.stats.ClassificationResult;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Trains all heads jointly. A head gets no gradient from a bite without its label. */
record BiteTrainingTask(
    BiteNetwork network, BiteCohort cohort, MultiheadTrainingNode.Settings settings)
    implements TrainingTask<BiteSample> {
  @Override
  public void initialise(ComputeConfig compute, long seed) {
    network.initialise(compute, seed);
    settings.encoder().loadPretrainedWeights(network.backbone, compute);
  }

  @Override
  public List<BiteSample> createSamples(int caseIndex, RandomGenerator random, boolean augment) {
    List<RenderedBite.RenderedOcclusion> examples = cohort.getExamples(caseIndex).occlusions();
    ViewAugmentation augmentation = augment ? settings.augmentation() : ViewAugmentation.NONE;
    return List.of(
        augmentation.createSample(
            examples.get(random.nextInt(examples.size())), network.config, random));
  }

  @Override
  public int getMicroBatchSize() {
    return settings.atOnce();
  }

  @Override
  public Tensor computeLoss(List<BiteSample> batch) {
    return computeLossTerms(batch).total();
  }

  @Override
  public LossTerms computeLossTerms(List<BiteSample> batch) {
    Tensor features =
        network.extractFeatures(
            batch.stream().flatMap(sample -> sample.images().stream()).toList());
    Map<String, Tensor> headLosses = new LinkedHashMap<>();
    network
        .forwardHeads(features)
        .forEach((trait, headOutput) ->
            headLosses.put(trait.getKey(), computeHeadLoss(trait, headOutput, batch)));
    return new LossTerms(
        headLosses.values().stream().reduce(Tensor::plus).orElseThrow(), headLosses);
  }

  private Tensor computeHeadLoss(BiteTrait trait, Tensor headOutput, List<BiteSample> batch) {
    int classCount = trait.getClassNames().size();
    Tensor targets =
        Tensor.stack(
            batch.stream().map(sample -> sample.getOneHotTarget(trait)).toList(), classCount);
    Tensor focal =
        LossFunctions.computeFocalLoss(
                headOutput.slice(1, 0, classCount), targets, settings.focus())
            .mean();
    Tensor auxiliaryTargets =
        Tensor.stack(
            batch.stream().map(sample -> sample.getAuxiliaryTargets(trait)).toList(),
            2,
            BiteSample.AUXILIARY_OUTPUTS);
    Tensor residuals =
        headOutput
            .slice(1, classCount, classCount + BiteSample.AUXILIARY_OUTPUTS)
            .minus(auxiliaryTargets.select(1, 0))
            .times(auxiliaryTargets.select(1, 1));
    // Charbonnier loss: quadratic near zero and linear further out; unknown measurements are
    // masked.
    Tensor auxiliaryLoss = residuals.squared().plus(0.01).sqrt().plus(-0.1).sum(1).mean();
    return focal.plus(auxiliaryLoss.times(settings.measureWeight()));
  }

  @Override
  public Map<String, Double> computeScores(List<Integer> validation, ComputeConfig compute) {
    Map<BiteTrait, List<ClassificationResult.ClassPrediction>> predictions =
        new EnumMap<>(BiteTrait.class);
    for (int caseIndex : validation) {
      RenderedBite.RenderedOcclusion example =
          cohort.getExamples(caseIndex).occlusions().getFirst();
      try (TensorScope _ = compute.openInferenceScope()) {
        network
            .predictProbabilities(network.extractFeatures(example.views()))
            .forEach((trait, probabilities) -> {
              int groundTruth = trait.getClassIndex(example.classes());
              if (groundTruth != BiteTrait.UNKNOWN) {
                predictions
                    .computeIfAbsent(trait, _ -> new ArrayList<>())
                    .add(
                        new ClassificationResult.ClassPrediction(
                            "", groundTruth, BiteDiagnosis.argmax(probabilities), probabilities));
              }
            });
      }
    }
    Map<String, Double> scores = new HashMap<>();
    predictions.forEach((trait, traitPredictions) ->
        scores.put(
            trait.getKey() + "_macro_f1",
            new ClassificationResult(trait.getClassNames(), traitPredictions)
                .computeMetric(ClassificationResult.ClassificationMetric.F1)));
    return scores;
  }
}
