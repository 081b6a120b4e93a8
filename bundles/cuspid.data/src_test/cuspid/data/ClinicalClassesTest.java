package cuspid.data;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClinicalClassesTest {
  @ParameterizedTest
  @CsvSource({
    "11,1.5,<2,false",
    "11,1.6,<2,true",
    "11,2,>=2,true",
    "11,2.5,>=2,false",
    "31,2.5,>=2,true"
  })
  void resorptionIsGradedAtTwoMillimetres(int fdi, double loss, String grade, boolean borderline) {
    assertEquals(grade, Resorption.classifyLoss(loss));
    assertEquals(borderline, Resorption.isBorderline(fdi, loss));
  }

  @Test
  void aWithheldClassIsScoredByItsHighestProbability() {
    var classes = new BiteClasses(BiteClasses.Angle.II, null, null, null, null);
    double[] probabilities = {0.1, 0.2, 0.7};
    var diagnosis =
        new BiteDiagnosis(
            classes,
            null,
            Map.of(BiteTrait.RIGHT, probabilities, BiteTrait.LEFT, probabilities),
            Set.of(),
            List.of());
    assertEquals(1, diagnosis.getPredictedClass(BiteTrait.RIGHT));
    assertEquals(2, diagnosis.getPredictedClass(BiteTrait.LEFT));
    assertEquals(BiteTrait.UNKNOWN, diagnosis.getPredictedClass(BiteTrait.MIDLINE));
    assertEquals(classes, BiteTrait.toBiteClasses(trait -> trait.getClassIndex(classes)));
  }

  @Test
  void aestheticGradesLieBetweenOneAndTen() {
    assertEquals("6 to 10", new AestheticGrade(6, 10).getLabel());
    assertThrows(CuspidException.class, () -> AestheticGrade.of(11));
    assertThrows(CuspidException.class, () -> new AestheticGrade(5, 4));
  }
}
