package cuspid.nn;

import cuspid.data.CuspidException;
import cuspid.data.Model;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * A network or a submodule. Parameters have PyTorch's dotted names, so weights can be exchanged
 * with PyTorch. In inference mode, a module is thread-safe.
 */
public abstract class Module implements AutoCloseable {
  /** Each submodule, with the prefix of its parameter names. */
  private final Map<Module, String> children = new LinkedHashMap<>();

  private final Map<String, Parameter> ownParameters = new LinkedHashMap<>();
  private boolean training;

  protected final <M extends Module> M child(String name, M module) {
    children.put(module, name + ".");
    return module;
  }

  /** Registers a submodule whose parameter names have no prefix. */
  protected final <M extends Module> M inlineChild(M module) {
    children.put(module, "");
    return module;
  }

  protected final Parameter registerParameter(
      String name, Parameter.Initializer initializer, int... shape) {
    ownParameters.put(name, new Parameter(true, initializer, shape));
    return ownParameters.get(name);
  }

  /** Registers a tensor that is saved with the weights but has no gradient. */
  protected final Parameter registerBuffer(
      String name, Parameter.Initializer initializer, int... shape) {
    ownParameters.put(name, new Parameter(false, initializer, shape));
    return ownParameters.get(name);
  }

  protected final boolean isTraining() {
    return training;
  }

  /** Switches between training and inference mode, in which batch normalisation differs. */
  public final void setTraining(boolean enabled) {
    training = enabled;
    children.keySet().forEach(child -> child.setTraining(enabled));
    invalidateCaches();
  }

  /** Discards values that were derived from the parameters. */
  void invalidateCaches() {
    // Most modules cache nothing.
  }

  /** All parameters and buffers of this module and its children, by dotted name. */
  public final Map<String, Parameter> getParameters() {
    Map<String, Parameter> allParameters = new LinkedHashMap<>(ownParameters);
    children.forEach((child, prefix) ->
        child.getParameters().forEach((name, p) -> allParameters.put(prefix + name, p)));
    return allParameters;
  }

  /** Initialises every parameter from {@code seed}. */
  public final void initialise(ComputeConfig compute, long seed) {
    RandomGenerator random = new SplittableRandom(seed);
    try (TensorScope _ = compute.openInferenceScope()) {
      getParameters().values().forEach(parameter -> parameter.initialise(random));
    }
    setTraining(training);
  }

  /** Loads every parameter from {@code weights}. Extra entries are ignored. */
  public final void load(ComputeConfig compute, Map<String, TensorData> weights) {
    for (var entry : getParameters().entrySet()) {
      TensorData loaded = weights.get(entry.getKey());
      int[] shape = entry.getValue().getShape();
      if (loaded == null || !Arrays.equals(loaded.shape(), shape)) {
        throw new CuspidException(
            "the weights do not match the network: expected "
                + entry.getKey()
                + " of shape "
                + Arrays.toString(shape)
                + (loaded == null ? "" : ", not " + Arrays.toString(loaded.shape())));
      }
      try (TensorScope _ = compute.openInferenceScope()) {
        entry.getValue().setValues(loaded.values());
      }
    }
    setTraining(training);
  }

  /** Loads every parameter from {@code model}. */
  public final void load(ComputeConfig compute, Model model) {
    try {
      load(compute, Safetensors.read(model.weights()).tensors());
    } catch (CuspidException e) {
      throw new CuspidException("model " + model.name() + ": " + e.getMessage(), e);
    }
  }

  public final Map<String, TensorData> getWeights() {
    Map<String, TensorData> weights = new LinkedHashMap<>();
    getParameters()
        .forEach((name, parameter) -> weights.put(name, TensorData.of(parameter.getTensor())));
    return weights;
  }

  /** Returns the accumulated parameter gradients. Requires an open scope. */
  public final Map<String, TensorData> getGradients() {
    Map<String, TensorData> gradients = new LinkedHashMap<>();
    getParameters()
        .forEach((name, p) ->
            p.getTensor().getGradient().ifPresent(g -> gradients.put(name, TensorData.of(g))));
    return gradients;
  }

  @Override
  public final void close() {
    setTraining(false);
    getParameters().values().forEach(Parameter::free);
  }
}
