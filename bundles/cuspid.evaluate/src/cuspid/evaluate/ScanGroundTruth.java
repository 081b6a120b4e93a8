package cuspid.evaluate;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.evaluate.ScanAnnotations.ReferenceTooth;
import java.util.List;

/**
 * The ground truth of one case. Each tooth keeps its annotator's complete segmentation, so adjacent
 * teeth from different annotators may overlap.
 *
 * @param labels face labels of all teeth; an overlapping face gets the higher FDI number
 */
record ScanGroundTruth(
    EvaluationMesh evaluationMesh, Jaw jaw, List<ReferenceTooth> teeth, byte[] labels) {

  static ScanGroundTruth of(ScanAnnotations annotations, long seed, String caseId) {
    List<ReferenceTooth> teeth = annotations.sampleReferenceTeeth(seed, caseId);
    byte[] labels = new byte[annotations.evaluationMesh().faceAreas().length];
    double upperMinusLowerArea = 0;
    for (ReferenceTooth tooth : teeth) {
      LabelledCrown crown = tooth.crown();
      upperMinusLowerArea += Fdi.jaw(crown.fdi()) == Jaw.UPPER ? crown.area() : -crown.area();
      for (int face : crown.faces()) {
        labels[face] = (byte) crown.fdi();
      }
    }
    Jaw jaw = upperMinusLowerArea > 0 ? Jaw.UPPER : Jaw.LOWER;
    return new ScanGroundTruth(annotations.evaluationMesh(), jaw, teeth, labels);
  }

  List<LabelledCrown> getCrowns() {
    return teeth.stream().map(ReferenceTooth::crown).toList();
  }
}
