package cuspid.dental.bite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.BiteClasses;
import cuspid.data.BiteClasses.Angle;
import cuspid.data.BiteClasses.Anterior;
import cuspid.data.BiteClasses.Midline;
import cuspid.data.BiteClasses.Transverse;
import cuspid.data.BiteMeasures;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/**
 * A bite on three sides of a rectangle, with known measurements: overjet 2, overbite 2 on crowns of
 * height 9, coincident midlines, and each upper cusp aligned with the lower groove.
 */
class BlockBiteTest {
  private static Landmarks createLandmarks(BiFunction<Integer, Vec3, Vec3> transform) {
    List<Landmarks.Crown> teeth = new ArrayList<>();
    for (int quadrant = 1; quadrant <= 4; quadrant++) {
      for (int type = 1; type <= 7; type++) {
        int fdi = 10 * quadrant + type;
        int side = quadrant == 1 || quadrant == 4 ? 1 : -1;
        Map<Landmark, Vec3> points =
            type <= 2
                ? createIncisor(type, quadrant <= 2)
                : createPosteriorTooth(type, quadrant <= 2);
        points.replaceAll((_, p) -> transform.apply(fdi, new Vec3(side * p.x(), p.y(), p.z())));
        teeth.add(new Landmarks.Crown(fdi, points));
      }
    }
    return new Landmarks(teeth);
  }

  private static Map<Landmark, Vec3> createIncisor(int type, boolean upper) {
    Vec3 edge = new Vec3(8 * type - 4, upper ? 23 : 20, upper ? -2 : 0);
    double apicalSign = upper ? 1 : -1;
    Map<Landmark, Vec3> points = new TreeMap<>();
    points.put(Landmark.INCISAL_EDGE, edge);
    points.put(Landmark.MESIAL_CONTACT, edge.minus(Vec3.X.times(4)));
    points.put(Landmark.DISTAL_CONTACT, edge.plus(Vec3.X.times(4)));
    points.put(Landmark.BUCCAL_SHOULDER, edge.plus(new Vec3(0, 1, apicalSign)));
    points.put(Landmark.BUCCAL_CENTRE, edge.plus(new Vec3(0, 1, 4 * apicalSign)));
    points.put(Landmark.BUCCAL_MARGIN, edge.plus(new Vec3(0, 0, 9 * apicalSign)));
    return points;
  }

  private static Map<Landmark, Vec3> createPosteriorTooth(int type, boolean upper) {
    Vec3 centre = new Vec3(upper ? 18.5 : 16, (upper ? 23 : 20) - 8 * type + 20, 0);
    Map<Landmark, Vec3> points = new TreeMap<>();
    points.put(Landmark.BUCCAL_CUSP, centre);
    points.put(Landmark.MESIAL_CONTACT, centre.plus(Vec3.Y.times(4)));
    points.put(Landmark.DISTAL_CONTACT, centre.minus(Vec3.Y.times(4)));
    if (type >= 4) {
      points.put(Landmark.LINGUAL_CUSP, centre.minus(Vec3.X.times(6)));
    }
    if (type == 6) {
      points.put(Landmark.BUCCAL_CUSP, new Vec3(centre.x(), upper ? -10 : -7, 0));
      points.put(Landmark.BUCCAL_GROOVE, new Vec3(centre.x(), upper ? -13 : -10, 0));
    }
    return points;
  }

  private static BiteMeasures measureBite(BiFunction<Integer, Vec3, Vec3> transform) {
    return OcclusionClassifier.measureBite(
        createLandmarks(transform), Pose.IDENTITY, OcclusionClassifier.ClassThresholds.DEFAULT);
  }

  private static BiteMeasures measureWithMandibleOffset(double x, double y, double z) {
    return measureBite((fdi, p) -> fdi > 30 ? p.plus(new Vec3(x, y, z)) : p);
  }

  @Test
  void measuresNormalOcclusionExactly() {
    BiteMeasures bite = measureWithMandibleOffset(0, 0, 0);
    assertEquals(2, bite.overjet(), 1e-9);
    assertEquals(2, bite.overbite(), 1e-9);
    assertEquals(0, bite.midline(), 1e-9);
    assertEquals(0, bite.molarRight(), 1e-9);
    assertEquals(0, bite.littleIndex(), 1e-9);
    assertEquals(
        new BiteClasses(Angle.I, Angle.I, Anterior.NORMAL, Transverse.NORMAL, Midline.CENTERED),
        bite.classes());
  }

  @Test
  void retrusionGivesClassTwoAndProtrusionGivesReverseOverjet() {
    BiteMeasures retruded = measureWithMandibleOffset(0, -3, 0);
    assertEquals(5, retruded.overjet(), 1e-9);
    assertEquals(3, retruded.molarLeft(), 1e-9);
    assertEquals(Angle.II, retruded.classes().right());
    BiteMeasures protruded = measureWithMandibleOffset(0, 4, 1.5);
    assertEquals(-2, protruded.overjet(), 1e-9);
    assertEquals(Angle.III, protruded.classes().left());
    assertEquals(Anterior.INVERTED, protruded.classes().anterior());
  }

  @Test
  void oneIncisorInsideTheLowerArchIsInCrossbite() {
    assertEquals(
        List.of(), OcclusionClassifier.findIncisorsInCrossbite(createLandmarks((_, p) -> p)));
    Landmarks instanding = createLandmarks((fdi, p) -> fdi == 12 ? p.minus(new Vec3(2, 5, 0)) : p);
    assertEquals(List.of(12), OcclusionClassifier.findIncisorsInCrossbite(instanding));
  }

  @Test
  void classifiesDeepAndOpenBiteByVerticalOverlap() {
    assertEquals(Anterior.NORMAL, measureWithMandibleOffset(0, 0, 0.9).classes().anterior());
    assertEquals(Anterior.DEEP, measureWithMandibleOffset(0, 0, 1.1).classes().anterior());
    assertEquals(Anterior.OPEN, measureWithMandibleOffset(0, 0, -3).classes().anterior());
    assertEquals(-1, measureWithMandibleOffset(0, 0, -3).overbite(), 1e-9);
  }

  @Test
  void rightMandibularShiftGivesRightCrossbite() {
    BiteMeasures bite = measureWithMandibleOffset(4, 0, 0);
    assertEquals(4, bite.midline(), 1e-9);
    assertEquals(Midline.DEVIATED, bite.classes().midline());
    assertTrue(bite.crossbite().containsAll(List.of(14, 15, 16, 17)), bite.toString());
    assertEquals(List.of(24, 25, 26, 27), bite.scissorBite());
    assertEquals(Transverse.CROSS, bite.classes().transverse());
  }

  @Test
  void displacedIncisorCountsAtBothContacts() {
    BiteMeasures bite = measureBite((fdi, p) -> fdi == 41 ? p.plus(new Vec3(0, -1.5, 2)) : p);
    assertEquals(3, bite.littleIndex(), 1e-9);
  }

  @Test
  void theFittedFrameGivesTheSameMeasuresInAnyPose() {
    Pose pose = Pose.of(new Vec3(300, -40, 7), new Vec3(1, -2, 0.3), new Vec3(-1, 0.2, -3), 1);
    var thresholds = OcclusionClassifier.ClassThresholds.DEFAULT;
    BiteMeasures original =
        OcclusionClassifier.measureBite(createLandmarks((_, p) -> p), thresholds);
    BiteMeasures rotated =
        OcclusionClassifier.measureBite(createLandmarks((_, p) -> pose.apply(p)), thresholds);
    assertEquals(2, original.overjet(), 0.1);
    assertEquals(2, original.overbite(), 0.1);
    assertEquals(original.overjet(), rotated.overjet(), 1e-3);
    assertEquals(original.overbite(), rotated.overbite(), 1e-3);
    assertEquals(original.classes(), rotated.classes());
  }

  @Test
  void aMissingMolarGivesAReasonAndNoClass() {
    var teeth =
        createLandmarks((_, p) -> p).teeth().stream().filter(tooth -> tooth.fdi() != 36).toList();
    BiteMeasures bite =
        OcclusionClassifier.measureBite(
            new Landmarks(teeth), OcclusionClassifier.ClassThresholds.DEFAULT);
    assertNull(bite.molarLeft());
    assertNull(bite.classes().left());
    assertEquals(Angle.I, bite.classes().right());
    assertTrue(String.join(" ", bite.notes()).contains("36"), bite.notes().toString());
  }
}
