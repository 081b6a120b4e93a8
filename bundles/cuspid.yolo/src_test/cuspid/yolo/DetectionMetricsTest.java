package cuspid.yolo;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.ToothBox;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DetectionMetricsTest {
  private static ToothBox createBox(int fdi, double confidence, double right) {
    return new ToothBox(fdi, confidence, 0, 0, right, 10, new float[0]);
  }

  @Test
  void matchesManuallyComputedMetrics() {
    var metrics = new DetectionMetrics();
    List<ToothBox> reference = List.of(createBox(11, 1, 10));
    metrics.addScan(reference, List.of(createBox(11, 0.9, 10)));
    metrics.addScan(reference, List.of(createBox(11, 0.8, 2)));
    metrics.addScan(reference, List.of(createBox(11, 0.7, 7.2), createBox(21, 0.9, 10)));
    metrics.addScan(reference, List.of());
    // By confidence: TP, FP, TP (IoU 0.72, which passes five of the ten thresholds).
    Map<String, Double> means = metrics.computeMeans();
    assertEquals(2 / 3.0, means.get("precision"), 1e-12);
    assertEquals(0.5, means.get("recall"), 1e-12);
    assertEquals((1 + 2 / 3.0) / 4, means.get("map50"), 1e-12);
    assertEquals((1 + 1 / 3.0) / 4, means.get("map50_95"), 1e-12);
    assertEquals(
        List.of("11", "21", "all"), metrics.toTable().rows().stream().map(List::getFirst).toList());
  }
}
