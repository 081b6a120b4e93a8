package cuspid.swinunetr;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Model;
import cuspid.inference.OnnxPredictor;
import cuspid.networks.Unet3d;
import cuspid.networks.volume.PointwiseConv;
import cuspid.networks.volume.SwinUnetr;
import cuspid.networks.volume.Unetr;
import cuspid.nn.Layer;
import cuspid.nn.Sequential;
import cuspid.nn.training.ModelSpec;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The configuration of a segmenter and its input, as stored on the model card.
 *
 * @param roiSize the sliding window size in voxels along each axis
 * @param spacing the voxel size in millimetres
 * @param teeth the FDI number of each class after the background
 * @param hyperparameters of the network, named as MONAI's arguments
 * @param hasLocator whether the weights include the low-resolution localisation network
 */
record SegmenterConfig(
    String architecture,
    int roiSize,
    double spacing,
    List<Integer> teeth,
    Map<String, Integer> hyperparameters,
    boolean hasLocator) {
  static final String TASK = "volume-segmenter";
  static final String INPUT_KIND = "cbct";

  static final List<Integer> INCISORS = List.of(11, 12, 21, 22, 31, 32, 41, 42);
  static final String CITATION =
      "Yang et al., OERR-Net: root resorption from paired CBCT with Swin-UNETR and ToothLM; the networks as in MONAI";

  /** The trainable architectures. */
  enum NetworkArchitecture {
    SWIN_UNETR,
    UNETR,
    UNET
  }

  /** The network size. */
  enum SizePreset {
    COMPACT,
    PAPER
  }

  static SegmenterConfig of(
      NetworkArchitecture architecture, SizePreset preset, int roiSize, double spacing) {
    boolean isPaperSize = preset == SizePreset.PAPER;
    Map<String, Integer> hyperparameters =
        switch (architecture) {
          case SWIN_UNETR ->
              Map.of("feature_size", isPaperSize ? 48 : 12, "window_size", isPaperSize ? 7 : 4);
          case UNETR ->
              Map.of(
                  "feature_size",
                  isPaperSize ? 16 : 8,
                  "hidden_size",
                  isPaperSize ? 768 : 96,
                  "num_heads",
                  isPaperSize ? 12 : 3);
          case UNET -> Map.of("feature_size", isPaperSize ? 32 : 12);
        };
    return new SegmenterConfig(
        architecture.name().toLowerCase(Locale.ROOT).replace('_', '-'),
        roiSize,
        spacing,
        INCISORS,
        hyperparameters,
        true);
  }

  static SegmenterConfig of(Model model) {
    Map<String, String> parameters = model.requireTask(TASK).card().parameters();
    model.requireInput(INPUT_KIND);
    List<Integer> teeth = INCISORS;
    if (parameters.containsKey("teeth")) {
      teeth =
          Stream.of(model.getParameter("teeth").strip().split("[ ,]+"))
              .map(n -> n.matches("\\d\\d") ? Integer.parseInt(n) : 0)
              .toList();
      if (!teeth.stream().allMatch(Fdi::isTooth)) {
        throw new CuspidException(
            "in the card of model " + model.name() + ", teeth must list FDI numbers");
      }
    }
    Map<String, Integer> hyperparameters = new TreeMap<>();
    Map.of("feature_size", 192, "window_size", 8, "hidden_size", 1536, "num_heads", 48)
        .forEach((key, maximum) -> {
          if (parameters.containsKey(key)) {
            hyperparameters.put(key, (int) model.getNumber(key, 1, maximum));
          }
        });
    int roiSize = (int) model.getNumber("side", 16, 256);
    if (roiSize % 32 != 0 && !OnnxPredictor.ARCHITECTURE.equals(model.card().architecture())) {
      throw new CuspidException(
          "in the card of model " + model.name() + ", side must be a multiple of 32");
    }
    return new SegmenterConfig(
        model.card().architecture(),
        roiSize,
        model.getNumber("spacing", 0.15, 2),
        teeth,
        hyperparameters,
        "true".equals(parameters.get("locator")));
  }

  ModelSpec toModelSpec() {
    Map<String, Object> parameters = new TreeMap<>(hyperparameters);
    parameters.putAll(Map.of("side", roiSize, "spacing", spacing, "locator", hasLocator));
    parameters.put("teeth", teeth.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    return new ModelSpec(TASK, architecture, parameters, INPUT_KIND);
  }

  int getClassCount() {
    return teeth.size() + 1;
  }

  /** Hyperparameters that the card omits take MONAI's defaults. */
  Layer createSegmentationNetwork() {
    return switch (architecture) {
      case "swin-unetr" ->
          new SwinUnetr(
              1,
              hyperparameters.getOrDefault("feature_size", 24),
              hyperparameters.getOrDefault("window_size", 7),
              getClassCount());
      case "unetr" ->
          new Unetr(
              1,
              roiSize,
              hyperparameters.getOrDefault("feature_size", 16),
              hyperparameters.getOrDefault("hidden_size", 768),
              hyperparameters.getOrDefault("num_heads", 12),
              getClassCount());
      case "unet" -> {
        int width = hyperparameters.getOrDefault("feature_size", 12);
        yield new Sequential(
            new Unet3d(1, width, 2 * width, 4 * width, 6 * width, 8 * width),
            PointwiseConv.createSegmentationHead(width, getClassCount()));
      }
      default ->
          throw new CuspidException(
              "unknown volume segmenter architecture "
                  + architecture
                  + ": expected swin-unetr, unetr, unet or onnx");
    };
  }
}
