package cuspid.yolo;

import cuspid.data.Mesh;
import cuspid.data.Model;
import cuspid.data.ToothBox;
import cuspid.dental.arch.OcclusalImage;
import cuspid.dental.labels.DetectionPostprocessor;
import cuspid.networks.ArchDataset;
import cuspid.nn.ComputeConfig;
import cuspid.nn.training.ModelSpec;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A YOLOv8 network with its input representation and image size. */
record ToothDetector(YoloNetwork network, InputRepresentation view, int imageSize)
    implements AutoCloseable {
  static final String TASK = "tooth-locator";
  static final String CITATION =
      "Adabdokht et al. 2026; YOLOv8 by Jocher, Chaurasia and Qiu (Ultralytics) 2023";

  /** The side length of the image. */
  private static final double FIELD_OF_VIEW_MM = 84;

  /** The content of the input image. */
  enum InputRepresentation {
    /** Height and normals. */
    RELIEF,
    /** The paper's image: the number of surface voxels that project onto each pixel. */
    VOXELS
  }

  static ToothDetector loadModel(Model model, ComputeConfig compute) {
    model.requireTask(TASK);
    var scale =
        new YoloScale(
            model.getNumber("width"),
            model.getNumber("depth"),
            (int) model.getNumber("max_channels"));
    InputRepresentation view =
        model.getParameter("view").equals("voxels")
            ? InputRepresentation.VOXELS
            : InputRepresentation.RELIEF;
    var detector = new ToothDetector(new YoloNetwork(scale), view, (int) model.getNumber("image"));
    detector.network.load(compute, model);
    return detector;
  }

  ModelSpec toModelSpec(YoloScale scale) {
    return new ModelSpec(
        TASK,
        "yolov8",
        Map.of(
            "width", scale.width(),
            "depth", scale.depth(),
            "max_channels", scale.maxChannels(),
            "view", view.name().toLowerCase(Locale.ROOT),
            "image", imageSize),
        ArchDataset.INPUT_TYPE);
  }

  double getPixelSize() {
    return FIELD_OF_VIEW_MM / imageSize;
  }

  float[] renderInput(Mesh orientedMesh) {
    return switch (view) {
      case RELIEF -> OcclusalImage.of(orientedMesh, imageSize, getPixelSize()).channels();
      case VOXELS -> VoxelProjection.renderImage(orientedMesh, imageSize, getPixelSize());
    };
  }

  /** The boxes after non-maximum suppression, not yet numbered. */
  List<ToothBox> detectTeeth(
      Mesh orientedMesh, double minConfidence, double iouThreshold, ComputeConfig compute) {
    float[] output = network.predictRawBoxes(renderInput(orientedMesh), imageSize, compute);
    return DetectionPostprocessor.applyNonMaximumSuppression(
        DetectionPostprocessor.decodeBoxes(output, imageSize, getPixelSize(), minConfidence),
        iouThreshold);
  }

  PixelBox toPixelBox(ToothBox box) {
    return new PixelBox(
        imageSize / 2.0 + box.xMin() / getPixelSize(),
        imageSize / 2.0 - box.yMax() / getPixelSize(),
        imageSize / 2.0 + box.xMax() / getPixelSize(),
        imageSize / 2.0 - box.yMin() / getPixelSize());
  }

  @Override
  public void close() {
    network.close();
  }
}
