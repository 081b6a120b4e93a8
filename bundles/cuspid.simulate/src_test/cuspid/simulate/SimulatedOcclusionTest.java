package cuspid.simulate;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Problem;
import cuspid.data.BiteClasses;
import cuspid.data.BiteMeasures;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.simulate.anatomy.OcclusalTraits.CrossbiteType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SimulatedOcclusionTest {
  private final PatientSettingsBuilder builder = new PatientSettingsBuilder();

  @Test
  void alignedSetupDefaultsToClassOne() {
    double offsetSum = 0;
    for (builder.seed = 1; builder.seed <= 6; builder.seed++) {
      BiteMeasures bite = builder.createDentition().measureBite();
      offsetSum += bite.molarRight() + bite.molarLeft();
      assertEquals(BiteClasses.Transverse.NORMAL, bite.classes().transverse());
      assertTrue(bite.littleIndex() < 3 && bite.worstDisplacement() < 2, bite.toString());
    }
    // Individual patients deviate from Class I because of tooth size discrepancy.
    assertEquals(0, offsetSum / 12, 1);
  }

  @Test
  void measuredBiteMatchesSettings() {
    builder.overjet = 7.0;
    builder.overbite = -2.0;
    builder.midline = 1.5;
    builder.molarRight = 5.0;
    builder.molarLeft = 1.0;
    BiteMeasures bite = builder.createDentition().measureBite();
    assertEquals(7, bite.overjet(), 0.2);
    assertEquals(-2, bite.overbite(), 0.2);
    assertEquals(1.5, bite.midline(), 0.2);
    assertEquals(5, bite.molarRight(), 0.3);
    assertEquals(1, bite.molarLeft(), 0.3);
  }

  @Test
  void crossbiteIsOnConfiguredSide() {
    builder.crossbite = CrossbiteType.RIGHT;
    List<Integer> crossbiteTeeth = builder.createDentition().measureBite().crossbite();
    assertTrue(
        crossbiteTeeth.contains(16) && crossbiteTeeth.stream().allMatch(fdi -> fdi < 20),
        crossbiteTeeth.toString());
    builder.crossbite = CrossbiteType.SCISSOR_LEFT;
    List<Integer> scissorBiteTeeth = builder.createDentition().measureBite().scissorBite();
    assertTrue(
        scissorBiteTeeth.contains(26) && scissorBiteTeeth.stream().allMatch(fdi -> fdi > 20));
  }

  @Test
  void crowdingDisplacesTeethAndSpacingOpensGaps() {
    builder.crowding = 6.0;
    assertTrue(builder.createDentition().measureBite().littleIndex() > 6);
    builder.crowding = null;
    builder.spacing = 6.0;
    assertEquals(0.75, measureGap(builder.createDentition().getLandmarks(), 11, 12), 0.5);
  }

  @Test
  void aMissingToothLeavesAGapUnlessItsSpaceIsClosed() {
    builder.missing = List.of(35);
    builder.closed = List.of(14, 24);
    Landmarks landmarks = builder.createDentition().getLandmarks();
    assertEquals(25, landmarks.teeth().size());
    assertEquals(8, measureGap(landmarks, 34, 36), 1.5);
    assertTrue(measureGap(landmarks, 13, 15) < 2);
    assertEquals(BiteClasses.Angle.II, builder.createDentition().measureBite().classes().right());
  }

  @Test
  void aSmallCohortHasEveryClass() {
    Set<Object> observedClasses = new HashSet<>();
    for (VirtualPatient patient :
        VirtualPatient.createCohort(PatientSettingsBuilder.createRandomSettings(30, 2))) {
      BiteClasses classes =
          patient.sampleAnatomy().createDentition(patient.traits()).measureBite().classes();
      observedClasses.add(classes.right());
      observedClasses.add(classes.anterior());
      observedClasses.add(classes.transverse());
      observedClasses.add(classes.midline());
      assertTrue(patient.toCase("").isSimulated());
    }
    observedClasses.remove(null);
    assertEquals(3 + 4 + 3 + 2, observedClasses.size(), observedClasses.toString());
  }

  @Test
  void aPatientDependsOnTheSeedAndNotOnTheCohortsSize() {
    VirtualPatient second =
        VirtualPatient.createCohort(PatientSettingsBuilder.createRandomSettings(2, 7)).get(1);
    assertEquals(
        second,
        VirtualPatient.createCohort(PatientSettingsBuilder.createRandomSettings(50, 7)).get(1));
    assertNotEquals(
        second.traits(),
        VirtualPatient.createCohort(PatientSettingsBuilder.createRandomSettings(2, 8))
            .get(1)
            .traits());
  }

  @Test
  void rejectsInfeasibleSettings() {
    builder.crowding = 2.0;
    builder.spacing = 2.0;
    builder.missing = List.of(19, 31, 32, 33);
    builder.closed = List.of(14, 15, 16);
    assertEquals(
        List.of("spacing", "missing", "closed", "missing"),
        builder.buildSettings().check().stream().map(Problem::setting).toList());
  }

  private static double measureGap(Landmarks landmarks, int mesial, int distal) {
    return landmarks
        .find(mesial, Landmark.DISTAL_CONTACT)
        .orElseThrow()
        .distance(landmarks.find(distal, Landmark.MESIAL_CONTACT).orElseThrow());
  }
}
