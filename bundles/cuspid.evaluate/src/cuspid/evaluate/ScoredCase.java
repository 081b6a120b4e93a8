package cuspid.evaluate;

import cuspid.data.Case;
import cuspid.data.Jaw;
import cuspid.evaluate.ScanAnnotations.ToothAgreement;
import java.util.List;
import java.util.Map;

/**
 * The data retained for a case after its meshes are released.
 *
 * @param scale millimetres per file unit
 * @param origins one per annotator
 * @param algorithmResults keyed by algorithm name
 */
record ScoredCase(
    Case subject,
    Jaw jaw,
    double scale,
    MeshSignature signature,
    List<ReferenceOrigins.Origin> origins,
    List<ToothAgreement> agreement,
    Map<String, AlgorithmResult> algorithmResults) {

  /**
   * One algorithm's result on the case.
   *
   * @param failure the failure message; empty on success
   * @param seconds run time; NaN if unknown
   */
  record AlgorithmResult(ScanScore score, String failure, double seconds, boolean isTrainingCase) {
    boolean hasFailed() {
      return !failure.isEmpty();
    }
  }

  AlgorithmResult getResult(String algorithm) {
    AlgorithmResult result = algorithmResults.get(algorithm);
    if (result == null) {
      throw new IllegalArgumentException(algorithm + " was not scored on " + subject.id());
    }
    return result;
  }

  ScanScore getScore(String algorithm) {
    return getResult(algorithm).score();
  }
}
