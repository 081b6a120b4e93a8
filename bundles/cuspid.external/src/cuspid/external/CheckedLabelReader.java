package cuspid.external;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.geometry.FaceAdjacency;
import cuspid.io.labels.LabelJson;
import cuspid.io.labels.LabelScheme;
import java.nio.file.Path;

/**
 * Reads label arrays and checks their spatial coherence: they hold no coordinates, so their length
 * alone may match the wrong scan.
 */
final class CheckedLabelReader {
  /**
   * Cohen's kappa between adjacent faces is above 0.9 for real labels, and about 0.2 for those of
   * another scan with the same face count.
   */
  private static final double MIN_NEIGHBOUR_KAPPA = 1.0 / 3;

  /** On coarser meshes, a tooth has too few faces for the check. */
  private static final int MIN_FACE_COUNT = 2000;

  private CheckedLabelReader() {}

  static ToothLabels read(Path file, Scan scan, LabelScheme scheme) {
    ToothLabels labels =
        LabelJson.readLabelsIfPresent(file, scan, scheme)
            .orElseThrow(
                () -> new CuspidException(file + ": it has neither face_labels nor labels"));
    if (labels.faces().length >= MIN_FACE_COUNT && isScattered(labels)) {
      throw new CuspidException(
          file
              + ": its labels are spatially incoherent, so they belong to another scan or to"
              + " another order of faces or vertices");
    }
    return labels;
  }

  private static boolean isScattered(ToothLabels labels) {
    int[] neighbours = FaceAdjacency.of(labels.scan().mesh()).neighbours();
    byte[] faces = labels.faces();
    double[] counts = new double[Fdi.LIMIT];
    double pairCount = 0;
    double disagreements = 0;
    for (int edge = 0; edge < neighbours.length; edge++) {
      if (neighbours[edge] != FaceAdjacency.NONE) {
        pairCount++;
        counts[faces[edge / 3]]++;
        disagreements += faces[edge / 3] == faces[neighbours[edge]] ? 0 : 1;
      }
    }
    double expectedDisagreements = 0;
    for (double count : counts) {
      expectedDisagreements += count * (pairCount - count) / pairCount;
    }
    return disagreements > (1 - MIN_NEIGHBOUR_KAPPA) * expectedDisagreements;
  }
}
