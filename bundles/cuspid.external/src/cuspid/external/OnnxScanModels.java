package cuspid.external;

import cuspid.api.Context;
import cuspid.data.Model;
import cuspid.inference.OnnxPredictor;
import cuspid.inference.Predictor;

/** Loads the ONNX models that take intraoral scans. */
final class OnnxScanModels {
  private OnnxScanModels() {}

  /** Validates the card against {@code task}, and loads the model once for all cases of a node. */
  static Predictor getPredictor(Model model, String task, Context context) {
    OnnxPredictor.requireCard(model, task, "intraoral-scan");
    return context.shared(Predictor.class, () -> OnnxPredictor.load(model, context.threads()));
  }
}
