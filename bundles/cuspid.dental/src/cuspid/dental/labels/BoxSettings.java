package cuspid.dental.labels;

import cuspid.api.Setting;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.data.Scan;
import cuspid.data.ToothBox;
import cuspid.data.ToothBoxes;
import java.util.List;

/** The settings common to all tooth detectors. */
public record BoxSettings(
    @Setting(
            value = "1.5",
            min = 0,
            max = 3,
            unit = "mm",
            help = "Expands each bounding box on every side; a crown is segmented inside its box")
        double margin,
    @Setting(
            value = CONFIDENCE,
            min = 0,
            max = 1,
            help = "Detections below this confidence are discarded")
        double confidence,
    @Setting(value = OVERLAP, min = 0, max = 1, help = "IoU threshold of non-maximum suppression")
        double overlap) {
  public static final String CONFIDENCE = "0.1";
  public static final String OVERLAP = "0.5";

  /** Numbers a model's detections and expands them by the margin. Throws if no tooth remains. */
  public ToothBoxes numberBoxes(Scan scan, List<ToothBox> detections, Model model) {
    ToothBoxes boxes = DetectionPostprocessor.numberBoxes(scan, detections, margin);
    if (boxes.boxes().isEmpty()) {
      throw new CuspidException("model " + model.name() + " detected no tooth");
    }
    return boxes;
  }
}
