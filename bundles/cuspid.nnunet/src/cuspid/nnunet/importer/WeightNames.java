package cuspid.nnunet.importer;

import cuspid.data.CuspidException;
import cuspid.nn.TensorData;
import cuspid.nnunet.network.NnUnetNetwork;
import cuspid.nnunet.plan.InferencePlan;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Matches a checkpoint's tensors to the parameters of the planned network. */
final class WeightNames {
  private static final int MAX_NAME_LENGTH = 500;

  private WeightNames() {}

  /**
   * A state dict lists most tensors under four names, of which a safetensors file may keep any one.
   * Compiled and distributed networks add a prefix.
   */
  static String toCanonicalName(String name) {
    if (name.length() > MAX_NAME_LENGTH) {
      throw new CuspidException("a tensor's name exceeds " + MAX_NAME_LENGTH + " characters");
    }
    return name.replaceFirst("^(network_weights\\.|module\\.|_orig_mod\\.)+", "")
        .replaceFirst("^decoder\\.encoder\\.", "encoder.")
        .replaceFirst("\\.all_modules\\.0\\.", ".conv.")
        .replaceFirst("\\.all_modules\\.[12]\\.", ".norm.");
  }

  /** Returns the network's parameters. It rejects the weights of any other architecture. */
  static Map<String, TensorData> selectWeights(
      Map<String, TensorData> weights, InferencePlan plan) {
    Map<String, TensorData> remaining = new TreeMap<>();
    weights.forEach((name, tensor) -> remaining.put(toCanonicalName(name), tensor));
    Map<String, TensorData> selected = new LinkedHashMap<>();
    new NnUnetNetwork(plan)
        .getParameters()
        .forEach((name, parameter) ->
            selected.put(name, takeTensor(remaining, name, parameter.getShape())));
    for (String name : remaining.keySet()) {
      boolean isCancelledBias =
          name.endsWith(".conv.bias") && selected.containsKey(name.replaceFirst("bias$", "weight"));
      if (!isCancelledBias && !name.startsWith("decoder.seg_layers.")) {
        throw new CuspidException(
            "tensor %s is not part of the network in %s; a trainer's own architecture is not supported"
                .formatted(name, InferencePlan.PLANS_FILE));
      }
    }
    return selected;
  }

  private static TensorData takeTensor(
      Map<String, TensorData> weights, String name, int[] expected) {
    TensorData tensor = weights.remove(name);
    int[] shape = tensor == null ? new int[0] : tensor.shape();
    if (shape.length == 4) {
      shape = new int[] {shape[0], shape[1], 1, shape[2], shape[3]};
    }
    if (tensor == null || !Arrays.equals(shape, expected)) {
      throw new CuspidException(
          "%s and %s require tensor %s of shape %s, but it %s"
              .formatted(
                  InferencePlan.PLANS_FILE,
                  InferencePlan.DATASET_FILE,
                  name,
                  Arrays.toString(expected),
                  tensor == null ? "is missing" : "has shape " + Arrays.toString(tensor.shape())));
    }
    for (float value : tensor.values()) {
      if (!Float.isFinite(value)) {
        throw new CuspidException("tensor " + name + " contains " + value);
      }
    }
    return new TensorData(expected, tensor.values());
  }
}
