package cuspid.simulate.crowns;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.Vec3;
import cuspid.dataset.ScanCohort;
import cuspid.dental.arch.LabelledArch;
import cuspid.io.labels.LabelScheme;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class CrownModelTest {
  private static CrownSurface createMeanCrown(CrownModel model, int index) {
    return model.createCrown(
        new CrownKind(index), new double[CrownModel.MODE_COUNT], new Vec3(1, 1, 1));
  }

  @Test
  void theBundledCrownsHaveTextbookWidthsAndTheirCredit() {
    double[] widths = {8.5, 6.5, 7.5, 7, 7, 10, 9, 5, 5.5, 7, 7, 7, 11, 10.5};
    for (int index = 0; index < CrownKind.COUNT; index++) {
      var x =
          createMeanCrown(CrownModel.getBundled(), index).sampleSurface(1).stream()
              .mapToDouble(Vec3::x)
              .summaryStatistics();
      assertEquals(widths[index] + 0.4, x.getMax() - x.getMin(), 1, "kind " + index);
    }
    assertTrue(CrownModel.getBundled().credit().contains("3D-IOSSeg"));
  }

  @Test
  void serialisationRoundTrips() throws IOException {
    var file = new ByteArrayOutputStream();
    CrownModel.getBundled().writeTo(file);
    CrownModel restored = CrownModel.readFrom(new ByteArrayInputStream(file.toByteArray()));
    assertArrayEquals(
        CrownModel.getBundled().kinds().getLast().vectors().getLast(),
        restored.kinds().getLast().vectors().getLast());
  }

  @Test
  void thirdOfScansReproducesMeansAndTooFewAreRejected() {
    Path trainingDirectory = Path.of(System.getProperty("cuspid.shared"), "data/3d-iosseg/train");
    assumeTrue(Files.isDirectory(trainingDirectory), "the external data set is missing");
    List<ScanCohort.ScanEntry> scans = ScanCohort.discover(List.of(trainingDirectory)).entries();
    CrownLearner learner = new CrownLearner();
    for (int i = 0; i < 40; i++) {
      if (i == 4) {
        assertThrows(CuspidException.class, () -> learner.learnModel("", Progress.NONE));
      }
      learner.addArch(LabelledArch.of(scans.get(i).readScanFile().requireLabels(LabelScheme.AUTO)));
    }
    CrownModel learnt = learner.learnModel("", Progress.NONE);
    for (int index = 0; index < CrownKind.COUNT; index++) {
      CrownSurface bundled = createMeanCrown(CrownModel.getBundled(), index);
      double meanDistance =
          createMeanCrown(learnt, index).sampleSurface(2).stream()
              .mapToDouble(p -> Math.abs(bundled.computeSignedDistance(p.x(), p.y(), p.z())))
              .average()
              .orElseThrow();
      assertTrue(meanDistance < 0.3, "kind " + index + ": " + meanDistance);
    }
  }
}
