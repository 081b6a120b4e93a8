package cuspid.occlusion;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Bite;
import cuspid.data.BiteClasses;
import cuspid.data.BiteTrait;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Pose;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.dental.bite.StudyModelAnalysis;
import cuspid.dental.bite.StudyModelAnalysis.BiteDistance;
import cuspid.dental.bite.StudyModelAnalysis.BoltonRatio;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BiteMeasurementNodeTest {
  private static final Bite BITE = Typodont.createBite(_ -> true, Vec3.ZERO, Pose.IDENTITY);
  private static final BiteAnalysis BASELINE = Typodont.analyseBite(BITE);

  @Test
  void detectsCuspsEdgesAndGroovesAtKnownLocations() {
    assertEquals(28, BASELINE.landmarks().teeth().size(), BASELINE.notes().toString());
    for (Landmarks.Crown tooth : BASELINE.landmarks().teeth()) {
      int fdi = tooth.fdi();
      List<Vec3> cusps = Typodont.getCusps(fdi);
      if (cusps.isEmpty()) {
        assertLandmarkAt(tooth, Landmark.INCISAL_EDGE, Vec3.ZERO, 0.3);
      } else {
        assertLandmarkAt(tooth, Landmark.BUCCAL_CUSP, cusps.getFirst(), 0.7);
      }
      if (Fdi.type(fdi) >= 6) {
        assertLandmarkAt(tooth, Landmark.DISTOBUCCAL_CUSP, cusps.get(1), 0.7);
        assertLandmarkAt(tooth, Landmark.LINGUAL_CUSP, cusps.get(2), 0.7);
        Vec3 mesial =
            Typodont.getSurfacePoint(fdi, 1, 0).minus(Typodont.getSurfacePoint(fdi, 0, 0));
        Vec3 offset =
            tooth
                .points()
                .get(Landmark.BUCCAL_GROOVE)
                .minus(Typodont.getSurfacePoint(fdi, 0.5, 2.4));
        assertEquals(0, offset.dot(mesial.projectOntoPlane(Vec3.Z)), 0.3, "the groove of " + fdi);
      }
    }
  }

  @Test
  void measuresWidthsAndTheirRatio() {
    StudyModelAnalysis studyModel = BASELINE.studyModel();
    studyModel
        .widths()
        .forEach((fdi, measurement) ->
            assertEquals(Typodont.getWidth(fdi), measurement.getMillimetres(), 0.7));
    assertEquals(
        100 * 17.5 / 22.5, studyModel.computeBoltonRatio(BoltonRatio.ANTERIOR).orElseThrow(), 1);
    assertEquals(
        100 * 42.5 / 46.5, studyModel.computeBoltonRatio(BoltonRatio.OVERALL).orElseThrow(), 1);
    assertEquals(
        Typodont.getSurfacePoint(13, 0, 0).distance(Typodont.getSurfacePoint(23, 0, 0)),
        getMillimetres(BASELINE, BiteDistance.UPPER_INTERCANINE),
        0.3);
    assertEquals(2, getMillimetres(BASELINE, BiteDistance.OVERBITE), 0.2);
  }

  @Test
  void isInvariantToPoseAndUnit() {
    Pose inCentimetres =
        Pose.of(new Vec3(300, -80, 40), new Vec3(1, 2, -1), new Vec3(3, -1, 2), 0.1);
    BiteAnalysis transformed =
        Typodont.analyseBite(Typodont.createBite(_ -> true, Vec3.ZERO, inCentimetres));
    for (BiteDistance distance : BiteDistance.values()) {
      assertEquals(
          getMillimetres(BASELINE, distance),
          getMillimetres(transformed, distance),
          0.05,
          distance.getTitle());
    }
  }

  @Test
  void measuresMandibleTranslation() {
    BiteAnalysis retruded = analyseWithMandibleOffset(0, -4, 0);
    assertEquals(4, getChange(retruded, BiteDistance.OVERJET), 0.3);
    assertEquals(4, getChange(retruded, BiteDistance.MOLAR_LEFT), 0.3);
    assertTrue(getChange(retruded, BiteDistance.CANINE_RIGHT) > 2.5);
    BiteAnalysis lowered = analyseWithMandibleOffset(0, 0, -3);
    assertEquals(-3, getChange(lowered, BiteDistance.OVERBITE), 0.2);
    assertEquals(BiteClasses.Anterior.OPEN, getClasses(lowered).anterior());
    BiteAnalysis shiftedRight = analyseWithMandibleOffset(4, 0, 0);
    assertEquals(4, getChange(shiftedRight, BiteDistance.MIDLINE), 0.1);
    assertEquals(BiteClasses.Transverse.CROSS, getClasses(shiftedRight).transverse());
    assertTrue(shiftedRight.studyModel().measures().crossbite().contains(16));
    assertFalse(shiftedRight.studyModel().measures().crossbite().contains(26));
  }

  @Test
  void marksClassesNearAThreshold() {
    assertFalse(BASELINE.borderline().containsKey(BiteTrait.MIDLINE));
    assertEquals(
        0.2, analyseWithMandibleOffset(-2.2, 0, 0).borderline().get(BiteTrait.MIDLINE), 0.1);
    BiteAnalysis edgeToEdge =
        analyseWithMandibleOffset(0, 0, 0.3 - getMillimetres(BASELINE, BiteDistance.OVERBITE));
    assertEquals(0.3, edgeToEdge.borderline().get(BiteTrait.ANTERIOR), 0.1);
  }

  @Test
  void aMissingFirstMolarGivesAReasonAndNoClass() {
    BiteAnalysis missingMolar =
        Typodont.analyseBite(Typodont.createBite(fdi -> fdi != 46, Vec3.ZERO, Pose.IDENTITY));
    assertNull(getClasses(missingMolar).right());
    assertNotNull(getClasses(missingMolar).left());
    assertTrue(missingMolar.notes().contains("the right class needs 16 and 46"));
    assertTrue(missingMolar.studyModel().computeBoltonRatio(BoltonRatio.OVERALL).isEmpty());
  }

  @Test
  void aPremolarNumberedAsAFirstMolarGivesNoClass() {
    BiteAnalysis actual = Typodont.analyseBite(createMisnumberedBite(Set.of(46), Map.of(45, 46)));
    assertNull(getClasses(actual).right());
    assertTrue(actual.notes().getFirst().matches("tooth 46 is left out.*too narrow.*"));
  }

  @Test
  void aSecondMolarBehindAGapGivesNoClass() {
    // Bilateral, so that the molar counts of the two sides are equal.
    assertMolarExcluded(
        createMisnumberedBite(Set.of(36, 46), Map.of(37, 36, 47, 46)), "a gap of 1");
    // A missing premolar number does not account for the gap.
    assertMolarExcluded(
        createMisnumberedBite(Set.of(36, 46), Map.of(37, 36, 47, 46, 45, 44, 44, 0)), "a gap of 1");
  }

  @Test
  void aFirstMolarNumberedAsAPremolarGivesNoClass() {
    assertMolarExcluded(
        createMisnumberedBite(Set.of(45), Map.of(46, 45, 47, 46)), "45, has a molar's width");
  }

  @Test
  void solitaryMolarGivesNoClassUnlessTrusted() {
    Bite solitaryMolar = createMisnumberedBite(Set.of(47), Map.of());
    assertMolarExcluded(solitaryMolar, "the only molar");
    assertEquals(
        getClasses(BASELINE),
        getClasses(
            BiteMeasurementNode.analyseBite(
                solitaryMolar, new BiteMeasurementNode.Settings(2, 2, 0.5, 0.3, true))));
  }

  @Test
  void missingPremolarOrUneruptedSecondMolarsPreserveClass() {
    for (Set<Integer> absent : List.of(Set.of(45), Set.of(37, 47))) {
      assertEquals(
          getClasses(BASELINE),
          getClasses(Typodont.analyseBite(createMisnumberedBite(absent, Map.of()))));
    }
  }

  private static void assertMolarExcluded(Bite bite, String reason) {
    BiteAnalysis actual = Typodont.analyseBite(bite);
    assertNull(getClasses(actual).right());
    assertTrue(
        actual.notes().stream()
            .anyMatch(note -> note.startsWith("tooth 46") && note.contains(reason)),
        actual.notes().toString());
  }

  /** A bite without some lower teeth, in which a segmenter has misnumbered others. */
  private static Bite createMisnumberedBite(
      Set<Integer> absent, Map<Integer, Integer> renumbering) {
    Bite bite = Typodont.createBite(fdi -> !absent.contains(fdi), Vec3.ZERO, Pose.IDENTITY);
    byte[] faceLabels = bite.findLabels(Jaw.LOWER).orElseThrow().faces().clone();
    for (int face = 0; face < faceLabels.length; face++) {
      faceLabels[face] =
          renumbering.getOrDefault((int) faceLabels[face], (int) faceLabels[face]).byteValue();
    }
    return withLowerLabels(bite, ToothLabels.of(bite.lower(), Jaw.LOWER, faceLabels));
  }

  @Test
  void excludesLowConfidenceTeethAndLabelNoise() {
    byte[] faceLabels = BITE.findLabels(Jaw.LOWER).orElseThrow().faces().clone();
    faceLabels[faceLabels.length - 1] = 48;
    BiteAnalysis actual =
        Typodont.analyseBite(
            withLowerLabels(
                BITE,
                ToothLabels.of(
                    BITE.lower(), Jaw.LOWER, faceLabels, f -> f == 36 ? 0.2 : 0.9, null)));
    assertEquals(
        0.9, actual.landmarks().teeth().getLast().confidences().get(Landmark.MESIAL_CONTACT));
    assertNull(getClasses(actual).left());
    assertEquals(27, actual.landmarks().teeth().size());
  }

  @Test
  void reportsLowConfidenceWhenAllTeethAreExcluded() {
    List<ToothLabels> lowConfidence =
        BITE.labels().stream()
            .map(jaw -> ToothLabels.of(jaw.scan(), jaw.jaw(), jaw.faces(), _ -> 0, new byte[0]))
            .toList();
    Bite bothUncertain = new Bite(BITE.upper(), BITE.lower(), BITE.frame(), lowConfidence);
    String reason =
        assertThrows(CuspidException.class, () -> Typodont.analyseBite(bothUncertain)).getMessage();
    assertTrue(reason.contains("unsure") && reason.endsWith("27 more"), reason);

    BiteAnalysis lowerUncertain =
        Typodont.analyseBite(withLowerLabels(BITE, lowConfidence.getLast()));
    assertEquals(new BiteClasses(null, null, null, null, null), getClasses(lowerUncertain));
  }

  @Test
  void namesMissingLabelPort() {
    Bite unlabelled = new Bite(BITE.upper(), BITE.lower(), BITE.frame(), List.of());
    String message =
        assertThrows(CuspidException.class, () -> Typodont.analyseBite(unlabelled)).getMessage();
    assertTrue(message.contains("upper_labels"));
  }

  private static Bite withLowerLabels(Bite bite, ToothLabels lower) {
    List<ToothLabels> labels = List.of(bite.findLabels(Jaw.UPPER).orElseThrow(), lower);
    return new Bite(bite.upper(), bite.lower(), bite.frame(), labels);
  }

  private static void assertLandmarkAt(
      Landmarks.Crown tooth, Landmark landmark, Vec3 location, double tolerance) {
    Vec3 expected = Typodont.getSurfacePoint(tooth.fdi(), location.x(), location.y());
    assertEquals(
        0,
        expected.distance(tooth.points().get(landmark)),
        tolerance,
        landmark + " " + tooth.fdi());
  }

  private static BiteAnalysis analyseWithMandibleOffset(double right, double forward, double up) {
    return Typodont.analyseBite(
        Typodont.createBite(_ -> true, new Vec3(right, forward, up), Pose.IDENTITY));
  }

  private static BiteClasses getClasses(BiteAnalysis analysis) {
    return analysis.studyModel().measures().classes();
  }

  private static double getChange(BiteAnalysis translated, BiteDistance distance) {
    return getMillimetres(translated, distance) - getMillimetres(BASELINE, distance);
  }

  private static double getMillimetres(BiteAnalysis analysis, BiteDistance distance) {
    return analysis.studyModel().getMillimetres(distance).orElseThrow();
  }
}
