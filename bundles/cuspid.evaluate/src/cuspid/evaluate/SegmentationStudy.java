package cuspid.evaluate;

import cuspid.findings.DistinctCases;
import cuspid.stats.ClusterBootstrap;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The scores of a cohort.
 *
 * @param labelledTypes the tooth types, from 1 to 8, labelled in any reference
 * @param cases the distinct scans, on which all statistics are computed
 * @param notes the nodes' notes on individual cases
 */
record SegmentationStudy(
    EvaluationProtocol protocol,
    List<PipelineProvenance> annotators,
    List<PipelineProvenance> algorithms,
    Set<Integer> labelledTypes,
    List<ScoredCase> cases,
    List<ScoredCase> casesWithDuplicates,
    DistinctCases distinctCases,
    ReferenceOrigins origins,
    List<LabelFailure> failures,
    List<CaseNote> notes) {

  /** A node's note on a case. */
  record CaseNote(String caseId, String node, String text) {}

  List<String> getAlgorithmNames() {
    return algorithms.stream().map(PipelineProvenance::name).toList();
  }

  Stream<ToothScore> getToothScores(String algorithm) {
    return cases.stream().flatMap(scoredCase -> scoredCase.getScore(algorithm).teeth().stream());
  }

  /** Returns one score per reference tooth; the teeth are the same for every algorithm. */
  Stream<ToothScore> getToothScores() {
    return getToothScores(getAlgorithmNames().getFirst());
  }

  long countFailures(String algorithm) {
    return cases.stream().filter(scoredCase -> scoredCase.getResult(algorithm).hasFailed()).count();
  }

  long countCasesWithoutPatient() {
    return cases.stream().filter(scoredCase -> scoredCase.subject().patient() == null).count();
  }

  String getPatientKey(ScoredCase scan) {
    return distinctCases.getPatientKey(scan.subject());
  }

  long countPatients() {
    return cases.stream().map(this::getPatientKey).distinct().count();
  }

  boolean isTestedByPatient() {
    return protocol.unit() == EvaluationProtocol.AnalysisUnit.PATIENT;
  }

  /** Returns the observations that a test takes as independent. */
  List<ClusterBootstrap.PatientValue> toTestUnits(List<ClusterBootstrap.PatientValue> scanValues) {
    return isTestedByPatient()
        ? ClusterBootstrap.PatientValue.averageByPatient(scanValues)
        : scanValues;
  }

  ClusterBootstrap createBootstrap() {
    return new ClusterBootstrap(protocol.seed());
  }

  /** Returns the caveat that must accompany any result of {@code algorithmNames}; usually empty. */
  String createCaveat(List<String> algorithmNames) {
    List<String> sentences = new ArrayList<>();
    long simulatedCount =
        cases.stream().filter(scoredCase -> scoredCase.subject().isMarkedSimulated()).count();
    if (simulatedCount > 0) {
      sentences.add(
          (simulatedCount == cases.size() ? "The" : "Some of the")
              + " scans are simulated, not real.");
    }
    for (PipelineProvenance algorithm : algorithms) {
      String name = algorithm.name();
      if (algorithmNames.contains(name) && algorithm.hasSimulationTrainedModel()) {
        sentences.add("A model of " + name + " was trained only on simulated data.");
      }
      long trainingCaseCount =
          cases.stream().filter(scoredCase -> scoredCase.getResult(name).isTrainingCase()).count();
      if (algorithmNames.contains(name) && trainingCaseCount > 0) {
        sentences.add(
            "A model of "
                + name
                + " was trained on "
                + trainingCaseCount
                + " of the scans or their patients.");
      }
    }
    sentences.add(origins.createCaveat("scan"));
    return String.join(" ", sentences).strip();
  }
}
