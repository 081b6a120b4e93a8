package cuspid.nn.training;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Progress;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.nn.Activation;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import cuspid.nn.Linear;
import cuspid.nn.Module;
import cuspid.nn.Tensor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainerTest {
  private static final DatasetSplit SPLIT =
      new DatasetSplit(List.of(0, 1, 2, 3, 4, 5), List.of(6, 7));

  @TempDir Path directory;

  /** Fits y = slope * x + 1. The validation cases may have a different slope. */
  private record LinearRegressionTask(Linear network, double validationSlope)
      implements TrainingTask<float[]> {
    LinearRegressionTask(double validationSlope) {
      this(new Linear(1, 1, Activation.NONE), validationSlope);
    }

    @Override
    public List<float[]> createSamples(int caseIndex, RandomGenerator random, boolean augment) {
      double x = random.nextDouble(-1, 1);
      return List.of(
          new float[] {(float) x, (float) ((caseIndex < 6 ? 2 : validationSlope) * x + 1)});
    }

    @Override
    public Tensor computeLoss(List<float[]> batch) {
      Tensor pairs = Tensor.stack(batch, 2);
      return network.forward(pairs.slice(1, 0, 1)).minus(pairs.slice(1, 1, 2)).squared().mean();
    }

    @Override
    public Map<String, Double> computeScores(List<Integer> validation, ComputeConfig compute) {
      return Map.of();
    }

    float getSlope() {
      return network.getWeights().get("weight").values()[0];
    }
  }

  private List<Trainer.EpochLoss> train(
      TrainingTask<float[]> regression,
      int patience,
      long seed,
      String checkpointName,
      Progress progress)
      throws IOException {
    return train(
        regression, patience, seed, checkpointName, progress, ComputeConfig.SINGLE_THREAD_CPU);
  }

  private List<Trainer.EpochLoss> train(
      TrainingTask<float[]> regression,
      int patience,
      long seed,
      String checkpointName,
      Progress progress,
      ComputeConfig compute)
      throws IOException {
    var settings =
        new TrainingSettings(
            40,
            2,
            3,
            Adam.OptimizerType.ADAMW,
            0.1,
            0,
            LearningRateSchedule.COSINE,
            0.05,
            patience,
            true,
            4,
            1,
            seed,
            Optional.empty(),
            "",
            List.of(),
            "",
            new DeviceSettings("cpu"));
    return new Trainer<>(regression, settings, SPLIT, compute, progress)
        .train(directory.resolve(checkpointName));
  }

  @Test
  void fitsALinearFunction() throws IOException {
    var regression = new LinearRegressionTask(2);
    assertEquals(40, train(regression, 0, 1, "a", Progress.NONE).size());
    assertEquals(2, regression.getSlope(), 0.01);
  }

  @Test
  void resumedTrainingEqualsUninterruptedTraining() throws IOException {
    var baseline = new LinearRegressionTask(2);
    List<Trainer.EpochLoss> uninterrupted = train(baseline, 0, 1, "a", Progress.NONE);
    Progress cancelling =
        (completedSteps, _, _) -> {
          if (completedSteps == 30) {
            throw new CancellationException();
          }
        };
    assertThrows(
        CancellationException.class,
        () -> train(new LinearRegressionTask(2), 0, 1, "b", cancelling));
    var resumed = new LinearRegressionTask(2);
    List<Long> steps = new ArrayList<>();
    assertEquals(
        uninterrupted,
        train(resumed, 0, 1, "b", (completedSteps, _, _) -> steps.add(completedSteps)));
    assertEquals(baseline.getSlope(), resumed.getSlope());
    assertTrue(steps.getFirst() > 0);
    assertNotEquals(uninterrupted, train(new LinearRegressionTask(2), 0, 2, "c", Progress.NONE));
  }

  @Test
  void corruptCheckpointFailsTheTrainingAndIsNotOverwritten() throws IOException {
    train(new LinearRegressionTask(2), 0, 1, "a", Progress.NONE);
    Path checkpoint = directory.resolve("a");
    byte[] valid = Files.readAllBytes(checkpoint);
    byte[] corruptWeights = valid.clone();
    corruptWeights[valid.length - 18] ^= 64;
    byte[] corruptEpoch = valid.clone();
    corruptEpoch[new String(valid, StandardCharsets.ISO_8859_1).indexOf(":1,") + 1] = '7';
    for (byte[] corrupt : List.of(corruptWeights, corruptEpoch, Arrays.copyOf(valid, 40))) {
      Files.write(checkpoint, corrupt);
      var error =
          assertThrows(
              CuspidException.class,
              () -> train(new LinearRegressionTask(2), 0, 1, "a", Progress.NONE));
      assertTrue(error.getMessage().contains(checkpoint + " is corrupt"), error.getMessage());
      assertArrayEquals(corrupt, Files.readAllBytes(checkpoint));
    }
  }

  /** The same task, which runs {@code observer} on each thread that creates a sample. */
  private record ObservedTask(LinearRegressionTask delegate, Runnable observer)
      implements TrainingTask<float[]> {
    @Override
    public Module network() {
      return delegate.network();
    }

    @Override
    public List<float[]> createSamples(int caseIndex, RandomGenerator random, boolean augment) {
      observer.run();
      return delegate.createSamples(caseIndex, random, augment);
    }

    @Override
    public Tensor computeLoss(List<float[]> batch) {
      return delegate.computeLoss(batch);
    }

    @Override
    public Map<String, Double> computeScores(List<Integer> validation, ComputeConfig compute) {
      return Map.of();
    }
  }

  @Test
  void samplesAreCreatedOnTheRequestedNumberOfThreads() throws IOException {
    List<Trainer.EpochLoss> expected = train(new LinearRegressionTask(2), 0, 1, "a", Progress.NONE);
    for (int threadCount : List.of(2, 5)) {
      Set<Thread> threads = ConcurrentHashMap.newKeySet();
      var task =
          new ObservedTask(new LinearRegressionTask(2), () -> threads.add(Thread.currentThread()));
      assertEquals(
          expected,
          train(
              task, 0, 1, "b" + threadCount, Progress.NONE, new ComputeConfig("cpu", threadCount)));
      assertEquals(threadCount, threads.size());
    }
  }

  @Test
  void exceptionFromALoaderThreadReachesTheCallerUnwrapped() {
    var expected = new CuspidException("unreadable case");
    var task =
        new ObservedTask(
            new LinearRegressionTask(2),
            () -> {
              throw expected;
            });
    assertEquals(
        expected,
        assertThrows(
            CuspidException.class,
            () -> train(task, 0, 1, "a", Progress.NONE, new ComputeConfig("cpu", 2))));
  }

  @Test
  void stopsEarlyAndKeepsTheBestEpoch() throws IOException {
    var regression = new LinearRegressionTask(0.5);
    List<Trainer.EpochLoss> epochs = train(regression, 4, 1, "a", Progress.NONE);
    assertEquals(Trainer.findBestEpoch(epochs).number() + 4, epochs.size());
    assertTrue(regression.getSlope() < 1.5, "the slope should be below the training cases' 2");
  }

  @Test
  void foldsGroupByPatientAndValidateEachCaseOnce() {
    List<Case> cases =
        IntStream.range(0, 22)
            .mapToObj(i -> new Case("c" + i, "p" + i / 2, "set", Map.of()))
            .toList();
    List<Integer> validated = new ArrayList<>();
    for (int fold = 1; fold <= 3; fold++) {
      DatasetSplit split = DatasetSplit.splitByPatient(cases, 3, fold, 7);
      split.validation().forEach(i -> assertTrue(split.validation().contains(i ^ 1)));
      assertEquals(22, split.training().size() + split.validation().size());
      validated.addAll(split.validation());
    }
    assertEquals(IntStream.range(0, 22).boxed().toList(), validated.stream().sorted().toList());
    assertThrows(
        CuspidException.class, () -> DatasetSplit.splitByPatient(cases.subList(0, 2), 3, 1, 7));
  }

  /** The same regression in micro-batches of two, with half the loss as its only component. */
  private record MicroBatchTask(LinearRegressionTask delegate) implements TrainingTask<float[]> {
    @Override
    public Module network() {
      return delegate.network();
    }

    @Override
    public List<float[]> createSamples(int caseIndex, RandomGenerator random, boolean augment) {
      return delegate.createSamples(caseIndex, random, augment);
    }

    @Override
    public Tensor computeLoss(List<float[]> batch) {
      assertTrue(batch.size() <= 2);
      return delegate.computeLoss(batch);
    }

    @Override
    public LossTerms computeLossTerms(List<float[]> batch) {
      return new LossTerms(computeLoss(batch), Map.of("half", computeLoss(batch).times(0.5)));
    }

    @Override
    public int getMicroBatchSize() {
      return 2;
    }

    @Override
    public Map<String, Double> computeScores(List<Integer> validation, ComputeConfig compute) {
      return Map.of();
    }
  }

  @Test
  void gradientAccumulationMatchesFullBatchesAndRecordsComponents() throws IOException {
    Trainer.EpochLoss baseline =
        train(new LinearRegressionTask(2), 0, 1, "a", Progress.NONE).get(2);
    Trainer.EpochLoss accumulated =
        train(new MicroBatchTask(new LinearRegressionTask(2)), 0, 1, "b", Progress.NONE).get(2);
    assertEquals(baseline.trainingLoss(), accumulated.trainingLoss(), 1e-5);
    assertEquals(baseline.validationLoss(), accumulated.validationLoss(), 1e-5);
    assertEquals(
        baseline.validationLoss() / 2, accumulated.parts().get("half").validationLoss(), 1e-5);
  }

  @Test
  void schedulesWarmUpAndDecay() {
    assertEquals(0.5, LearningRateSchedule.CONSTANT.computeFactor(0.05, 0.1), 1e-12);
    assertEquals(0.505, LearningRateSchedule.COSINE.computeFactor(0.5, 0.1), 1e-12);
    assertEquals(0.01, LearningRateSchedule.LINEAR.computeFactor(1, 0.1), 1e-12);
  }
}
