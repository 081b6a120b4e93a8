package cuspid.data;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LandmarksTest {
  private static final Landmark FACIAL_POINT = new Landmark("FacialPoint");

  @Test
  void customIdsSortAfterTheStandardOnes() {
    var crown =
        new Landmarks.Crown(
            11,
            Map.of(
                FACIAL_POINT,
                Vec3.X,
                new Landmark("Cusp"),
                Vec3.Y,
                Landmark.BUCCAL_CUSP,
                Vec3.Z,
                Landmark.MESIAL_CONTACT,
                Vec3.ZERO),
            Map.of(FACIAL_POINT, 0.25));
    assertEquals(
        List.of("mesial_contact", "buccal_cusp", "Cusp", "FacialPoint"),
        crown.points().keySet().stream().map(Landmark::id).toList());
    assertEquals(0.25, crown.confidences().get(FACIAL_POINT));
    var landmarks = new Landmarks(List.of(crown));
    assertEquals(Optional.of(Vec3.Z), landmarks.find(11, new Landmark("buccal_cusp")));
    assertEquals(Optional.empty(), landmarks.find(21, FACIAL_POINT));
  }

  @Test
  void onlyCustomIdsHaveNoCategory() {
    assertEquals(Landmark.Category.OTHER, FACIAL_POINT.getCategory());
    Landmark.STANDARD.forEach(
        landmark -> assertNotEquals(Landmark.Category.OTHER, landmark.getCategory()));
  }

  @Test
  void aConfidenceNeedsAPointAndTheUnitInterval() {
    assertThrows(
        CuspidException.class, () -> new Landmarks.Crown(11, Map.of(), Map.of(FACIAL_POINT, 1.0)));
    for (double confidence : new double[] {-0.1, 1.1, Double.NaN}) {
      assertThrows(
          CuspidException.class,
          () ->
              new Landmarks.Crown(
                  11, Map.of(FACIAL_POINT, Vec3.X), Map.of(FACIAL_POINT, confidence)));
    }
  }
}
