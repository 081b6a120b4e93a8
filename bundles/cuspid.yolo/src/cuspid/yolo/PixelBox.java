package cuspid.yolo;

/** A bounding box in pixel coordinates, with y pointing down. */
record PixelBox(double left, double top, double right, double bottom) {
  double getWidth() {
    return right - left;
  }

  double getHeight() {
    return bottom - top;
  }

  boolean contains(AnchorPoint anchor) {
    return left < anchor.x() && anchor.x() < right && top < anchor.y() && anchor.y() < bottom;
  }
}
