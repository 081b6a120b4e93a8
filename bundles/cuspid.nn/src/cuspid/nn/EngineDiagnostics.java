package cuspid.nn;

import ai.djl.engine.Engine;
import ai.onnxruntime.OrtEnvironment;
import cuspid.data.CuspidException;
import cuspid.nn.internal.DjlEngineLoader;

/**
 * Checks the native engines for {@code cuspid doctor}. Each check returns a status line, or throws.
 */
public final class EngineDiagnostics {
  private EngineDiagnostics() {}

  public static String checkPyTorch() {
    try (TensorScope _ = ComputeConfig.SINGLE_THREAD_CPU.openInferenceScope()) {
      if (Tensor.of(new float[] {3, 4}, 2).squared().sum().scalar() != 25) {
        throw new CuspidException("PyTorch started, but computed a wrong result for 3^2 + 4^2");
      }
    }
    Engine engine = DjlEngineLoader.loadEngine("PyTorch");
    int gpuCount = engine.getGpuCount();
    return "PyTorch "
        + engine.getVersion()
        + (gpuCount > 0 ? ", CUDA devices: " + gpuCount : ", no CUDA");
  }

  public static String checkOnnxRuntime() {
    DjlEngineLoader.loadEngine("OnnxRuntime");
    // Engine.getVersion returns the constant that DJL was compiled against.
    return "ONNX Runtime " + OrtEnvironment.getEnvironment().getVersion();
  }
}
