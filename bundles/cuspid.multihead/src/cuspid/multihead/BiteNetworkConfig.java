package cuspid.multihead;

import cuspid.data.BiteTrait;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.nn.training.ModelSpec;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The configuration of a network and its input.
 *
 * @param heads each head's input views; a trait without a head is not classified
 */
record BiteNetworkConfig(
    String backbone,
    MultiViewRenderer renderer,
    Map<BiteTrait, List<CameraView>> heads,
    int stripCount,
    int hiddenSize) {
  private static final String TASK = "bite-classifier";
  private static final String ARCHITECTURE = "multi-head-cnn";
  private static final String INPUT = "scans-in-occlusion";

  /** The union of all heads' input views. */
  List<CameraView> getCameraViews() {
    return heads.values().stream().flatMap(List::stream).distinct().sorted().toList();
  }

  ModelSpec toModelSpec(String pretraining) {
    Map<String, Object> parameters =
        new HashMap<>(
            Map.of(
                "backbone",
                backbone,
                "pretraining",
                pretraining,
                "width",
                renderer.width(),
                "height",
                renderer.height(),
                "strips",
                stripCount,
                "hidden",
                hiddenSize));
    heads.forEach((trait, cameraViews) ->
        parameters.put(
            trait.getKey(),
            String.join(" ", cameraViews.stream().map(CameraView::getKey).toList())));
    return new ModelSpec(TASK, ARCHITECTURE, parameters, INPUT);
  }

  static BiteNetworkConfig of(Model model) {
    ModelCard card = model.requireTask(TASK).card();
    if (!card.architecture().equals(ARCHITECTURE) || !card.input().equals(INPUT)) {
      throw new CuspidException(
          "model " + model.name() + " is not a " + ARCHITECTURE + " for " + INPUT);
    }
    Map<BiteTrait, List<CameraView>> heads = new EnumMap<>(BiteTrait.class);
    for (BiteTrait trait : BiteTrait.values()) {
      if (card.parameters().containsKey(trait.getKey())) {
        heads.put(
            trait,
            Stream.of(model.getParameter(trait.getKey()).split(" "))
                .map(key -> parseCameraView(model, key))
                .toList());
      }
    }
    if (heads.isEmpty()) {
      throw new CuspidException("the card of model " + model.name() + " defines no head");
    }
    var renderer = new MultiViewRenderer(readSize(model, "width"), readSize(model, "height"));
    return new BiteNetworkConfig(
        model.getParameter("backbone"),
        renderer,
        heads,
        readSize(model, "strips"),
        readSize(model, "hidden"));
  }

  private static int readSize(Model model, String key) {
    double size = model.getNumber(key);
    if (!(size >= 1 && size <= 1024)) {
      throw new CuspidException(
          "in the card of model " + model.name() + ", " + key + " is not from 1 to 1024");
    }
    return (int) size;
  }

  private static CameraView parseCameraView(Model model, String key) {
    return Stream.of(CameraView.values())
        .filter(cameraView -> cameraView.getKey().equals(key))
        .findFirst()
        .orElseThrow(() ->
            new CuspidException(
                "the card of model " + model.name() + " has the unknown view " + key));
  }
}
