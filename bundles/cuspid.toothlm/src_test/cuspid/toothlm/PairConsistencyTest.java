package cuspid.toothlm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Resorption;
import cuspid.data.Vec3;
import cuspid.data.WholeTooth;
import cuspid.geometry.ToothSurfaceExtractor;
import cuspid.geometry.VoxelBox;
import cuspid.io.volume.VolumeFile;
import cuspid.io.volume.VoxelNumbering;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Label maps that are each valid, but do not measure the same whole teeth. */
class PairConsistencyTest {
  private static final Path DIRECTORY =
      Path.of(System.getProperty("cuspid.shared", ""), "data", "regressions", "label-maps");
  private static final Set<Integer> LOWER_ANTERIORS = Set.of(31, 32, 33, 41, 42, 43);

  private static LabelMap readLabelMap(String stem) {
    assumeTrue(Files.isDirectory(DIRECTORY), "the label maps are missing: " + DIRECTORY);
    return VolumeFile.open(DIRECTORY.resolve(stem + ".nii.gz")).readLabelMap(VoxelNumbering.AUTO);
  }

  private static Resorption compareTeeth(LabelMap before, LabelMap after, Set<Integer> teeth) {
    return new TimePointComparison(
            TimePointTeeth.of(ToothSurfaceExtractor.extractTeeth(before, teeth::contains)),
            TimePointTeeth.of(ToothSurfaceExtractor.extractTeeth(after, teeth::contains)),
            0.3)
        .measureResorption(List.of());
  }

  private static List<Integer> listGradedTeeth(Resorption resorption) {
    return resorption.teeth().stream()
        .filter(Resorption.Change::isGraded)
        .map(Resorption.Change::fdi)
        .toList();
  }

  private static List<Integer> listTruncatedTeeth(LabelMap labelMap) {
    return ToothSurfaceExtractor.extractTeeth(labelMap, _ -> true).stream()
        .filter(tooth -> ToothSurfaceExtractor.OUTSIDE_FIELD_OF_VIEW.equals(tooth.flaw()))
        .map(WholeTooth::requireFdi)
        .toList();
  }

  @Test
  void refusesTwoPatientsAlthoughSomeCrownsMatch() {
    LabelMap before = readLabelMap("other21_T0");
    LabelMap after = readLabelMap("other21_T1");
    var refusal =
        assertThrows(
            CuspidException.class,
            () -> compareTeeth(before, after, Set.of(12, 22, 31, 32, 41, 42)));
    assertTrue(refusal.getMessage().contains("same patient"), refusal.getMessage());
  }

  @Test
  void identicalPhantomsWithCoplanarEndsAreNotTruncated() {
    assertEquals(List.of(), listTruncatedTeeth(readLabelMap("plain_T0")));
    assertEquals(List.of(), listTruncatedTeeth(readLabelMap("plain_T1")));
  }

  @Test
  void withholdsGradesOfExchangedIncisors() {
    Resorption resorption =
        compareTeeth(readLabelMap("swap_T0"), readLabelMap("swap_T1"), LOWER_ANTERIORS);
    assertEquals(List.of(33, 43), listGradedTeeth(resorption));
  }

  @Test
  void withholdsGradesOfNumbersShiftedByAnExtraction() {
    LabelMap after = readLabelMap("true_T1");
    Map<Integer, Integer> renumbering = Map.of(41, 0, 31, 41, 32, 31);
    for (int i = 0; i < after.labels().length; i++) {
      int fdi = after.labels()[i];
      after.labels()[i] = fdi == 0 ? 0 : renumbering.getOrDefault(fdi, fdi).byteValue();
    }
    assertEquals(
        List.of(33, 42, 43),
        listGradedTeeth(compareTeeth(readLabelMap("true_T0"), after, LOWER_ANTERIORS)));
  }

  @Test
  void detectsFlatAndSphericalFieldsOfView() {
    assertEquals(List.of(), listTruncatedTeeth(readLabelMap("true_T1")));
    assertEquals(List.of(), listTruncatedTeeth(readLabelMap("plain_T1")));
    assertEquals(
        List.of(11, 12, 13, 14, 15, 16, 17, 21, 22, 23, 24, 25, 27),
        listTruncatedTeeth(readLabelMap("flat_T1")));
    // Tooth 45 lies within one voxel of the sphere.
    assertEquals(
        List.of(16, 17, 26, 27, 35, 36, 37, 45, 46, 47),
        listTruncatedTeeth(readLabelMap("round_T1")));
  }

  @Test
  void detectsTiltedPlaneAndOffCentreCylinder() {
    List<Predicate<Vec3>> fieldsOfView =
        List.of(
            point -> point.dot(new Vec3(0.15, -0.1, -1)) < 13,
            point -> Math.hypot(point.x() - 3, point.y() + 12) < 34);
    for (Predicate<Vec3> fieldOfView : fieldsOfView) {
      LabelMap labelMap = readLabelMap("true_T0");
      Set<Integer> expectedTeeth = new TreeSet<>();
      for (int i = 0; i < labelMap.labels().length; i++) {
        if (labelMap.labels()[i] != 0 && !fieldOfView.test(labelMap.grid().toWorld(i))) {
          expectedTeeth.add((int) labelMap.labels()[i]);
          labelMap.labels()[i] = 0;
        }
      }
      expectedTeeth.retainAll(VoxelBox.ofLabels(labelMap).keySet());
      List<Integer> teeth = listTruncatedTeeth(labelMap);
      assertTrue(
          !expectedTeeth.isEmpty()
              && teeth.containsAll(expectedTeeth)
              && teeth.size() <= expectedTeeth.size() + 2,
          teeth + " for " + expectedTeeth);
    }
  }
}
