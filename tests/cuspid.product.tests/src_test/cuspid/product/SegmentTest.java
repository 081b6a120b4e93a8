package cuspid.product;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import cuspid.product.RealScanFixture.LabelledFace;
import cuspid.product.RealScanFixture.ScanPoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests the segment command on real scans from the bundled models' validation split, with clinical
 * artefacts.
 */
class SegmentTest {
  @TempDir Path temporaryDirectory;

  @Test
  void perturbedScansScoreLikeCleanScan() throws Exception {
    RealScanFixture upper = RealScanFixture.readScan("010_U");
    ScanPoint molar = upper.computeCentroid(26);
    ScanPoint premolar = upper.computeCentroid(14);
    Map<String, RealScanFixture> fullArchScans = new LinkedHashMap<>();
    fullArchScans.put("clean", upper);
    fullArchScans.put("far", upper.transformPoints(p -> p.plus(9000, -4000, 7000)));
    fullArchScans.put("metres", upper.transformPoints(p -> p.times(0.001)));
    fullArchScans.put("centimetres", upper.transformPoints(p -> p.times(0.1)));
    fullArchScans.put("inches", upper.transformPoints(p -> p.times(1 / 25.4)));
    fullArchScans.put(
        "inverted",
        upper.flatMapFaces(f -> Stream.of(new LabelledFace(f.a(), f.c(), f.b(), f.fdi()))));
    fullArchScans.put(
        "degenerate",
        upper.flatMapFaces(f -> Stream.of(f, new LabelledFace(f.a(), f.a(), f.b(), 0))));
    fullArchScans.put(
        "holes",
        upper.filterFaces(f ->
            f.a().computeDistance(molar.plus(0, 3, 0)) > 2
                && f.a().computeDistance(premolar.plus(0, 0, 4)) > 2));
    fullArchScans.put(
        "debris",
        upper
            .plus(RealScanFixture.createEllipsoid(molar.plus(0, 9, 0), 5, 2))
            .plus(RealScanFixture.createEllipsoid(molar.plus(150, 40, 0), 4, 4)));
    fullArchScans.put(
        "base",
        upper.plus(
            RealScanFixture.createEllipsoid(
                upper.computeCentroid(16).computeMidpoint(molar).plus(5, -24, 0), 48, 7)));
    fullArchScans.put(
        "million",
        upper
            .flatMapFaces(LabelledFace::subdivideFace)
            .flatMapFaces(LabelledFace::subdivideFace)
            .flatMapFaces(LabelledFace::subdivideFace));
    RealScanFixture lower = RealScanFixture.readScan("013_L");
    ScanPoint midline = lower.computeCentroid(31).computeMidpoint(lower.computeCentroid(41));
    Map<String, RealScanFixture> partialScans = new LinkedHashMap<>();
    partialScans.put("another", lower);
    partialScans.put("half", lower.filterFaces(f -> f.a().z() > midline.z()));
    partialScans.put("few", upper.filterFaces(f -> f.a().computeDistance(molar) < 19));
    partialScans.put(
        "gaps", upper.filterFaces(f -> !List.of(16, 15, 14, 12, 24, 25).contains(f.fdi())));

    segmentScans(fullArchScans, partialScans).assertExitCode(0);

    double cleanDice = computeDice("clean", upper);
    assertTrue(cleanDice > 0.97, "clean: " + cleanDice);
    assertAll(
        fullArchScans.entrySet().stream()
            .map(scan ->
                () ->
                    assertEquals(
                        cleanDice,
                        computeDice(scan.getKey(), scan.getValue()),
                        0.006,
                        scan.getKey())));
    assertAll(
        partialScans.entrySet().stream()
            .map(scan ->
                () ->
                    assertEquals(
                        cleanDice,
                        computeDice(scan.getKey(), scan.getValue()),
                        0.05,
                        scan.getKey())));
  }

  @Test
  void numbersPartialScansOnCorrectSide() throws Exception {
    Map<String, RealScanFixture> fragments = new LinkedHashMap<>();
    for (var fragment : Map.of("013_L", 47, "024_L", 37, "071_L", 37, "080_U", 17).entrySet()) {
      RealScanFixture scan = RealScanFixture.readScan(fragment.getKey());
      ScanPoint lastMolar = scan.computeCentroid(fragment.getValue());
      fragments.put(
          "molars" + fragment.getKey().substring(0, 3),
          scan.filterFaces(
              f -> Math.hypot(f.a().x() - lastMolar.x(), f.a().z() - lastMolar.z()) < 15));
    }
    RealScanFixture lower = RealScanFixture.readScan("057_L");
    ScanPoint centroid = lower.computeCentroid(31);
    fragments.put(
        "incisors",
        lower.filterFaces(f ->
            f.fdi() == 0
                ? f.a().computeDistance(centroid) < 10
                : Set.of(41, 31, 32).contains(f.fdi())));

    segmentScans(fragments, Map.of()).assertExitCode(0);

    for (var fragment : fragments.entrySet()) {
      assertEquals(1, computeDice(fragment.getKey(), fragment.getValue()), 0.06, fragment.getKey());
    }
  }

  @Test
  void rejectsInvalidScansAndGivesUncertainScansZeroConfidence() throws Exception {
    RealScanFixture upper = RealScanFixture.readScan("010_U");
    RealScanFixture lower = RealScanFixture.readScan("010_L");
    double mirrorHeight = upper.computeCentroid(16).y() + lower.computeCentroid(36).y();
    Map<String, RealScanFixture> rejectedScans =
        Map.of(
            "egg", RealScanFixture.createEllipsoid(new ScanPoint(0, 0, 0), 32, 10),
            "toothless", upper.filterFaces(face -> face.fdi() == 0),
            "mandible", upper,
            "closed",
                lower.plus(
                    upper.transformPoints(
                        p -> new ScanPoint(p.x(), mirrorHeight + 6 - p.y(), -p.z()))),
            "open",
                lower.plus(
                    upper.transformPoints(
                        p -> new ScanPoint(p.x(), mirrorHeight + 25 - p.y(), -p.z()))),
            "beside", lower.plus(upper.transformPoints(p -> p.plus(0, 0, 85))));
    Map<String, RealScanFixture> uncertainScans =
        Map.of(
            "child",
            RealScanFixture.readScan("072_L"),
            "small",
            upper.transformPoints(p -> p.times(0.74)));

    List<String> errorLines =
        segmentScans(rejectedScans, uncertainScans).assertExitCode(1).stderr().lines().toList();

    Map.of(
            "egg", "not a dental arch",
            "toothless", "not a dental arch",
            "mandible", "its teeth look like upper ones",
            "closed", "more than one dental arch",
            "open", "more than one dental arch",
            "beside", "more than one dental arch",
            "child", "primary teeth",
            "small", "of the usual size")
        .forEach((name, reason) ->
            assertTrue(
                errorLines.stream().anyMatch(line -> line.contains(name) && line.contains(reason)),
                name + ": " + errorLines));
    rejectedScans
        .keySet()
        .forEach(name ->
            assertFalse(Files.exists(temporaryDirectory.resolve("out/" + name + ".json")), name));
    for (String name : uncertainScans.keySet()) {
      for (JsonElement tooth : readResult(name).getAsJsonArray("teeth")) {
        assertEquals(0, tooth.getAsJsonObject().get("confidence").getAsDouble(), name);
      }
    }
  }

  private ProductRunner.ProcessResult segmentScans(
      Map<String, RealScanFixture> firstScans, Map<String, RealScanFixture> secondScans)
      throws Exception {
    for (var scans : List.of(firstScans, secondScans)) {
      for (var scan : scans.entrySet()) {
        scan.getValue().writeStl(temporaryDirectory.resolve("scans/" + scan.getKey() + ".STL"));
      }
    }
    return new ProductRunner(temporaryDirectory).runCommand("segment", "scans", "--out", "out");
  }

  private double computeDice(String name, RealScanFixture groundTruth) throws IOException {
    int[] predictedLabels =
        readResult(name).getAsJsonArray("face_labels").asList().stream()
            .mapToInt(JsonElement::getAsInt)
            .toArray();
    assertEquals(groundTruth.faces().size(), predictedLabels.length, name);
    return groundTruth.computeMeanDice(predictedLabels);
  }

  private JsonObject readResult(String name) throws IOException {
    return ProductRunner.readJson(temporaryDirectory.resolve("out/" + name + ".json"))
        .getAsJsonObject();
  }
}
