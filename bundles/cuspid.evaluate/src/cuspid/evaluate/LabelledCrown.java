package cuspid.evaluate;

import cuspid.data.Fdi;
import java.util.ArrayList;
import java.util.List;

/**
 * The faces labelled with one FDI number.
 *
 * @param labels face labels of the whole scan, from the annotator or algorithm that produced this
 *     crown
 * @param area in square millimetres
 */
record LabelledCrown(int fdi, byte[] labels, int[] faces, double area) {
  /** A region of at most this area, in square millimetres, is label noise rather than a tooth. */
  static final double MIN_TOOTH_AREA = 5;

  /**
   * Returns a region for each FDI number with non-zero area, including label noise, in ascending
   * order.
   */
  static List<LabelledCrown> extractAll(byte[] labels, double[] areas) {
    int[] faceCounts = new int[Fdi.LIMIT];
    double[] areaSums = new double[Fdi.LIMIT];
    for (int face = 0; face < labels.length; face++) {
      faceCounts[labels[face]]++;
      areaSums[labels[face]] += areas[face];
    }
    int[][] faces = new int[Fdi.LIMIT][];
    List<LabelledCrown> crowns = new ArrayList<>();
    for (int fdi = 0; fdi < Fdi.LIMIT; fdi++) {
      faces[fdi] = new int[faceCounts[fdi]];
      if (fdi != Fdi.GINGIVA && areaSums[fdi] > 0) {
        crowns.add(new LabelledCrown(fdi, labels, faces[fdi], areaSums[fdi]));
      }
    }
    for (int face = labels.length - 1; face >= 0; face--) {
      faceCounts[labels[face]]--;
      faces[labels[face]][faceCounts[labels[face]]] = face;
    }
    return crowns;
  }

  boolean isTooth() {
    return area > MIN_TOOTH_AREA;
  }

  boolean containsFace(int face) {
    return labels[face] == fdi;
  }

  /** Returns this crown's overlap area with each label of {@code other}, indexed by FDI number. */
  double[] computeOverlapAreas(byte[] other, double[] areas) {
    double[] overlap = new double[Fdi.LIMIT];
    for (int face : faces) {
      overlap[other[face]] += areas[face];
    }
    return overlap;
  }

  double computeDice(LabelledCrown other, double[] areas) {
    return computeDice(other, computeOverlapAreas(other.labels, areas)[other.fdi]);
  }

  double computeDice(LabelledCrown other, double overlap) {
    return 2 * overlap / (area + other.area);
  }
}
