package cuspid.nn.training;

import cuspid.data.ModelCard;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Module;
import cuspid.nn.Tensor;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * A network with its samples, loss and validation metrics.
 *
 * @param <S> a sample: an input with its target
 */
public interface TrainingTask<S> {
  Module network();

  /** Initialises the network's weights. Not called when fine-tuning a model. */
  default void initialise(ComputeConfig compute, long seed) {
    network().initialise(compute, seed);
  }

  /**
   * Creates the samples of one case. Use {@code random} as the only source of randomness. Called
   * concurrently.
   */
  List<S> createSamples(int caseIndex, RandomGenerator random, boolean augment);

  /** Applies augmentation that combines the samples of a batch, such as mosaic. */
  default List<S> augmentBatch(List<S> batch, int remainingEpochs, RandomGenerator random) {
    return batch;
  }

  /** Computes the mean loss over one or more samples. */
  Tensor computeLoss(List<S> batch);

  /** Computes the loss with its named components, each of which gets its own learning curves. */
  default LossTerms computeLossTerms(List<S> batch) {
    return new LossTerms(computeLoss(batch), Map.of());
  }

  /** A mean loss and its components, such as one for each head. */
  record LossTerms(Tensor total, Map<String, Tensor> components) {}

  /**
   * The maximum number of samples in one forward pass. Larger batches use gradient accumulation.
   */
  default int getMicroBatchSize() {
    return Integer.MAX_VALUE;
  }

  /**
   * Returns the card's account of the training data. {@code recorded} knows which cases were used,
   * but not what their images were.
   *
   * @param scores from {@link #computeScores}
   */
  default ModelCard.Training describeTraining(
      ModelCard.Training recorded, Map<String, Double> scores) {
    return recorded;
  }

  /** Computes the model card's metrics on the validation cases, with the final weights. */
  Map<String, Double> computeScores(List<Integer> validationIndices, ComputeConfig compute);
}
