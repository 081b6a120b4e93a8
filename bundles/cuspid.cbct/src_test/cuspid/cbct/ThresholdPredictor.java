package cuspid.cbct;

import cuspid.inference.Predictor;
import cuspid.nn.TensorData;

/** Thresholds the first channel halfway between soft tissue and dentine. */
public final class ThresholdPredictor implements Predictor {
  @Override
  public String getModelName() {
    return "threshold";
  }

  @Override
  public TensorData forward(TensorData batch) {
    int[] shape = batch.shape().clone();
    shape[1] = 1;
    float[] logits = new float[batch.values().length / 2];
    int voxelCount = logits.length / shape[0];
    for (int index = 0; index < logits.length; index++) {
      logits[index] = 8 * (batch.values()[index + index / voxelCount * voxelCount] - 0.5f);
    }
    return new TensorData(shape, logits);
  }
}
