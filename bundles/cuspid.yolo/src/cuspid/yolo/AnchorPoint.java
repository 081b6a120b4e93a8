package cuspid.yolo;

import java.util.ArrayList;
import java.util.List;

/** The centre of one cell of one of the head's feature levels, in pixels. */
record AnchorPoint(double x, double y, int stride) {
  /** All anchors of a square image, in the order of the head's rows. */
  static List<AnchorPoint> createGrid(int imageSize) {
    List<AnchorPoint> anchors = new ArrayList<>();
    for (int stride : DetectionHead.STRIDES) {
      for (int y = stride / 2; y < imageSize; y += stride) {
        for (int x = stride / 2; x < imageSize; x += stride) {
          anchors.add(new AnchorPoint(x, y, stride));
        }
      }
    }
    return anchors;
  }

  /** Decodes the box from the four side distances, in strides, of a row. */
  PixelBox decodeBox(float[] distances, int row) {
    return new PixelBox(
        x - stride * distances[4 * row],
        y - stride * distances[4 * row + 1],
        x + stride * distances[4 * row + 2],
        y + stride * distances[4 * row + 3]);
  }

  /** The distances in strides to a box's left, top, right and bottom; negative outside it. */
  double[] encodeDistances(PixelBox box) {
    return new double[] {
      (x - box.left()) / stride,
      (y - box.top()) / stride,
      (box.right() - x) / stride,
      (box.bottom() - y) / stride
    };
  }
}
