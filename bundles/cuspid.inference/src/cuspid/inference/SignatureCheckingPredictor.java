package cuspid.inference;

import cuspid.data.CuspidException;
import cuspid.data.ModelCard;
import cuspid.data.TensorSignature;
import cuspid.data.TensorSpec;
import cuspid.nn.TensorData;
import java.util.Arrays;
import java.util.List;

/** Validates each sample against the first input and output tensors that a model card specifies. */
public final class SignatureCheckingPredictor implements Predictor {
  private final Predictor delegate;
  private final TensorSignature signature;

  private SignatureCheckingPredictor(Predictor delegate, TensorSignature signature) {
    this.delegate = delegate;
    this.signature = signature;
  }

  /** Returns {@code delegate} itself if {@code card} specifies no tensors. */
  public static Predictor of(Predictor delegate, ModelCard card) {
    TensorSignature signature = card.tensors();
    return signature == null ? delegate : new SignatureCheckingPredictor(delegate, signature);
  }

  @Override
  public String getModelName() {
    return delegate.getModelName();
  }

  @Override
  public TensorData forward(TensorData batch) {
    validateSample(signature.inputs(), batch);
    TensorData output = delegate.forward(batch);
    validateSample(signature.outputs(), output);
    return output;
  }

  private void validateSample(List<TensorSpec> specs, TensorData batch) {
    if (specs.isEmpty()) {
      return;
    }
    TensorSpec spec = specs.getFirst();
    int channelAxis = spec.layout().indexOf('C');
    if (channelAxis >= 0 && channelAxis != 1) {
      throw new CuspidException(
          "model %s: tensor '%s' has layout %s, expected C as the second axis"
              .formatted(getModelName(), spec.name(), spec.layout()));
    }
    long[] sampleShape = Arrays.stream(batch.shape()).asLongStream().toArray();
    if (sampleShape.length > 0) {
      sampleShape[0] = 1;
    }
    try {
      spec.requireShape(sampleShape);
    } catch (CuspidException e) {
      throw new CuspidException("model " + getModelName() + ": " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    delegate.close();
  }
}
