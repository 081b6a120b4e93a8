package cuspid.nnunet.importer;

import cuspid.nn.TensorData;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What inference needs from one fold's checkpoint.
 *
 * @param configuration null if the file does not name it
 * @param mirrorAxes separated by spaces; null if the file does not state them
 */
record Checkpoint(
    Map<String, TensorData> weights, @Nullable String configuration, @Nullable String mirrorAxes) {
  static final String MIRROR_AXES_KEY = "inference_allowed_mirroring_axes";
}
