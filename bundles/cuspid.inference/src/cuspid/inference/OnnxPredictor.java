package cuspid.inference;

import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.nn.OnnxSession;
import cuspid.nn.TensorData;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Runs an ONNX model on the CPU, one sample at a time, as exports often fix the batch size at 1.
 */
public final class OnnxPredictor implements Predictor {
  /** The {@code architecture} on the card of an ONNX model. */
  public static final String ARCHITECTURE = "onnx";

  private final String modelName;
  private final OnnxSession session;

  private OnnxPredictor(String modelName, OnnxSession session) {
    this.modelName = modelName;
    this.session = session;
  }

  public static Predictor load(Model model, int threadCount) {
    return SignatureCheckingPredictor.of(
        new OnnxPredictor(model.name(), OnnxSession.load(model, threadCount)), model.card());
  }

  /** Rejects a model unless its card declares ONNX with this {@code task} and {@code inputKind}. */
  public static void requireCard(Model model, String task, String inputKind) {
    model.requireTask(task);
    if (!ARCHITECTURE.equals(model.card().architecture())) {
      throw new CuspidException(
          "model %s has architecture %s, expected %s"
              .formatted(model.name(), model.card().architecture(), ARCHITECTURE));
    }
    model.requireInput(inputKind);
  }

  @Override
  public String getModelName() {
    return modelName;
  }

  @Override
  public TensorData forward(TensorData batch) {
    List<TensorData> outputs =
        IntStream.range(0, batch.shape()[0])
            .mapToObj(sample -> session.run(batch.getSample(sample)))
            .toList();
    for (TensorData output : outputs) {
      if (output.shape().length == 0 || output.shape()[0] != 1) {
        throw new CuspidException(
            "model %s returned shape %s, expected a batch dimension of size 1"
                .formatted(modelName, Arrays.toString(output.shape())));
      }
    }
    return TensorData.concat(outputs);
  }

  @Override
  public void close() {
    session.close();
  }
}
