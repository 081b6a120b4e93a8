package cuspid.iotn.health;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.AestheticGrade;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Tests each threshold of the grading table from both sides. Expected grades are taken from the
 * table.
 */
class DentalHealthGraderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          overjet=0                                        | 1
          overjet=3.5, lips=no                             | 1
          overjet=3.51, lips=yes                           | 2a
          overjet=3.51, lips=no                            | 3a
          overjet=3.51                                     | 2-3a
          overjet=6, lips=yes                              | 2a
          overjet=6, lips=no                               | 3a
          overjet=6                                        | 2-3a
          overjet=6.01, lips=yes                           | 4a
          overjet=9                                        | 4a
          overjet=9.01                                     | 5a
          overjet=-0                                       | 1
          overjet=-0.01                                    | 2b
          overjet=-1                                       | 2b
          overjet=-1, chewing_or_speech_trouble=yes        | 2b
          overjet=-1.01, chewing_or_speech_trouble=no      | 3b
          overjet=-1.01, chewing_or_speech_trouble=yes     | 4m
          overjet=-1.01                                    | 3-4b
          overjet=-3.5, chewing_or_speech_trouble=no       | 3b
          overjet=-3.5, chewing_or_speech_trouble=yes      | 4m
          overjet=-3.51, chewing_or_speech_trouble=no      | 4b
          overjet=-3.51, chewing_or_speech_trouble=yes     | 5m
          overjet=-3.51                                    | 4-5b
          reverse_overjet=1                                | 2b
          overjet=2, chewing_or_speech_trouble=yes         | 1
          crossbite=no                                     | 1
          crossbite=yes                                    | 2-4c
          crossbite=16 15                                  | 2-4c
          crossbite=yes, shift=0                           | 2c
          crossbite=yes, shift=1                           | 2c
          crossbite=yes, shift=1.01                        | 3c
          crossbite=yes, shift=2                           | 3c
          crossbite=yes, shift=2.01                        | 4c
          shift=0                                          | 1
          shift=1.5                                        | 3c
          crossbite=no, shift=3                            | 1
          displacement=1                                   | 1
          displacement=1.01                                | 2d
          displacement=2                                   | 2d
          displacement=2.01                                | 3d
          displacement=4                                   | 3d
          displacement=4.01                                | 4d
          overbite=-1                                      | 1
          overbite=-1.01                                   | 2e
          overbite=-2                                      | 2e
          overbite=-2.01                                   | 3e
          overbite=-4                                      | 3e
          overbite=-4.01                                   | 4e
          overbite=2, open_bite=3                          | 3e
          overbite=3.49                                    | 1
          overbite=3.5, gingival_contact=no                | 2f
          overbite=3.5                                     | 2-4f
          overbite=5, trauma=no                            | 2-3f
          overbite=5, gingival_contact=yes                 | 3-4f
          overbite=5, gingival_contact=yes, trauma=no      | 3f
          overbite=5, trauma=yes                           | 4f
          molars_off=no                                    | 1
          molars_off=yes                                   | 2g
          molars_off=yes, displacement=1.5                 | 2d
          hypodontia=0                                     | 1
          hypodontia=1                                     | 4h
          hypodontia=2                                     | 5h
          hypodontia=yes                                   | 4-5h
          scissor_bite=yes, functional_contact=no          | 4l
          scissor_bite=yes, functional_contact=yes, shift=0 | 2c
          scissor_bite=yes, shift=0                        | 2-4c
          scissor_bite=no, functional_contact=no           | 1
          tipped_and_impacted=yes                          | 4t
          supernumerary=yes                                | 4x
          impeded_eruption=yes                             | 5i
          cleft=yes                                        | 5p
          submerged_primary=yes                            | 5s
          absent_teeth=18 48, overjet=2                    | 1
          absent_teeth=15                                  | 1-5i
          absent_teeth=15, displacement=3                  | 3-5d
          absent_teeth=14 24, extracted=14                 | 1-5i
          absent_teeth=14 24, extracted=14 24              | 1
          absent_teeth=12 22, hypodontia=1                 | 4h
          absent_teeth=12 15, hypodontia=1                 | 4-5h
          absent_teeth=15, hypodontia=no                   | 1-5i
          absent_teeth=15, hypodontia=no, impeded_eruption=no | 1
          hypodontia=1, overjet=7, shift=3, displacement=5, trauma=yes | 4h
          overjet=7, shift=3, displacement=5, trauma=yes   | 4a
          shift=3, displacement=5, trauma=yes              | 4c
          displacement=5, trauma=yes                       | 4d
          overjet=4, lips=yes, displacement=2.5            | 3d
          overjet=5, overbite=4, displacement=4.5          | 4d
          lips=yes                                         | 1-5
          """)
  void gradesMatchTable(String signs, String expected) {
    DentalHealthGrade need = computeNeed(signs);
    String range = need.low() + (need.high() > need.low() ? "-" + need.high() : "");
    assertEquals(
        expected, range + need.findDecidingTrait().map(DentalHealthTrait::getLetter).orElse(""));
  }

  @ParameterizedTest
  @CsvSource({
    "2, 2, 10, 10, no",
    "3, 3, 5, 5, no",
    "3, 3, 6, 6, yes",
    "3, 3, 0, 0, undetermined",
    "4, 4, 1, 1, yes",
    "4, 5, 0, 0, yes",
    "1, 2, 0, 0, no",
    "2, 3, 5, 5, no",
    "2, 3, 6, 6, undetermined",
    "3, 4, 5, 5, undetermined",
    "3, 4, 6, 6, yes",
    "3, 3, 1, 5, no",
    "3, 3, 6, 10, yes",
    "3, 3, 5, 7, undetermined"
  })
  void eligibilityFollowsNhsRule(
      int low, int high, int aestheticLow, int aestheticHigh, String expected) {
    var need = new DentalHealthGrade(low, high, List.of(), List.of());
    AestheticGrade grade =
        aestheticLow == 0 ? null : new AestheticGrade(aestheticLow, aestheticHigh);
    assertEquals(expected, need.computeEligibility(grade).name().toLowerCase(Locale.ROOT));
  }

  @Test
  void reportsAssumedTraitsAndMissingInputs() {
    DentalHealthGrade need = computeNeed("overjet=5, displacement=1, cleft=no");
    assertTrue(
        need.assumedAbsent()
            .containsAll(List.of(DentalHealthTrait.CROSSBITE, DentalHealthTrait.OVERBITE)));
    assertFalse(need.assumedAbsent().contains(DentalHealthTrait.CLEFT));
    assertEquals(
        List.of("whether the lips meet at rest (lips_competent)"), need.getMissingInputs());
    assertEquals(List.of(), computeNeed("overjet=5, displacement=3").getMissingInputs());
  }

  private static DentalHealthGrade computeNeed(String signs) {
    return DentalHealthGrader.computeNeed(
        BiteExaminationNode.parseKnownSigns(List.of(signs.split(","))));
  }
}
