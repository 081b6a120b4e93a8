package cuspid.yolo;

import java.util.List;

/** A training image with its ground truth boxes. */
record DetectionSample(float[] image, List<GroundTruthBox> teeth) {
  /** A tooth's bounding box and arch position. */
  record GroundTruthBox(PixelBox box, int position) {}
}
