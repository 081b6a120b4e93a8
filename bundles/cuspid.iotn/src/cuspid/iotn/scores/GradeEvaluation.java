package cuspid.iotn.scores;

import cuspid.data.AestheticGrade;
import cuspid.data.Case;
import cuspid.data.Model;
import cuspid.findings.DistinctCases;
import cuspid.iotn.aesthetic.GradingScheme;
import cuspid.stats.ClassificationResult;
import cuspid.stats.InterRaterAgreement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The graders' predictions for the evaluated cases. */
record GradeEvaluation(List<EvaluatedGrader> graders, List<EvaluatedGradeCase> rows) {

  /** A node that grades, with the models that it used. */
  record EvaluatedGrader(String name, List<Model> models) {}

  /**
   * One case.
   *
   * @param predictions by grader name; absent for a grader that failed
   */
  record EvaluatedGradeCase(
      Case subject,
      AestheticGrade groundTruth,
      Map<String, AestheticGrade> predictions,
      DistinctCases distinctCases) {
    Optional<AestheticGrade> findPrediction(EvaluatedGrader grader) {
      return Optional.ofNullable(predictions.get(grader.name));
    }

    String getPatientKey() {
      return distinctCases.getPatientKey(subject);
    }
  }

  /**
   * The schemes to which a grader's predictions map: all for exact grades, and only its own for
   * bands.
   */
  List<GradingScheme> getSupportedSchemes(EvaluatedGrader grader) {
    return Stream.of(GradingScheme.values())
        .filter(scheme ->
            streamPredictions(grader).allMatch(prediction -> scheme.indexOf(prediction) >= 0))
        .toList();
  }

  /**
   * As in the paper: 0 scores the ten grades, 1 maps them to groups, and 2 is trained on the
   * groups.
   */
  String getSchemeLabel(EvaluatedGrader grader, GradingScheme scheme) {
    boolean exact = getSupportedSchemes(grader).contains(GradingScheme.GRADES);
    return scheme == GradingScheme.GRADES ? "0" : (exact ? "1 " : "2 ") + getSchemeName(scheme);
  }

  ClassificationResult toClassification(EvaluatedGrader grader, GradingScheme scheme) {
    return new ClassificationResult(
        scheme.getClasses().stream().map(AestheticGrade::getLabel).toList(),
        rows.stream()
            .map(row ->
                new ClassificationResult.ClassPrediction(
                    row.getPatientKey(),
                    scheme.indexOf(row.groundTruth),
                    row.findPrediction(grader)
                        .map(scheme::indexOf)
                        .orElse(ClassificationResult.NO_PREDICTION),
                    new double[0]))
            .toList());
  }

  /** Over the cases for which a grader of the ten grades gave a prediction. */
  InterRaterAgreement toAgreement(EvaluatedGrader grader) {
    return new InterRaterAgreement(
        rows.stream()
            .flatMap(row ->
                row.findPrediction(grader).stream()
                    .map(predicted ->
                        new InterRaterAgreement.RatingPair(
                            row.getPatientKey(), row.groundTruth.low(), predicted.low())))
            .toList());
  }

  static String getSchemeName(GradingScheme scheme) {
    return scheme.name().toLowerCase(Locale.ROOT);
  }

  private Stream<AestheticGrade> streamPredictions(EvaluatedGrader grader) {
    return rows.stream().flatMap(row -> row.findPrediction(grader).stream());
  }
}
