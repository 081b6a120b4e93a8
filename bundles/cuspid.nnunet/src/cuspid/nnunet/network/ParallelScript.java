package cuspid.nnunet.network;

import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/**
 * Splits a TorchScript loop over independent blocks between threads. They synchronise once, where
 * libtorch's own threads would after each of the loop's small operators.
 */
public final class ParallelScript {
  private static final ExecutorService WORKERS =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("nnunet-", 0).factory());

  private ParallelScript() {}

  /**
   * Runs {@code script}, which writes its results into {@code inputs}. Its variables {@code worker}
   * and {@code workers} are this thread's index and the thread count, at most {@code blockCount}.
   */
  public static void runScript(String script, int blockCount, Tensor... inputs) {
    ComputeConfig compute = TensorScope.getCurrent().getComputeConfig();
    int workerCount =
        "cpu".equals(compute.device()) ? Math.min(compute.threadCount(), blockCount) : 1;
    if (workerCount <= 1) {
      runWorker(script, 0, 1, compute, inputs);
      return;
    }
    var share = new ComputeConfig(compute.device(), compute.threadCount() / workerCount);
    CompletableFuture.allOf(
            IntStream.range(0, workerCount)
                .mapToObj(worker ->
                    CompletableFuture.runAsync(
                        () -> runWorker(script, worker, workerCount, share, inputs), WORKERS))
                .toArray(CompletableFuture[]::new))
        .join();
  }

  private static void runWorker(
      String script, int worker, int workerCount, ComputeConfig compute, Tensor... inputs) {
    try (TensorScope _ = compute.openInferenceScope()) {
      Tensor.runScript("worker, workers = " + worker + ", " + workerCount + "\n" + script, inputs);
    }
  }
}
