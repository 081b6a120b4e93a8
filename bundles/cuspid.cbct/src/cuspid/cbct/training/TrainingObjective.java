package cuspid.cbct.training;

import cuspid.api.Progress;
import cuspid.data.Vec3;
import cuspid.inference.Predictor;
import cuspid.nn.Layer;
import cuspid.nn.Tensor;
import cuspid.nn.training.LossFunctions;
import cuspid.nn.training.ModelSpec;
import cuspid.synthesis.LabelledPatch;
import cuspid.synthesis.PatchGrid;
import cuspid.synthesis.RandomParameters;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** What differs between the training of the detector and that of a fine segmenter. */
interface TrainingObjective {
  ModelSpec getModelSpec();

  Layer createNetwork();

  /** Returns the grid on which patches are drawn. */
  PatchGrid getPatchGrid();

  /** Returns the largest distance, along each axis, of the target from a patch's centre. */
  Vec3 getJitter();

  /** Returns how many millimetres of a real volume are kept around its teeth. */
  double getContextMargin();

  /** Returns the fraction of real patches that are drawn around a random point, not a tooth. */
  double getUntargetedFraction();

  /** Returns the input channels and the targets of one patch, shaped [z, y, x, channel]. */
  Tensor createExample(LabelledPatch patch, boolean augment, RandomGenerator random);

  /** Computes the named terms of the loss for stacked examples; the loss is their sum. */
  Map<String, Tensor> computeLossTerms(Layer network, Tensor examples);

  /** Runs the inference pipeline on a whole volume, and returns the scores of each usable tooth. */
  List<Map<String, Double>> scoreTeeth(
      Predictor predictor, LabelledVolume volume, Progress progress);

  /** Returns the network's output for the first {@code inputChannelCount} channels. */
  static Tensor predictExamples(Layer network, Tensor examples, int inputChannelCount) {
    return network.forward(examples.slice(4, 0, inputChannelCount).copy().permute(0, 4, 1, 2, 3));
  }

  /**
   * Returns the weighted binary cross-entropy times {@code factor}, plus each sample's Dice loss.
   */
  static Tensor computeMaskLoss(Tensor logits, Tensor mask, Tensor weights, double factor) {
    Tensor probabilities = logits.sigmoid();
    Tensor intersection = probabilities.times(mask).times(weights).flatten(1).sum(1);
    Tensor cardinality = probabilities.plus(mask).times(weights).flatten(1).sum(1);
    Tensor dice = intersection.times(2).plus(10).divide(cardinality.plus(10)).mean();
    Tensor crossEntropy =
        LossFunctions.computeBinaryCrossEntropy(logits, mask).times(weights).mean();
    return crossEntropy.times(factor).minus(dice).plus(1);
  }

  /** Imitates the error of normalising an unknown volume: a log-uniform gain, and an offset. */
  static Tensor perturbScale(Tensor image, double logGain, double offset) {
    return image
        .times(RandomParameters.toScalar(Math.exp(logGain)))
        .plus(RandomParameters.toScalar(offset));
  }
}
