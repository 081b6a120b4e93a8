package cuspid.io.labels;

import cuspid.data.Scan;
import cuspid.data.ToothLabels;

/** The tooth numbering system of a label file. In every scheme, 0 is gingiva. */
public enum LabelScheme {
  /** FDI if the labels are unambiguous; other labels are rejected. */
  AUTO,
  FDI,
  /** 1 to 16 from the upper right third molar, then 17 to 32 from the lower left one. */
  UNIVERSAL,
  /** 1 to 14, from one second molar to the other, as in MeshSegNet. */
  COUNTED;

  /**
   * Converts per-face labels in this scheme to FDI. Here {@link #AUTO} accepts any valid FDI
   * labels.
   */
  public ToothLabels toToothLabels(Scan scan, byte[] faceLabels) {
    byte[] fdi = NumberingConverter.toFdi(faceLabels, scan.mesh(), this, true, scan.namedJaw());
    return ToothLabels.of(scan, NumberingConverter.inferJaw(fdi, scan.namedJaw()), fdi);
  }
}
