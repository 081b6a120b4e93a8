package cuspid.nn;

import ai.djl.Device;
import ai.djl.MalformedModelException;
import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.training.ParameterStore;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.io.OnnxFiles;
import cuspid.nn.internal.DjlEngineLoader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;

/** An ONNX Runtime session on the CPU, for a model with one input. Thread-safe. */
public final class OnnxSession implements AutoCloseable {
  private final String name;
  private final ai.djl.Model network;

  private OnnxSession(String name, ai.djl.Model network) {
    this.name = name;
    this.network = network;
  }

  public static OnnxSession load(Model model, int threadCount) {
    // DJL would otherwise start PyTorch as well, to offer operators that are not used here.
    System.setProperty("ai.djl.onnx.disable_alternative", "true");
    Engine engine = DjlEngineLoader.loadEngine("OnnxRuntime");
    ai.djl.Model network = engine.newModel(model.name(), Device.cpu());
    try {
      // On Windows, ONNX Runtime enables telemetry by default.
      OrtEnvironment.getEnvironment().setTelemetry(false);
      network.load(
          new ByteArrayInputStream(OnnxFiles.lowerVersions(model.weights())),
          Map.of("intraOpNumThreads", Integer.toString(threadCount)));
      return new OnnxSession(model.name(), network);
    } catch (IOException | MalformedModelException | OrtException | CuspidException e) {
      network.close();
      throw createException("model " + model.name() + " cannot be loaded", e);
    }
  }

  /** Runs the model and returns its first output. */
  public TensorData run(TensorData input) {
    Shape inputShape = new Shape(Arrays.stream(input.shape()).asLongStream().toArray());
    try (NDManager manager = network.getNDManager().newSubManager()) {
      NDList inputs = new NDList(manager.create(input.values(), inputShape));
      NDArray output =
          network.getBlock().forward(new ParameterStore(manager, false), inputs, false).head();
      if (output.getDataType() != DataType.FLOAT32) {
        throw new CuspidException(
            "model " + name + " returned data type " + output.getDataType() + ", expected float32");
      }
      int[] outputShape =
          Arrays.stream(output.getShape().getShape()).mapToInt(Math::toIntExact).toArray();
      return new TensorData(outputShape, output.toFloatArray());
    } catch (EngineException | IllegalArgumentException e) {
      throw createException("model " + name + " failed on input shape " + inputShape, e);
    }
  }

  private static CuspidException createException(String summary, Exception e) {
    Throwable cause = e.getCause() == null || e instanceof CuspidException ? e : e.getCause();
    String detail = String.valueOf(cause.getMessage()).replaceAll("\\s+", " ");
    return new CuspidException(summary + ": " + detail.replaceFirst(".* - message: ", ""), e);
  }

  @Override
  public void close() {
    network.close();
  }
}
