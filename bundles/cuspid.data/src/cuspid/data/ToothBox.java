package cuspid.data;

/**
 * A tooth's bounding box in the occlusal view, in millimetres of the arch frame.
 *
 * @param confidence the detection score, from 0 to 1
 * @param positions the detector's probability for each arch position (see {@link Fdi})
 */
public record ToothBox(
    int fdi,
    double confidence,
    double xMin,
    double yMin,
    double xMax,
    double yMax,
    float[] positions) {

  public double getCentreX() {
    return (xMin + xMax) / 2;
  }

  public double getCentreY() {
    return (yMin + yMax) / 2;
  }

  public double getWidth() {
    return xMax - xMin;
  }

  public double getHeight() {
    return yMax - yMin;
  }

  public ToothBox withFdi(int newFdi) {
    return new ToothBox(newFdi, confidence, xMin, yMin, xMax, yMax, positions);
  }

  public ToothBox withPadding(double margin) {
    return new ToothBox(
        fdi, confidence, xMin - margin, yMin - margin, xMax + margin, yMax + margin, positions);
  }

  /** Returns the intersection over union of the two boxes. */
  public double computeIou(ToothBox other) {
    double intersection =
        Math.max(0, Math.min(xMax, other.xMax) - Math.max(xMin, other.xMin))
            * Math.max(0, Math.min(yMax, other.yMax) - Math.max(yMin, other.yMin));
    double union = getWidth() * getHeight() + other.getWidth() * other.getHeight() - intersection;
    return union > 0 ? intersection / union : 0;
  }
}
