package cuspid.nn.training;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Module;
import cuspid.nn.TensorData;
import cuspid.nn.TensorScope;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The training loop. Each sample's random generator is derived from the seed, the epoch and the
 * sample's position in the epoch, so a resumed training equals an uninterrupted one.
 */
public final class Trainer<S> {
  private static final double MAX_GRADIENT_NORM = 10;
  private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(30);

  /** More passes reduce the variance of the validation loss, but take time from training. */
  private static final int MAX_VALIDATION_PASSES = 4;

  private final TrainingTask<S> task;
  private final TrainingSettings settings;
  private final DatasetSplit split;
  private final ComputeConfig compute;
  private final Progress progress;
  private final List<EpochLoss> epochs = new ArrayList<>();

  /**
   * One point of the learning curves. Epochs count from 1.
   *
   * @param parts the same for each named loss component
   */
  public record EpochLoss(
      int number, double trainingLoss, double validationLoss, Map<String, EpochLoss> parts) {}

  /** Accumulates the weighted means of a loss and of its components. */
  private static final class LossAccumulator {
    private final Map<String, LossAccumulator> components = new LinkedHashMap<>();
    private double weightedSum;
    private double totalWeight;

    void add(TrainingTask.LossTerms loss, double factor) {
      weightedSum += requireFinite(loss.total().scalar()) * factor;
      totalWeight += factor;
      loss.components()
          .forEach((name, component) ->
              getComponent(name).add(new TrainingTask.LossTerms(component, Map.of()), factor));
    }

    LossAccumulator getComponent(String name) {
      return components.computeIfAbsent(name, _ -> new LossAccumulator());
    }

    double getMean() {
      return totalWeight == 0 ? 0 : weightedSum / totalWeight;
    }

    EpochLoss toEpochLoss(LossAccumulator validation, int epochNumber) {
      Map<String, EpochLoss> componentLosses = new LinkedHashMap<>();
      components.forEach((name, component) ->
          componentLosses.put(
              name, component.toEpochLoss(validation.getComponent(name), epochNumber)));
      return new EpochLoss(epochNumber, getMean(), validation.getMean(), componentLosses);
    }
  }

  public Trainer(
      TrainingTask<S> task,
      TrainingSettings settings,
      DatasetSplit split,
      ComputeConfig compute,
      Progress progress) {
    this.task = task;
    this.settings = settings;
    this.split = split;
    this.compute = compute;
    this.progress = progress;
  }

  /** Returns the epoch with the lowest validation loss. */
  public static EpochLoss findBestEpoch(List<EpochLoss> epochs) {
    return Collections.min(epochs, Comparator.comparingDouble(EpochLoss::validationLoss));
  }

  /**
   * Trains, resuming from {@code checkpoint} if it exists, and loads the best epoch's weights into
   * the network.
   */
  public List<EpochLoss> train(Path checkpoint) throws IOException {
    Module network = task.network();
    try (var optimizer =
            new Adam(network, settings.optimizer(), settings.weightDecay(), MAX_GRADIENT_NORM);
        ExecutorService loaderPool = Executors.newFixedThreadPool(compute.threadCount())) {
      Map<String, TensorData> bestWeights =
          initialiseOrResume(TrainingCheckpoint.read(checkpoint).orElse(null), optimizer);
      long lastCheckpointNanos = 0;
      while (!isFinished()) {
        int epochNumber = epochs.size() + 1;
        EpochLoss epoch =
            trainEpoch(epochNumber, optimizer, loaderPool)
                .toEpochLoss(validateEpoch(loaderPool), epochNumber);
        epochs.add(epoch);
        if (findBestEpoch(epochs).equals(epoch)) {
          bestWeights = network.getWeights();
        }
        if (lastCheckpointNanos == 0
            || System.nanoTime() - lastCheckpointNanos > CHECKPOINT_INTERVAL.toNanos()) {
          new TrainingCheckpoint(epochs, network.getWeights(), optimizer.getWeights(), bestWeights)
              .write(checkpoint);
          lastCheckpointNanos = System.nanoTime();
        }
        plotEpoch(epoch);
      }
      network.load(compute, bestWeights);
      network.setTraining(false);
      return List.copyOf(epochs);
    }
  }

  private Map<String, TensorData> initialiseOrResume(
      @Nullable TrainingCheckpoint checkpoint, Adam optimizer) {
    Module network = task.network();
    if (checkpoint != null) {
      network.load(compute, checkpoint.networkWeights());
      optimizer.load(compute, checkpoint.optimizerState());
      epochs.addAll(checkpoint.epochs());
      epochs.forEach(this::plotEpoch);
      return checkpoint.bestWeights();
    }
    optimizer.initialise(compute, 0);
    settings
        .start()
        .ifPresentOrElse(
            model -> network.load(compute, model), () -> task.initialise(compute, settings.seed()));
    return Map.of();
  }

  private boolean isFinished() {
    return epochs.size() >= settings.epochs()
        || settings.patience() > 0
            && !epochs.isEmpty()
            && epochs.size() - findBestEpoch(epochs).number() >= settings.patience();
  }

  private LossAccumulator trainEpoch(int epoch, Adam optimizer, ExecutorService loaderPool) {
    task.network().setTraining(true);
    List<Integer> order = repeatIndices(split.training(), settings.passes());
    Collections.shuffle(order, createRandom(epoch, -1));
    int stepsPerEpoch = Math.ceilDiv(order.size(), settings.batch());
    long totalSteps = (long) stepsPerEpoch * settings.epochs();
    var losses = new LossAccumulator();
    for (int i = 0; i < stepsPerEpoch; i++) {
      long step = (epoch - 1L) * stepsPerEpoch + i + 1;
      progress.step(step - 1, totalSteps, formatProgress(epoch));
      List<S> batch = loadBatch(order, i, epoch, loaderPool);
      if (settings.augment()) {
        batch = task.augmentBatch(batch, settings.epochs() - epoch, createRandom(epoch, -2 - i));
      }
      if (!batch.isEmpty()) {
        for (List<S> microBatch : splitMicroBatches(batch)) {
          try (TensorScope _ = compute.openTrainingScope()) {
            TrainingTask.LossTerms loss = task.computeLossTerms(microBatch);
            double factor = (double) microBatch.size() / batch.size();
            losses.add(loss, factor);
            (factor < 1 ? loss.total().times(factor) : loss.total()).backward();
          }
        }
        try (TensorScope _ = compute.openInferenceScope()) {
          double factor =
              settings.schedule().computeFactor((double) step / totalSteps, settings.warmUp());
          optimizer.step(step, settings.learningRate() * factor);
        }
      }
    }
    return losses;
  }

  /** Validation samples are augmented too, with the same seeds after every epoch. */
  private LossAccumulator validateEpoch(ExecutorService loaderPool) {
    task.network().setTraining(false);
    List<Integer> order =
        repeatIndices(split.validation(), Math.min(settings.passes(), MAX_VALIDATION_PASSES));
    var losses = new LossAccumulator();
    for (int i = 0; i < Math.ceilDiv(order.size(), settings.batch()); i++) {
      progress.checkCancelled();
      for (List<S> microBatch : splitMicroBatches(loadBatch(order, i, 0, loaderPool))) {
        try (TensorScope _ = compute.openInferenceScope()) {
          losses.add(task.computeLossTerms(microBatch), microBatch.size());
        }
      }
    }
    if (losses.totalWeight == 0) {
      throw new CuspidException("the validation cases produced no samples");
    }
    return losses;
  }

  private List<List<S>> splitMicroBatches(List<S> batch) {
    int size = Math.max(1, Math.min(batch.size(), task.getMicroBatchSize()));
    return batch.stream().gather(Gatherers.windowFixed(size)).toList();
  }

  /** Creates the samples of one batch, in order, on at most {@code compute.threads()} threads. */
  private List<S> loadBatch(List<Integer> order, int index, int epoch, ExecutorService loaderPool) {
    int first = index * settings.batch();
    Executor executor = compute.threadCount() > 1 ? loaderPool : Runnable::run;
    IntFunction<CompletableFuture<List<S>>> submitCase =
        position ->
            CompletableFuture.supplyAsync(
                () ->
                    task.createSamples(
                        order.get(position), createRandom(epoch, position), settings.augment()),
                executor);
    var futures =
        IntStream.range(first, Math.min(order.size(), first + settings.batch()))
            .mapToObj(submitCase)
            .toList();
    try {
      return futures.stream().map(CompletableFuture::join).flatMap(List::stream).toList();
    } catch (CompletionException e) {
      futures.forEach(future -> future.cancel(false));
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private RandomGenerator createRandom(int epoch, int position) {
    long stream =
        new SplittableRandom(settings.seed()).nextLong() + ((long) epoch << 32) + position;
    return new SplittableRandom(stream).split();
  }

  private String formatProgress(int epoch) {
    return epochs.isEmpty()
        ? "epoch " + epoch
        : String.format(
            Locale.ROOT,
            "epoch %d, loss %.4f, validation %.4f",
            epoch,
            epochs.getLast().trainingLoss(),
            epochs.getLast().validationLoss());
  }

  private void plotEpoch(EpochLoss epoch) {
    progress.plot("training loss", epoch.number(), epoch.trainingLoss());
    progress.plot("validation loss", epoch.number(), epoch.validationLoss());
  }

  private static List<Integer> repeatIndices(List<Integer> caseIndices, int repeatCount) {
    List<Integer> order = new ArrayList<>();
    Collections.nCopies(repeatCount, caseIndices).forEach(order::addAll);
    return order;
  }

  private static double requireFinite(double loss) {
    if (!Double.isFinite(loss)) {
      throw new CuspidException(
          "the training diverged (the loss is not finite): lower learning_rate");
    }
    return loss;
  }
}
