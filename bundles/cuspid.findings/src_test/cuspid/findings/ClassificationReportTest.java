package cuspid.findings;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.stats.ClassificationResult;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClassificationReportTest {
  /** Of 70 positive and 30 negative cases, every fifth is misclassified: 14 and 6. */
  @Test
  void theReportIncludesTheMajorityClassBaseline() {
    var answers =
        IntStream.range(0, 100)
            .mapToObj(i ->
                new ClassificationResult.ClassPrediction(
                    "p" + i, i < 70 ? 1 : 0, i < 70 == (i % 5 > 0) ? 1 : 0, new double[0]))
            .toList();
    var task =
        new ClassificationReport.ClassificationTask(
            "Need", Map.of("ours", new ClassificationResult(List.of("no", "yes"), answers)));
    var report = new ClassificationReport(List.of(task), 0);
    List<String> baseline = report.createScoreTable().rows().getLast();
    assertEquals(List.of("commonest class", "Need", "100", "0.7"), baseline.subList(0, 4));
    assertEquals("0.5", baseline.get(report.createScoreTable().columns().indexOf("roc_auc")));
    assertEquals(
        List.of("24", "14"), report.createComparisonTable().rows().getFirst().subList(3, 5));
    assertEquals(2, report.createSections().size());
  }
}
