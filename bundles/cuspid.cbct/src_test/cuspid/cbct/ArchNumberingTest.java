package cuspid.cbct;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.dental.arch.ArchCurve;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArchNumberingTest {
  /** Where the mean arch has a tooth, in RAS; quadrants 1 and 4 are at positive x. */
  private static Vec3 getLocation(int fdi) {
    Jaw jaw = Fdi.jaw(fdi);
    Vec3 point = ArchCurve.getPointAt(ArchCurve.getExpectedArcLength(jaw, Fdi.position(fdi)));
    double side = fdi / 10 == 1 || fdi / 10 == 4 ? 1 : -1;
    return new Vec3(50 + side * Math.abs(point.x()), 60 + point.y(), jaw == Jaw.UPPER ? 60 : 40);
  }

  private static ToothInstance createInstance(Vec3 location, Map<Integer, Double> probabilities) {
    double[] numberProbabilities = new double[DetectorNetwork.NUMBER_COUNT];
    probabilities.forEach((fdi, probability) ->
        numberProbabilities[DetectorNetwork.toNumberIndex(fdi)] = probability);
    LabelMap mask = new LabelMap(VoxelGrid.fromBounds(location, location, 1), new byte[] {1});
    int voxelCount = Fdi.type(Collections.min(probabilities.keySet())) >= 6 ? 850 : 380;
    return new ToothInstance(mask, voxelCount, location, 0.95, numberProbabilities, 0, 0);
  }

  private static List<ToothInstance> createInstances(List<Integer> teeth) {
    return new ArrayList<>(
        teeth.stream().map(fdi -> createInstance(getLocation(fdi), Map.of(fdi, 1.0))).toList());
  }

  private static List<Integer> listQuadrants(int... quadrants) {
    return IntStream.of(quadrants)
        .flatMap(quadrant -> IntStream.rangeClosed(10 * quadrant + 1, 10 * quadrant + 7))
        .boxed()
        .toList();
  }

  private static List<DetectedTooth> assertNumbers(
      List<Integer> expected, List<ToothInstance> instances) {
    List<DetectedTooth> teeth = ArchNumbering.assignNumbers(instances);
    assertEquals(expected, teeth.stream().map(DetectedTooth::fdi).toList());
    teeth.forEach(tooth -> assertEquals(getLocation(tooth.fdi()), tooth.computeCentroid()));
    return teeth;
  }

  @Test
  void orderAlongArchOverrulesSwappedNumbers() {
    List<Integer> expected = listQuadrants(1, 2, 3, 4);
    List<ToothInstance> instances = createInstances(expected);
    instances.set(expected.indexOf(14), createInstance(getLocation(14), Map.of(15, 0.9, 14, 0.1)));
    instances.set(expected.indexOf(15), createInstance(getLocation(15), Map.of(14, 0.9, 15, 0.1)));
    instances.set(expected.indexOf(36), createInstance(getLocation(36), Map.of(46, 1.0)));
    assertNumbers(expected, instances);
  }

  @Test
  void numbersOneSideWithGap() {
    List<Integer> expected = List.of(33, 34, 35, 37, 38);
    assertNumbers(expected, createInstances(expected));
  }

  @Test
  void discardsInstancesOffTheArch() {
    List<Integer> expected = listQuadrants(1, 2);
    List<ToothInstance> instances = createInstances(expected);
    instances.add(createInstance(getLocation(18).plus(new Vec3(25, -10, 0)), Map.of(18, 1.0)));
    instances.add(createInstance(getLocation(28).plus(new Vec3(0, 0, 35)), Map.of(28, 1.0)));
    assertNumbers(expected, instances);
  }

  @Test
  void mergesCrownWithItsRoot() {
    List<ToothInstance> instances = createInstances(List.of(11, 12, 13, 21, 22, 23));
    instances.add(createInstance(getLocation(21).plus(new Vec3(0, 0, 2)), Map.of(21, 1.0)));
    DetectedTooth merged = ArchNumbering.assignNumbers(instances).get(3);
    assertEquals(21, merged.fdi());
    assertEquals(0, getLocation(21).plus(Vec3.Z).distance(merged.computeCentroid()), 1e-9);
  }

  @Test
  void turnsHeadDownAndBackToFrontDentitionByAnatomyAlone() {
    // As a network does that cannot tell: it numbers the upper row as the upper jaw.
    DetectedTeeth detections =
        OrientationHypothesis.detectUpright((headDown, backToFront) ->
            listQuadrants(3, 4).stream()
                .map(fdi -> {
                  Vec3 point = getLocation(fdi);
                  int upperFdi = fdi < 40 ? fdi - 10 : fdi - 30;
                  return createInstance(
                      backToFront ? point : new Vec3(-point.x(), -point.y(), point.z()),
                      Map.of(headDown ? fdi : upperFdi, 1.0));
                })
                .toList());
    assertTrue(detections.headDown() && detections.backToFront());
    assertEquals(listQuadrants(3, 4), detections.teeth().stream().map(DetectedTooth::fdi).toList());
  }

  @Test
  void ambiguousNumberHasLowConfidence() {
    List<ToothInstance> instances = createInstances(List.of(31, 32, 33, 41, 42, 43));
    Vec3 between = getLocation(47).plus(getLocation(48)).times(0.5);
    instances.add(createInstance(between, Map.of(47, 0.5, 48, 0.5)));
    List<DetectedTooth> teeth = ArchNumbering.assignNumbers(instances);
    assertTrue(teeth.getFirst().confidence() > 0.9, teeth.getFirst().toString());
    assertTrue(teeth.getLast().fdi() >= 47);
    assertTrue(teeth.getLast().confidence() < 0.9, "confidence " + teeth.getLast().confidence());
  }
}
