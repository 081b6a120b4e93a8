package cuspid.iotn.aesthetic;

import cuspid.data.AestheticGrade;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.data.Overjet;
import cuspid.data.Photo;
import cuspid.networks.backbone.BackboneRegistry;
import cuspid.networks.image.GradCam;
import cuspid.networks.image.ImageAugmentation;
import cuspid.networks.image.SaliencyMap;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The network, with its input size and its output classes. */
record AestheticGrader(IotnNetwork network, GradingScheme scale, int width, int height)
    implements AutoCloseable {
  static final String TASK = "aesthetic-grader";
  static final String INPUT = "frontal-intraoral-photograph";
  static final String CITATION =
      "Artificial Intelligence for Predicting the Aesthetic Component of the Index of Orthodontic"
          + " Treatment Need";
  static final int MIN_IMAGE_SIZE = 32;
  static final int MAX_IMAGE_SIZE = 1024;

  /** A predicted grade and its saliency map over the photograph. */
  record GradePrediction(AestheticGrade grade, SaliencyMap saliency) {}

  static AestheticGrader loadModel(Model model, ComputeConfig compute) {
    model.requireTask(TASK);
    GradingScheme scale =
        Stream.of(GradingScheme.values())
            .filter(candidate -> candidate.name().equalsIgnoreCase(model.getParameter("classes")))
            .findFirst()
            .orElseThrow(
                () -> new CuspidException("model " + model.name() + " has unknown classes"));
    var network =
        new IotnNetwork(
            BackboneRegistry.createBackbone(model.getParameter("backbone")),
            Boolean.parseBoolean(model.getParameter("overjet")));
    var grader =
        new AestheticGrader(
            network, scale, readImageSize(model, "width"), readImageSize(model, "height"));
    network.load(compute, model);
    return grader;
  }

  /** The card parameters that {@link #loadModel} requires, except the backbone id. */
  Map<String, Object> getCardParameters() {
    return Map.of(
        "classes",
        scale.name().toLowerCase(Locale.ROOT),
        "overjet",
        network.hasOverjetInput(),
        "width",
        width,
        "height",
        height);
  }

  /** The network's overjet input in millimetres; the variant without that input ignores it. */
  float getOverjetInput(@Nullable Overjet overjet) {
    if (overjet == null && network.hasOverjetInput()) {
      throw new CuspidException(
          "the model also requires the overjet: provide it in a table's overjet_mm, from a bite, or"
              + " with --overjet");
    }
    return overjet == null ? 0 : (float) overjet.millimetres();
  }

  GradePrediction predictGrade(Photo photo, @Nullable Overjet overjet, ComputeConfig compute) {
    float[] millimetres = {getOverjetInput(overjet)};
    float[] image =
        ImageAugmentation.toFloatRgb(PhotoTransforms.letterboxPhoto(photo, width, height));
    try (TensorScope _ = compute.openInferenceScope()) {
      Tensor features =
          network.backbone.forward(ImageAugmentation.toBatchTensor(List.of(image), width, height));
      Tensor overjetInput = Tensor.of(millimetres, 1, 1);
      double output = network.forwardHead(features, overjetInput).scalar();
      if (Double.isNaN(output)) {
        throw new CuspidException("the model returned NaN");
      }
      SaliencyMap saliency =
          GradCam.computeSaliencyMaps(
                  features, featureMap -> network.forwardHead(featureMap, overjetInput))
              .getFirst();
      return new GradePrediction(
          scale.toNearestClass(output),
          PhotoTransforms.removeLetterbox(saliency, photo, width, height));
    }
  }

  @Override
  public void close() {
    network.close();
  }

  private static int readImageSize(Model model, String name) {
    double size = model.getNumber(name);
    if (size < MIN_IMAGE_SIZE || size > MAX_IMAGE_SIZE || Double.isNaN(size)) {
      throw new CuspidException("the " + name + " of model " + model.name() + " is out of range");
    }
    return (int) size;
  }
}
