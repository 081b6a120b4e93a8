package cuspid.dental.labels;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Scan;
import cuspid.data.ToothBox;
import cuspid.data.ToothBoxes;
import cuspid.dental.arch.OcclusalImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Converts a detector's raw bounding boxes into numbered teeth. */
public final class DetectionPostprocessor {
  /** Values per raw box: its centre and size in pixels, then a score for each arch position. */
  public static final int VALUES_PER_BOX = 4 + Fdi.POSITIONS;

  /** An arch has 16 teeth; this bounds the running time with a poor detector. */
  private static final int MAX_CANDIDATES = 32;

  /** Small, because a false negative here is final, while the segmenter removes false positives. */
  private static final double FALSE_POSITIVE_WEIGHT = 0.15;

  /** The maximum error of the arch frame's midline. */
  private static final double MIDLINE_ERROR_MM = 3;

  private DetectionPostprocessor() {}

  /**
   * Decodes YOLOv8's output on an {@link OcclusalImage}, of shape [{@link #VALUES_PER_BOX},
   * anchors]. A box's confidence is the sum of its class scores, so that a tooth with an uncertain
   * number is still a confident detection.
   */
  public static List<ToothBox> decodeBoxes(
      float[] output, int imageSize, double pixelSize, double minConfidence) {
    int anchorCount = output.length / VALUES_PER_BOX;
    List<ToothBox> boxes = new ArrayList<>();
    for (int anchor = 0; anchor < anchorCount; anchor++) {
      float[] scores = new float[Fdi.POSITIONS];
      double sum = 0;
      for (int position = 0; position < scores.length; position++) {
        scores[position] = output[(4 + position) * anchorCount + anchor];
        sum += scores[position];
      }
      if (sum > minConfidence) {
        double x = (output[anchor] - imageSize / 2.0) * pixelSize;
        double y = (imageSize / 2.0 - output[anchorCount + anchor]) * pixelSize;
        double dx = output[2 * anchorCount + anchor] * pixelSize / 2;
        double dy = output[3 * anchorCount + anchor] * pixelSize / 2;
        boxes.add(new ToothBox(0, Math.min(1, sum), x - dx, y - dy, x + dx, y + dy, scores));
      }
    }
    return boxes;
  }

  /**
   * Class-agnostic non-maximum suppression. Suppressed boxes add their position scores to the
   * retained box.
   */
  public static List<ToothBox> applyNonMaximumSuppression(
      List<ToothBox> boxes, double iouThreshold) {
    List<ToothBox> remaining = new ArrayList<>(boxes);
    remaining.sort(Comparator.comparingDouble(ToothBox::confidence).reversed());
    List<ToothBox> selected = new ArrayList<>();
    while (!remaining.isEmpty() && selected.size() < MAX_CANDIDATES) {
      ToothBox best = remaining.removeFirst();
      float[] votes = best.positions().clone();
      for (ToothBox other : remaining) {
        for (int i = 0; i < votes.length && best.computeIou(other) > iouThreshold; i++) {
          votes[i] += other.positions()[i];
        }
      }
      remaining.removeIf(other -> best.computeIou(other) > iouThreshold);
      double total = IntStream.range(0, votes.length).mapToDouble(i -> votes[i]).sum();
      for (int i = 0; i < votes.length; i++) {
        votes[i] /= (float) total;
      }
      selected.add(
          new ToothBox(
              0, best.confidence(), best.xMin(), best.yMin(), best.xMax(), best.yMax(), votes));
    }
    return selected;
  }

  /**
   * Numbers boxes along the arch, discards unassigned ones, and expands the rest by {@code margin}.
   */
  public static ToothBoxes numberBoxes(Scan scan, List<ToothBox> boxes, double margin) {
    Jaw jaw = scan.requireJaw();
    List<ToothNumbering.PositionAssignment> assignments =
        ToothNumbering.assignPositions(
            jaw, boxes.stream().map(DetectionPostprocessor::toCandidate).toList());
    List<ToothBox> numbered = new ArrayList<>();
    for (int i = 0; i < boxes.size(); i++) {
      int position = assignments.get(i).position();
      if (position != ToothNumbering.NO_TOOTH) {
        numbered.add(boxes.get(i).withFdi(Fdi.at(jaw, position)).withPadding(margin));
      }
    }
    numbered.sort(Comparator.comparingInt(box -> Fdi.position(box.fdi())));
    return new ToothBoxes(scan, numbered, margin);
  }

  /**
   * The likelihood of each position: the detector's smoothed score, weighted by the fraction of the
   * box on that position's side of the midline.
   */
  public static double[] computePositionLikelihoods(ToothBox box) {
    ToothBox expanded = box.withPadding(MIDLINE_ERROR_MM);
    double positiveXFraction = Math.clamp(expanded.xMax() / expanded.getWidth(), 0.001, 0.999);
    double[] likelihoods = new double[Fdi.POSITIONS];
    Arrays.setAll(
        likelihoods,
        position ->
            (box.positions()[position] + 0.002)
                * (position < 8 ? 1 - positiveXFraction : positiveXFraction));
    double total = Arrays.stream(likelihoods).sum();
    return Arrays.stream(likelihoods).map(likelihood -> likelihood / total).toArray();
  }

  private static ToothNumbering.ToothCandidate toCandidate(ToothBox box) {
    double confidence = Math.min(0.98, box.confidence());
    // Squared, because a score of 0.9 indicates a true tooth with a slightly inaccurate box.
    double falsePositiveLikelihood =
        FALSE_POSITIVE_WEIGHT * Math.pow((1 - confidence) / confidence, 2);
    return new ToothNumbering.ToothCandidate(
        box.getCentreX(),
        box.getCentreY(),
        computePositionLikelihoods(box),
        falsePositiveLikelihood);
  }
}
