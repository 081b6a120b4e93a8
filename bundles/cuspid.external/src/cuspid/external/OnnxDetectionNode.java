package cuspid.external;

import static cuspid.external.ResultImportNode.SCAN;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Model;
import cuspid.data.Scan;
import cuspid.data.ToothBoxes;
import cuspid.dental.arch.OcclusalImage;
import cuspid.dental.labels.BoxSettings;
import cuspid.dental.labels.DetectionPostprocessor;
import cuspid.inference.Predictor;
import cuspid.nn.TensorData;
import java.util.Arrays;
import java.util.stream.IntStream;

/** {@code onnx.locate}: runs a detector with YOLOv8's output format on the occlusal view. */
public final class OnnxDetectionNode implements CaseNode<OnnxDetectionNode.Settings> {
  private static final Output<ToothBoxes> BOXES = Output.of("boxes", ToothBoxes.class);

  /** The box centre and size precede the class scores. */
  private static final int BOX_ROWS = 4;

  /** The node's settings. */
  public record Settings(
      @Setting(help = "A directory with model.onnx and its model card") Model model,
      BoxSettings boxes) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "onnx.locate", Settings.class, "Detects and numbers teeth with an ONNX detector")
        .in(SCAN)
        .out(BOXES);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    Model model = settings.model;
    Predictor predictor = OnnxScanModels.getPredictor(model, "tooth-locator", context);
    int imageSize = (int) model.getNumber("image", 32, 2048);
    double pixelSize = model.getNumber("field", 20, 200) / imageSize;
    int[] positions = getClassPositions(model);
    Scan scan = context.get(SCAN);
    float[] image = OcclusalImage.of(scan.upright(), imageSize, pixelSize).channels();
    if (Boolean.parseBoolean(model.card().parameters().get("unit_range"))) {
      toUnitRange(image);
    }
    int rowCount = BOX_ROWS + positions.length;
    var input =
        new TensorData(new int[] {1, OcclusalImage.CHANNEL_COUNT, imageSize, imageSize}, image);
    float[] output = predictor.predict(input, 1, rowCount, Predictor.ANY_SIZE).values();
    BoxSettings boxSettings = settings.boxes;
    var detections =
        DetectionPostprocessor.decodeBoxes(
            mergeClassesByPosition(output, positions),
            imageSize,
            pixelSize,
            boxSettings.confidence());
    context.put(
        BOXES,
        boxSettings.numberBoxes(
            scan,
            DetectionPostprocessor.applyNonMaximumSuppression(detections, boxSettings.overlap()),
            model));
  }

  /** Detectors trained on image files expect values in [0, 1]. */
  private static void toUnitRange(float[] image) {
    int pixelCount = image.length / OcclusalImage.CHANNEL_COUNT;
    for (int i = 0; i < image.length; i++) {
      image[i] = Math.min(1, (i < pixelCount ? image[i] : image[i] + 1) / 2);
    }
  }

  /** Returns the arch position of each of the model's classes. */
  private static int[] getClassPositions(Model model) {
    String classes = model.card().parameters().get("classes");
    if (classes == null) {
      return IntStream.range(0, Fdi.POSITIONS).toArray();
    }
    String[] numbers = classes.strip().split("[\\s,]+");
    for (String number : numbers) {
      if (!number.matches("[1-4][1-8]")) {
        throw new CuspidException(
            "in the card of model "
                + model.name()
                + ", class "
                + number
                + " is not the FDI number of a permanent tooth");
      }
    }
    return Arrays.stream(numbers).mapToInt(Integer::parseInt).map(Fdi::position).toArray();
  }

  private static float[] mergeClassesByPosition(float[] output, int[] positions) {
    int anchorCount = output.length / (BOX_ROWS + positions.length);
    float[] merged = new float[DetectionPostprocessor.VALUES_PER_BOX * anchorCount];
    System.arraycopy(output, 0, merged, 0, BOX_ROWS * anchorCount);
    for (int i = 0; i < positions.length * anchorCount; i++) {
      int row = BOX_ROWS + positions[i / anchorCount];
      merged[row * anchorCount + i % anchorCount] += output[BOX_ROWS * anchorCount + i];
    }
    return merged;
  }
}
