package cuspid.yolo;

/**
 * YOLOv8's model scaling. Its n model is 0.25, 0.33, 1024 and its s model 0.5, 0.33, 1024.
 *
 * @param width multiplies the channels
 * @param depth multiplies the bottlenecks in a block
 * @param maxChannels caps the channels before they are multiplied
 */
record YoloScale(double width, double depth, int maxChannels) {
  int scaleChannels(int baseCount) {
    return 8 * (int) Math.ceil(Math.min(baseCount, maxChannels) * width / 8);
  }

  int scaleRepeats(int baseCount) {
    return Math.max(1, (int) Math.rint(baseCount * depth));
  }
}
