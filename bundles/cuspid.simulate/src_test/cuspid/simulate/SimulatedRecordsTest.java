package cuspid.simulate;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Jaw;
import cuspid.data.LabelMap;
import cuspid.data.Landmark;
import cuspid.data.Landmarks;
import cuspid.data.Mesh;
import cuspid.data.Photo;
import cuspid.data.Tooth;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.geometry.FaceAdjacency;
import cuspid.geometry.SurfaceNets;
import cuspid.geometry.TriangleBvh;
import cuspid.simulate.anatomy.PlacedTooth;
import cuspid.simulate.anatomy.ResorbedTooth;
import cuspid.simulate.anatomy.ToothGeometry;
import cuspid.simulate.anatomy.VirtualDentition;
import cuspid.simulate.imaging.CbctSimulator;
import cuspid.simulate.imaging.VirtualScanner;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Validates the records by measuring their triangles, pixels and voxels directly. */
class SimulatedRecordsTest {
  @Test
  void jawsAreInContactWithoutPenetration() {
    for (VirtualPatient patient :
        VirtualPatient.createCohort(PatientSettingsBuilder.createRandomSettings(4, 3))) {
      VirtualDentition dentition = patient.sampleAnatomy().createDentition(patient.traits());
      Mesh upper = new VirtualScanner(0.4, false).scanJaw(dentition, Jaw.UPPER).scan().mesh();
      Mesh lower = new VirtualScanner(0.4, false).scanJaw(dentition, Jaw.LOWER).scan().mesh();
      TriangleBvh index = TriangleBvh.of(lower);
      double minDistance = 1;
      for (int vertex = 0; vertex < upper.vertexCount(); vertex++) {
        Vec3 point = Vec3.at(upper.vertices(), vertex);
        TriangleBvh.SurfaceHit hit = index.findClosestPoint(point, 1).orElse(null);
        if (hit != null) {
          minDistance =
              Math.min(
                  minDistance, point.minus(hit.point()).dot(lower.areaVector(hit.face()).unit()));
        }
      }
      assertEquals(0.05, minDistance, 0.15, patient.traits().toString());
    }
  }

  @Test
  void eachToothIsLabelledWithItsLandmarksOnIt() {
    PatientSettingsBuilder builder = new PatientSettingsBuilder();
    builder.missing = List.of(46);
    builder.closed = List.of(24, 25);
    VirtualDentition dentition = builder.createDentition();
    for (Jaw jaw : Jaw.values()) {
      ToothLabels labels = new VirtualScanner(0.3, false).scanJaw(dentition, jaw);
      assertEquals(
          dentition.getTeeth(jaw).stream().map(PlacedTooth::getFdi).sorted().toList(),
          labels.teeth().stream().map(Tooth::fdi).toList());
      TriangleBvh index = TriangleBvh.of(labels.scan().mesh());
      for (Landmarks.Crown crown : dentition.getLandmarks().teeth()) {
        Tooth tooth = labels.tooth(crown.fdi()).orElse(null);
        if (tooth != null) {
          assertTrue(tooth.area() > 60 && tooth.area() < 300, tooth.toString());
          assertEquals(
              crown.fdi() / 10 % 3 == 1,
              tooth.centre().x() > 0,
              "positive x is the patient's right");
          for (Landmark tip :
              List.of(Landmark.INCISAL_EDGE, Landmark.BUCCAL_CUSP, Landmark.BUCCAL_GROOVE)) {
            if (crown.points().containsKey(tip)) {
              TriangleBvh.SurfaceHit hit =
                  index.findClosestPoint(crown.points().get(tip)).orElseThrow();
              assertEquals(crown.fdi(), labels.faces()[hit.face()]);
              assertTrue(hit.distance() < 0.2, crown.fdi() + " " + tip + " " + hit);
            }
          }
        }
      }
    }
  }

  @Test
  void castIsWatertight() {
    for (Jaw jaw : Jaw.values()) {
      Mesh cast =
          new VirtualScanner(0.8, true)
              .scanJaw(new PatientSettingsBuilder().createDentition(), jaw)
              .scan()
              .mesh();
      assertTrue(
          Arrays.stream(FaceAdjacency.of(cast).neighbours())
              .allMatch(n -> n != FaceAdjacency.NONE));
    }
  }

  @Test
  void photoIsDeterministicAndShowsGapOnCorrectSide() {
    PatientSettingsBuilder builder = new PatientSettingsBuilder();
    builder.missing = List.of(11, 12);
    Photo photo =
        new PhotoSettings(240).renderPhoto(builder.createPatient(), builder.createDentition());
    assertArrayEquals(
        photo.pixels(),
        new PhotoSettings(240)
            .renderPhoto(builder.createPatient(), builder.createDentition())
            .pixels());
    // Only enamel is bright in the green channel; the patient's right is on the left.
    int[] enamelPixelCounts = new int[2];
    for (int row = 55; row < 80; row++) {
      for (int column = 80; column < 160; column++) {
        enamelPixelCounts[column / 120] +=
            (photo.pixels()[row * 240 + column] >> 8 & 0xff) > 185 ? 1 : 0;
      }
    }
    assertTrue(
        enamelPixelCounts[1] > 400 && enamelPixelCounts[1] > 2 * enamelPixelCounts[0],
        Arrays.toString(enamelPixelCounts));
  }

  @Test
  void recordedResorptionMatchesToothSurface() {
    ToothGeometry geometry =
        new PatientSettingsBuilder().createDentition().getTeeth(Jaw.UPPER).get(6).geometry();
    List<Vec3> intactSurface = extractSurfacePoints(ResorbedTooth.ofIntact(geometry));
    Vec3 axis = Vec3.ZERO;
    for (Vec3 top :
        intactSurface.stream().filter(p -> p.z() > geometry.getTip().z() - 1.5).toList()) {
      for (Vec3 end :
          intactSurface.stream()
              .filter(p -> p.z() < geometry.roots().getLongestApex().z() + 1)
              .toList()) {
        axis = top.distance(end) > axis.length() ? top.minus(end) : axis;
      }
    }
    double maxSlant = 0;
    for (int seed = 0; seed < 4; seed++) {
      ResorbedTooth tooth =
          ResorbedTooth.sampleRandom(geometry, Optional.of(2.5), new SplittableRandom(seed));
      var extent =
          extractSurfacePoints(tooth).stream().mapToDouble(axis.unit()::dot).summaryStatistics();
      ResorbedTooth.ResorptionLengths lengths = tooth.measureLengths();
      assertEquals(axis.length(), lengths.before(), 0.04);
      assertEquals(axis.length() - extent.getMax() + extent.getMin(), lengths.loss(), 0.04);
      assertEquals(2.5, lengths.loss(), 0.7);
      maxSlant = Math.max(maxSlant, lengths.slant());
    }
    assertTrue(maxSlant >= 15);
  }

  private static List<Vec3> extractSurfacePoints(ResorbedTooth tooth) {
    var grid = VoxelGrid.fromBounds(new Vec3(-6, -6, -24), new Vec3(6, 6, 8), 0.15);
    Mesh mesh =
        SurfaceNets.extractIsosurface(
            grid,
            (k, values) -> {
              for (int voxelIndex = 0; voxelIndex < values.length; voxelIndex++) {
                int j = voxelIndex / grid.sizeI();
                Vec3 p = grid.toWorld(voxelIndex % grid.sizeI(), j, k);
                values[voxelIndex] = (float) tooth.computeSignedDistance(p.x(), p.y(), p.z());
              }
            });
    return IntStream.range(0, mesh.vertexCount())
        .mapToObj(i -> Vec3.at(mesh.vertices(), i))
        .toList();
  }

  @Test
  void volumesContainEveryToothAndShowResorption() {
    PatientSettingsBuilder builder = new PatientSettingsBuilder();
    builder.crowding = 4.0;
    VirtualPatient patient = builder.createPatient();
    var treatment =
        new TreatmentSimulation(
            patient, patient.sampleAnatomy(), new CbctSettings(Optional.of(0.4), Optional.of(4.0)));
    CbctSimulator.CbctAcquisition before = treatment.acquireCbct(0);
    LabelMap after = treatment.acquireCbct(1).labels();
    for (ResorbedTooth.ResorptionLengths tooth :
        treatment.computeToothLengths(builder.createDentition())) {
      // Voxel centres lie inside the surface, so they span up to a voxel less at each end.
      assertEquals(
          tooth.before() - 0.35,
          measureDiameter(before.labels(), tooth.fdi()),
          0.4,
          tooth.toString());
      assertEquals(
          tooth.after() - 0.35, measureDiameter(after, tooth.fdi()), 0.4, tooth.toString());
    }
    float[] intensities = before.volume().values();
    byte[] labels = before.labels().labels();
    double meanToothIntensity =
        IntStream.range(0, intensities.length)
            .filter(i -> labels[i] != 0)
            .mapToDouble(i -> intensities[i])
            .average()
            .orElseThrow();
    double meanIntensity =
        IntStream.range(0, intensities.length)
            .mapToDouble(i -> intensities[i])
            .average()
            .orElseThrow();
    assertTrue(meanToothIntensity > meanIntensity + 600);
  }

  private static double measureDiameter(LabelMap map, int fdi) {
    VoxelGrid grid = map.grid();
    List<Vec3> voxels =
        IntStream.range(0, grid.getVoxelCount())
            .filter(voxelIndex -> map.labels()[voxelIndex] == fdi)
            .mapToObj(voxelIndex -> {
              int row = voxelIndex / grid.sizeI();
              int slice = row / grid.sizeJ();
              return grid.toWorld(voxelIndex % grid.sizeI(), row % grid.sizeJ(), slice);
            })
            .toList();
    double maxDistance = 0;
    for (Vec3 low : voxels) {
      if (low.z() < voxels.getFirst().z() + 3) {
        for (Vec3 high : voxels.reversed()) {
          if (high.z() < voxels.getLast().z() - 4) {
            break;
          }
          maxDistance = Math.max(maxDistance, low.distance(high));
        }
      }
    }
    return maxDistance;
  }
}
