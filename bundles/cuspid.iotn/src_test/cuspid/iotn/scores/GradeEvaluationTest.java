package cuspid.iotn.scores;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.AestheticGrade;
import cuspid.data.Case;
import cuspid.findings.DistinctCases;
import cuspid.iotn.aesthetic.GradingScheme;
import cuspid.stats.ClassificationResult;
import cuspid.stats.ClusterBootstrap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The expected values are from scikit-learn, computed by tests/oracles/iotn.py. */
class GradeEvaluationTest {
  private static final int[] GROUND_TRUTH = {
    1, 2, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 7, 7, 8, 8, 10, 10
  };
  private static final int[] PREDICTED = {2, 2, 5, 3, 6, 4, 5, 6, 4, 5, 6, 7, 7, 4, 8, 6, 7, 10};
  private static final double[] EXPECTED_AGREEMENT = {
    8 / 18.0, 13 / 18.0, 15 / 18.0, 0.8079457485599884, 0.6115107913669064, 0.786096256684492
  };
  private static final ClusterBootstrap BOOTSTRAP = new ClusterBootstrap(0);
  private static final GradeEvaluation.EvaluatedGrader GRADES =
      new GradeEvaluation.EvaluatedGrader("grades", List.of());
  private static final GradeEvaluation.EvaluatedGrader BANDS =
      new GradeEvaluation.EvaluatedGrader("bands", List.of());

  @Test
  void evaluatesEachGraderInSupportedSchemes() {
    List<GradeMetricsTable.GradeMetricsRow> metricRows =
        GradeMetricsTable.ofSchemes(createEvaluation()).rows();
    assertEquals(
        List.of("0", "grades", "1 binary", "binary", "1 ternary", "2 ternary", "ternary"),
        metricRows.stream().map(row -> row.names().get(1)).toList());
    double[] ternary = {0.63888889, 0.81111111, 0.75555556, 0.81944444, 0.66666667, 0.63888889};
    assertArrayEquals(ternary, getEstimates(metricRows.get(4).intervals()), 1e-8);
    assertArrayEquals(ternary, getEstimates(metricRows.get(5).intervals()), 1e-8);
    assertEquals(8 / 18.0, getEstimates(metricRows.get(6).intervals())[4], 1e-12);
  }

  @Test
  void treatmentNeedIsPositiveClass() {
    // The confusion matrix is [[8, 2], [1, 3]].
    var result =
        new ClassificationResult(
            List.of("no", "yes"),
            IntStream.range(0, 14)
                .mapToObj(i ->
                    new ClassificationResult.ClassPrediction(
                        "p" + i, i < 10 ? 0 : 1, i < 8 || i == 10 ? 0 : 1, new double[0]))
                .toList());
    assertArrayEquals(
        new double[] {3 / 4.0, 8 / 10.0, 3 / 5.0, 8 / 9.0, 11 / 14.0, 0.775},
        getEstimates(GradeMetricsTable.estimateMetrics(result)),
        1e-12);
  }

  @Test
  void agreementMatchesScikitLearnForModelsAndRaters() {
    List<ClusterBootstrap.ConfidenceInterval> model =
        createEvaluation().toAgreement(GRADES).computeConfidenceIntervals(BOOTSTRAP);
    assertArrayEquals(EXPECTED_AGREEMENT, getEstimates(model), 1e-12);
    model.forEach(interval ->
        assertTrue(interval.low() < interval.estimate() && interval.estimate() < interval.high()));
    GradeMetricsTable.GradeMetricsRow raters =
        new SubgroupAnalysis(createEvaluation().rows(), BOOTSTRAP)
            .computeRaterAgreement(List.of())
            .rows()
            .getFirst();
    assertEquals(List.of("reference", "AC 2", "18"), raters.names());
    assertArrayEquals(EXPECTED_AGREEMENT, getEstimates(raters.intervals()), 1e-12);
  }

  @Test
  void subgroupsUseCategoriesOrMedianSplit() {
    var groups = new SubgroupAnalysis(createEvaluation().rows(), BOOTSTRAP);
    var bands = new GradeEvaluation(List.of(BANDS), createEvaluation().rows());
    List<GradeMetricsTable.GradeMetricsRow> sites =
        groups.computeSubgroupMetrics(bands, List.of()).rows();
    assertEquals(List.of("site", "north", "bands", "2 ternary", "4"), sites.getFirst().names());
    assertEquals(3 / 4.0, getEstimates(sites.getFirst().intervals())[4], 1e-12);
    assertEquals(2, sites.size());
    assertEquals(
        List.of("at most 18.50", "over 18.50"),
        groups.computeSubgroupMetrics(bands, List.of("Age")).rows().stream()
            .map(row -> row.names().get(1))
            .toList());
  }

  private static double[] getEstimates(List<ClusterBootstrap.ConfidenceInterval> intervals) {
    return intervals.stream().mapToDouble(ClusterBootstrap.ConfidenceInterval::estimate).toArray();
  }

  private static GradeEvaluation createEvaluation() {
    List<GradeEvaluation.EvaluatedGradeCase> rows = new ArrayList<>();
    for (int i = 0; i < GROUND_TRUTH.length; i++) {
      AestheticGrade predicted = AestheticGrade.of(PREDICTED[i]);
      var columns =
          Map.of(
              "ac",
              "" + GROUND_TRUTH[i],
              "AC 2",
              "" + PREDICTED[i],
              "age",
              "" + (10 + i),
              "site",
              i < 4 ? "north" : "south");
      rows.add(
          new GradeEvaluation.EvaluatedGradeCase(
              new Case("c" + i, null, "", columns),
              AestheticGrade.of(GROUND_TRUTH[i]),
              Map.of(
                  "grades",
                  predicted,
                  "bands",
                  GradingScheme.TERNARY.getClasses().get(GradingScheme.TERNARY.indexOf(predicted))),
              new DistinctCases()));
    }
    return new GradeEvaluation(List.of(GRADES, BANDS), rows);
  }
}
