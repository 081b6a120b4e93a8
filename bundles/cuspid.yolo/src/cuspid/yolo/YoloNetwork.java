package cuspid.yolo;

import cuspid.dental.arch.OcclusalImage;
import cuspid.dental.labels.DetectionPostprocessor;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Layer;
import cuspid.nn.Module;
import cuspid.nn.SpatialOps;
import cuspid.nn.Tensor;
import cuspid.nn.TensorScope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The YOLOv8 detector, with one class for each arch position. */
final class YoloNetwork extends Module {
  private final Map<Integer, Layer> layers = new HashMap<>();
  private final DetectionHead head;

  YoloNetwork(YoloScale scale) {
    int c1 = scale.scaleChannels(64);
    int c2 = scale.scaleChannels(128);
    int c3 = scale.scaleChannels(256);
    int c4 = scale.scaleChannels(512);
    int c5 = scale.scaleChannels(1024);
    int shortRepeats = scale.scaleRepeats(3);
    int longRepeats = scale.scaleRepeats(6);
    // The omitted layer indices belong to layers without parameters.
    addLayer(0, YoloBlocks.createConv(OcclusalImage.CHANNEL_COUNT, c1, 3, 2));
    addLayer(1, YoloBlocks.createConv(c1, c2, 3, 2));
    addLayer(2, new YoloBlocks.C2fBlock(c2, c2, shortRepeats, true));
    addLayer(3, YoloBlocks.createConv(c2, c3, 3, 2));
    addLayer(4, new YoloBlocks.C2fBlock(c3, c3, longRepeats, true));
    addLayer(5, YoloBlocks.createConv(c3, c4, 3, 2));
    addLayer(6, new YoloBlocks.C2fBlock(c4, c4, longRepeats, true));
    addLayer(7, YoloBlocks.createConv(c4, c5, 3, 2));
    addLayer(8, new YoloBlocks.C2fBlock(c5, c5, shortRepeats, true));
    addLayer(9, new YoloBlocks.SppfBlock(c5));
    addLayer(12, new YoloBlocks.C2fBlock(c5 + c4, c4, shortRepeats, false));
    addLayer(15, new YoloBlocks.C2fBlock(c4 + c3, c3, shortRepeats, false));
    addLayer(16, YoloBlocks.createConv(c3, c3, 3, 2));
    addLayer(18, new YoloBlocks.C2fBlock(c3 + c4, c4, shortRepeats, false));
    addLayer(19, YoloBlocks.createConv(c4, c4, 3, 2));
    addLayer(21, new YoloBlocks.C2fBlock(c4 + c5, c5, shortRepeats, false));
    head = child("model.22", new DetectionHead(c3, c4, c5));
  }

  DetectionHead getHead() {
    return head;
  }

  DetectionHead.DetectionLogits forward(List<float[]> images, int imageSize) {
    Tensor backboneP3 =
        forwardLayers(
            SpatialOps.stackChannelsFirst(images, imageSize, OcclusalImage.CHANNEL_COUNT),
            0,
            1,
            2,
            3,
            4);
    Tensor backboneP4 = forwardLayers(backboneP3, 5, 6);
    Tensor backboneP5 = forwardLayers(backboneP4, 7, 8, 9);
    Tensor topDownP4 =
        forwardLayers(concatChannels(SpatialOps.upsampleNearest(backboneP5), backboneP4), 12);
    Tensor outputP3 =
        forwardLayers(concatChannels(SpatialOps.upsampleNearest(topDownP4), backboneP3), 15);
    Tensor outputP4 = forwardLayers(concatChannels(forwardLayers(outputP3, 16), topDownP4), 18);
    Tensor outputP5 = forwardLayers(concatChannels(forwardLayers(outputP4, 19), backboneP5), 21);
    return head.forward(List.of(outputP3, outputP4, outputP5));
  }

  /** One image's raw boxes, in the layout that {@link DetectionPostprocessor#decodeBoxes} reads. */
  float[] predictRawBoxes(float[] image, int imageSize, ComputeConfig compute) {
    try (TensorScope _ = compute.openInferenceScope()) {
      DetectionHead.DetectionLogits logits = forward(List.of(image), imageSize);
      float[] distances = head.decodeDistances(logits.sideLogits()).floats();
      List<AnchorPoint> anchors = AnchorPoint.createGrid(imageSize);
      int anchorCount = anchors.size();
      float[] output = new float[DetectionPostprocessor.VALUES_PER_BOX * anchorCount];
      for (int i = 0; i < anchorCount; i++) {
        PixelBox box = anchors.get(i).decodeBox(distances, i);
        output[i] = (float) (box.left() + box.getWidth() / 2);
        output[anchorCount + i] = (float) (box.top() + box.getHeight() / 2);
        output[2 * anchorCount + i] = (float) box.getWidth();
        output[3 * anchorCount + i] = (float) box.getHeight();
      }
      float[] scores = logits.classLogits().sigmoid().permute(1, 0).floats();
      System.arraycopy(scores, 0, output, 4 * anchorCount, scores.length);
      return output;
    }
  }

  private void addLayer(int layerIndex, Layer layer) {
    layers.put(layerIndex, child("model." + layerIndex, layer));
  }

  private Tensor forwardLayers(Tensor input, int... layerIndices) {
    Tensor value = input;
    for (int layerIndex : layerIndices) {
      value = Objects.requireNonNull(layers.get(layerIndex)).forward(value);
    }
    return value;
  }

  private static Tensor concatChannels(Tensor first, Tensor second) {
    return Tensor.concat(1, List.of(first, second));
  }
}
