package cuspid.iotn.health;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.BiteClasses;
import cuspid.data.BiteClasses.Angle;
import cuspid.data.BiteMeasures;
import cuspid.data.CuspidException;
import cuspid.data.Landmarks;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClinicalExaminationTest {
  private static final List<Integer> NO_REVERSED_INCISORS = List.of();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Overjet (mm)=4,5 | OVERJET | 4.5",
        "OJ=−2.5 mm | OVERJET | -2.5",
        "LIPS COMPETENT=TRUE | LIPS_COMPETENT | 1",
        "lips=Incompetent | LIPS_COMPETENT | 0",
        "cleft=1.0 | CLEFT | 1"
      })
  void parsesCommonCellFormats(String cell, ClinicalSign sign, double value) {
    assertEquals(Map.of(sign, value), BiteExaminationNode.parseKnownSigns(List.of(cell)).signs());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "overjet=4-5 | not a number",
        "overjet=45415 | date",
        "overjet=-99 | code",
        "overbite=25 | percentage",
        "overbite=5% | percentage",
        "displacement=-1 | negative",
        "lips=sometimes | neither yes nor no",
        "ac=11 | 1 to 10",
        "ac=5.5 | integer",
        "hypodontia=12 | one quadrant",
        "absent_teeth=UR5 | FDI",
        "overjet_cm=1 | is it overjet_mm?",
        "colour=red | not a trait"
      })
  void rejectsInvalidCells(String cell, String expectedMessage) {
    String message =
        assertThrows(
                CuspidException.class, () -> BiteExaminationNode.parseKnownSigns(List.of(cell)))
            .getMessage();
    assertTrue(message.contains(expectedMessage), message);
  }

  @ParameterizedTest
  @CsvSource({
    "overjet=?, 1-5", "overjet=n/a, 1-5", "overjet=, 1-5", "overbite=-, 1-4", "cleft=, 1-5",
        "hypodontia=?, 1-5",
    "scissor_bite=?, 1-4", "absent_teeth=?, 1-5", "absent_teeth=, 1-1", "lips=?, 1-1",
        "overjet= reverse_overjet=0.5, 2-2", "overjet=2 reverse_overjet=, 1-1"
  })
  void blankTraitIsUnknownAndNotAbsent(String cells, String expectedRange) {
    assertEquals(
        expectedRange,
        formatRange(
            BiteExaminationNode.parseKnownSigns(
                List.of(("displacement=0.5 " + cells).split(" ")))));
  }

  @Test
  void blankCellKeepsMeasuredValue() {
    var measured = BiteExaminationNode.parseKnownSigns(List.of("overjet=7"));
    assertEquals(
        "4-4",
        formatRange(
            measured.mergeWith(
                BiteExaminationNode.parseKnownSigns(List.of("overjet=?", "lips=no")))));
  }

  @Test
  void normalOcclusionIsExactlyGradeOne() {
    DentalHealthGrade need =
        DentalHealthGrader.computeNeed(
            BiteExaminationNode.createExamination(
                createMeasures(2.0, Angle.I), createLandmarks(0), NO_REVERSED_INCISORS));
    assertEquals(List.of(1, 1), List.of(need.low(), need.high()));
    assertTrue(need.assumedAbsent().contains(DentalHealthTrait.CLEFT));
  }

  @Test
  void unobservableSignsWidenGradeRange() {
    assertEquals(
        "2-3",
        formatRange(
            BiteExaminationNode.createExamination(
                createMeasures(5.0, Angle.II), createLandmarks(0), NO_REVERSED_INCISORS)));
    assertEquals(
        "2-2",
        formatRange(
            BiteExaminationNode.createExamination(
                createMeasures(2.0, Angle.II), createLandmarks(0), NO_REVERSED_INCISORS)));
    assertEquals(
        "1-5",
        formatRange(
            BiteExaminationNode.createExamination(
                createMeasures(null, Angle.I), createLandmarks(0), List.of())));
    ClinicalExamination missingTooth =
        BiteExaminationNode.createExamination(
            createMeasures(2.0, Angle.I), createLandmarks(25), NO_REVERSED_INCISORS);
    assertEquals("1-5", formatRange(missingTooth));
    assertEquals(
        "1-1",
        formatRange(
            missingTooth.mergeWith(BiteExaminationNode.parseKnownSigns(List.of("extracted=25")))));
  }

  @Test
  void someReversedIncisorsAreACrossbiteAndAllAreAReverseOverjet() {
    var partlyReversed =
        BiteExaminationNode.createExamination(
            createMeasures(2.0, Angle.I), createLandmarks(0), List.of(12));
    assertEquals(
        DentalHealthTrait.CROSSBITE,
        DentalHealthGrader.computeNeed(partlyReversed).findDecidingTrait().orElseThrow());
    var fullyReversed =
        BiteExaminationNode.createExamination(
            createMeasures(-0.5, Angle.I), createLandmarks(0), List.of(12, 11, 21, 22));
    assertEquals("2-2", formatRange(fullyReversed));
  }

  @Test
  void onlyAMeasureThatCouldChangeTheGradeIsBorderline() {
    assertEquals(
        1,
        BiteExaminationNode.findBorderlineMeasures(
                BiteExaminationNode.parseKnownSigns(List.of("overjet=6.2")), 0.5)
            .size());
    assertEquals(
        List.of(),
        BiteExaminationNode.findBorderlineMeasures(
            BiteExaminationNode.parseKnownSigns(List.of("overjet=7", "displacement=2")), 0.5));
  }

  private static String formatRange(ClinicalExamination examination) {
    DentalHealthGrade need = DentalHealthGrader.computeNeed(examination);
    return need.low() + "-" + need.high();
  }

  private static BiteMeasures createMeasures(Double overjet, Angle right) {
    var classes = new BiteClasses(right, Angle.I, null, BiteClasses.Transverse.NORMAL, null);
    return new BiteMeasures(
        overjet, 2.0, 0.0, 0.0, 0.0, List.of(), List.of(), 1.0, 0.4, classes, List.of());
  }

  private static Landmarks createLandmarks(int missingFdi) {
    return new Landmarks(
        IntStream.rangeClosed(11, 47)
            .filter(fdi -> fdi % 10 >= 1 && fdi % 10 <= 7 && fdi != missingFdi)
            .mapToObj(fdi -> new Landmarks.Crown(fdi, Map.of()))
            .toList());
  }
}
