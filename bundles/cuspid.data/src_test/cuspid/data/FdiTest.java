package cuspid.data;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FdiTest {
  @ParameterizedTest
  @CsvSource({
    "18,UPPER,0,28",
    "11,UPPER,7,21",
    "21,UPPER,8,11",
    "38,LOWER,0,48",
    "46,LOWER,13,36",
    "55,UPPER,3,65",
    "83,LOWER,10,73"
  })
  void numbersGiveJawArchPositionAndContralateralTooth(
      int fdi, Jaw jaw, int position, int contralateral) {
    assertEquals(jaw, Fdi.jaw(fdi));
    assertEquals(position, Fdi.position(fdi));
    assertEquals(contralateral, Fdi.getContralateral(fdi));
    assertEquals(Fdi.isPrimary(fdi) ? fdi - 40 : fdi, Fdi.at(jaw, position));
  }

  @Test
  void thereAre32PermanentAnd20PrimaryTeeth() {
    assertEquals(52, IntStream.range(-200, 200).filter(Fdi::isTooth).count());
    assertEquals(
        20, IntStream.range(-200, 200).filter(Fdi::isTooth).filter(Fdi::isPrimary).count());
  }
}
