package cuspid.iotn.aesthetic;

import cuspid.data.AestheticGrade;
import cuspid.networks.backbone.BackboneSettings;
import cuspid.networks.image.ImageAugmentation;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.training.TrainingTask;
import cuspid.render.RgbImage;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;

/** Trains the network by regression on the aesthetic grade. */
record GradeTrainingTask(
    AestheticGrader grader,
    BackboneSettings backbone,
    PhotoAugmentation augmentation,
    IntFunction<GradedPhoto> examples)
    implements TrainingTask<GradeTrainingTask.GradeSample> {

  /** One network input with its regression target. */
  record GradeSample(float[] image, float overjet, float target) {}

  @Override
  public IotnNetwork network() {
    return grader.network();
  }

  @Override
  public void initialise(ComputeConfig compute, long seed) {
    network().initialise(compute, seed);
    backbone.loadPretrainedWeights(network().backbone, compute);
  }

  @Override
  public List<GradeSample> createSamples(int caseIndex, RandomGenerator random, boolean augment) {
    GradedPhoto example = examples.apply(caseIndex);
    RgbImage image =
        PhotoTransforms.letterboxPhoto(example.photo(), grader.width(), grader.height());
    return List.of(
        new GradeSample(
            augment
                ? augmentation.augmentImage(image, random)
                : ImageAugmentation.toFloatRgb(image),
            grader.getOverjetInput(example.overjet()),
            grader.scale().toRegressionTarget(example.grade())));
  }

  @Override
  public Tensor computeLoss(List<GradeSample> batch) {
    return network()
        .computeLoss(
            ImageAugmentation.toBatchTensor(
                batch.stream().map(GradeSample::image).toList(), grader.width(), grader.height()),
            Tensor.stack(batch.stream().map(sample -> new float[] {sample.overjet}).toList(), 1),
            Tensor.stack(batch.stream().map(sample -> new float[] {sample.target}).toList(), 1));
  }

  @Override
  public Map<String, Double> computeScores(List<Integer> validation, ComputeConfig compute) {
    Map<String, Double> scores = new HashMap<>();
    for (int caseIndex : validation) {
      GradedPhoto example = examples.apply(caseIndex);
      AestheticGrade predicted =
          grader.predictGrade(example.photo(), example.overjet(), compute).grade();
      for (GradingScheme scale : GradingScheme.values()) {
        if (scale.indexOf(predicted) >= 0) {
          boolean correct = scale.indexOf(predicted) == scale.indexOf(example.grade());
          String name = "accuracy_" + scale.name().toLowerCase(Locale.ROOT);
          scores.merge(name, correct ? 1.0 : 0, Double::sum);
        }
      }
    }
    scores.replaceAll((_, correct) -> correct / validation.size());
    return scores;
  }
}
