package cuspid.multihead;

import cuspid.data.Bite;
import cuspid.data.BiteTrait;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.Model;
import cuspid.networks.backbone.Backbone;
import cuspid.networks.backbone.BackboneRegistry;
import cuspid.networks.image.ImageAugmentation;
import cuspid.nn.Activation;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Layer;
import cuspid.nn.Linear;
import cuspid.nn.Module;
import cuspid.nn.Sequential;
import cuspid.nn.Tensor;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A backbone shared by all views, and a two-layer head per trait on that trait's views. */
final class BiteNetwork extends Module {
  static final String CITATION = "Odontology, doi:10.1007/s10266-026-01400-9 (2026)";

  final BiteNetworkConfig config;
  final Backbone backbone;
  private final Map<BiteTrait, Layer> heads = new EnumMap<>(BiteTrait.class);

  BiteNetwork(BiteNetworkConfig config) {
    this.config = config;
    backbone = child("backbone", BackboneRegistry.createBackbone(config.backbone()));
    config
        .heads()
        .forEach((trait, headViews) -> {
          int inputSize = headViews.size() * config.stripCount() * backbone.channels();
          int outputs = trait.getClassNames().size() + BiteSample.AUXILIARY_OUTPUTS;
          Layer head =
              new Sequential(
                  new Linear(inputSize, config.hiddenSize(), Activation.RELU),
                  new Linear(config.hiddenSize(), outputs, Activation.NONE));
          heads.put(trait, child("heads." + trait.getKey(), head));
        });
  }

  static BiteNetwork loadModel(Model model, ComputeConfig compute) {
    var network = new BiteNetwork(BiteNetworkConfig.of(model));
    network.load(compute, model);
    return network;
  }

  /** The last feature maps of images ordered by bite, then by the configured views. */
  Tensor extractFeatures(List<float[]> images) {
    return backbone.forward(
        ImageAugmentation.toBatchTensor(
            images, config.renderer().width(), config.renderer().height()));
  }

  /** The feature maps of one bite, without augmentation. */
  Tensor extractFeatures(Map<CameraView, int[]> views) {
    return extractFeatures(
        config.getCameraViews().stream()
            .map(cameraView ->
                ImageAugmentation.toFloatRgb(config.renderer().getImage(views, cameraView)))
            .toList());
  }

  /** For each head, one row per bite: the class logits, then the auxiliary regression outputs. */
  Map<BiteTrait, Tensor> forwardHeads(Tensor features) {
    List<CameraView> cameraViews = config.getCameraViews();
    Tensor pooled =
        backbone
            .pooled(features, config.stripCount())
            .reshape(-1, cameraViews.size(), config.stripCount() * backbone.channels());
    Map<BiteTrait, Tensor> outputs = new EnumMap<>(BiteTrait.class);
    heads.forEach((trait, head) -> {
      List<Tensor> headFeatures =
          config.heads().getOrDefault(trait, List.of()).stream()
              .map(cameraView -> pooled.select(1, cameraViews.indexOf(cameraView)))
              .toList();
      outputs.put(trait, head.forward(Tensor.concat(1, headFeatures)));
    });
    return outputs;
  }

  /** Each head's probabilities, from the features of one bite. */
  Map<BiteTrait, double[]> predictProbabilities(Tensor features) {
    Map<BiteTrait, double[]> probabilitiesByTrait = new EnumMap<>(BiteTrait.class);
    forwardHeads(features)
        .forEach((trait, row) -> {
          float[] softmax = row.slice(1, 0, trait.getClassNames().size()).softmax(1).floats();
          double[] probabilities =
              IntStream.range(0, softmax.length).mapToDouble(i -> softmax[i]).toArray();
          if (!Arrays.stream(probabilities).allMatch(Double::isFinite)) {
            throw new CuspidException(
                "the network returned non-finite probabilities: its weights are corrupt");
          }
          probabilitiesByTrait.put(trait, probabilities);
        });
    return probabilitiesByTrait;
  }

  Map<CameraView, int[]> renderViews(Bite bite) {
    return config
        .renderer()
        .renderViews(bite.getMesh(Jaw.UPPER), bite.getMesh(Jaw.LOWER), config.getCameraViews());
  }
}
