package cuspid.nn;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Layers applied in sequence, named 0, 1, 2 and so on. */
public final class Sequential extends Layer {
  private final List<Layer> layers = new ArrayList<>();

  public Sequential(Layer... initialLayers) {
    Stream.of(initialLayers).forEach(this::add);
  }

  public Sequential add(Layer layer) {
    layers.add(child(String.valueOf(layers.size()), layer));
    return this;
  }

  @Override
  public Tensor forward(Tensor input) {
    return forwardAll(layers, input);
  }

  /** Applies {@code layers} in sequence, for layers that are not named by their index. */
  public static Tensor forwardAll(List<Layer> layers, Tensor input) {
    return TensorScope.evaluateScoped(() -> {
      Tensor value = input;
      for (Layer layer : layers) {
        value = layer.forward(value);
      }
      return value;
    });
  }
}
