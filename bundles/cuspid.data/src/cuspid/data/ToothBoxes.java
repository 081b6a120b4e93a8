package cuspid.data;

import java.util.List;

/**
 * The teeth that a locator found in an oriented scan.
 *
 * @param boxes in their order along the arch, each with a distinct FDI number
 * @param margin the padding on every side of each box, in millimetres
 */
public record ToothBoxes(Scan scan, List<ToothBox> boxes, double margin) {
  public ToothBoxes {
    boxes = List.copyOf(boxes);
  }
}
