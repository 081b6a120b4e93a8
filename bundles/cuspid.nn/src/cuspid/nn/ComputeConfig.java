package cuspid.nn;

import cuspid.data.CuspidException;

/**
 * The device that holds tensors, and the number of threads that operate on them.
 *
 * @param device {@code cpu}, {@code mps}, {@code cuda} or {@code cuda:N}
 */
public record ComputeConfig(String device, int threadCount) {
  public static final ComputeConfig SINGLE_THREAD_CPU = new ComputeConfig("cpu", 1);

  public ComputeConfig {
    if (!isValidDevice(device)) {
      throw new CuspidException(
          "'" + device + "' is not a valid device: use cpu, cuda, cuda:N or mps");
    }
  }

  static boolean isValidDevice(String name) {
    return name.matches("cpu|mps|cuda(:\\d{1,2})?");
  }

  /** Opens a scope in which no gradients are recorded. */
  public TensorScope openInferenceScope() {
    return new TensorScope(this, false);
  }

  /** Opens a scope in which gradients are recorded. */
  public TensorScope openTrainingScope() {
    return new TensorScope(this, true);
  }
}
