package cuspid.swinunetr;

import cuspid.inference.Predictor;
import cuspid.nn.TensorData;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A predictor for tests that maps each single-channel sample to its logits with a function. */
record FunctionPredictor(UnaryOperator<float[]> function) implements Predictor {
  @Override
  public String getModelName() {
    return "test";
  }

  @Override
  public TensorData forward(TensorData batch) {
    return TensorData.concat(
        IntStream.range(0, batch.shape()[0])
            .mapToObj(batch::getSample)
            .map(this::computeLogits)
            .toList());
  }

  private TensorData computeLogits(TensorData sample) {
    float[] logits = function.apply(sample.values());
    int[] shape = sample.shape().clone();
    shape[1] = logits.length / sample.values().length;
    return new TensorData(shape, logits);
  }
}
