package cuspid.nn;

import cuspid.nn.internal.TorchScriptRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Owns the tensors that its thread creates while it is open, and frees them when it closes. */
public final class TensorScope implements AutoCloseable {
  private static final ThreadLocal<@Nullable TensorScope> INNERMOST = new ThreadLocal<>();

  private final @Nullable TensorScope parent = INNERMOST.get();
  private final ComputeConfig compute;
  private final boolean gradientsEnabled;
  private final List<Tensor> tensors = new ArrayList<>();

  TensorScope(ComputeConfig compute, boolean gradientsEnabled) {
    this.compute = compute;
    this.gradientsEnabled = gradientsEnabled;
    TorchScriptRunner.configureThread(gradientsEnabled, compute.threadCount());
    INNERMOST.set(this);
  }

  /** The innermost open scope of this thread. */
  public static TensorScope getCurrent() {
    TensorScope scope = INNERMOST.get();
    if (scope == null) {
      throw new IllegalStateException(
          "No TensorScope is open on this thread: open one with ComputeConfig");
    }
    return scope;
  }

  /**
   * Evaluates {@code computation} and frees its intermediate tensors, which keeps inference within
   * the CPU cache.
   */
  public static Tensor evaluateScoped(Supplier<Tensor> computation) {
    TensorScope outer = getCurrent();
    try (TensorScope inner = new TensorScope(outer.compute, outer.gradientsEnabled)) {
      Tensor result = computation.get();
      if (inner.tensors.remove(result)) {
        outer.addTensor(result);
      }
      return result;
    }
  }

  public ComputeConfig getComputeConfig() {
    return compute;
  }

  void addTensor(Tensor tensor) {
    tensors.add(tensor);
  }

  /** Transfers ownership of {@code tensor} to the caller, who must free it. */
  Tensor releaseTensor(Tensor tensor) {
    tensors.remove(tensor);
    return tensor;
  }

  @Override
  public void close() {
    tensors.forEach(Tensor::free);
    INNERMOST.set(parent);
    if (parent != null) {
      TorchScriptRunner.configureThread(parent.gradientsEnabled, parent.compute.threadCount());
    }
  }
}
