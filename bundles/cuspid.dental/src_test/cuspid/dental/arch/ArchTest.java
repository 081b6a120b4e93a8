package cuspid.dental.arch;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.Tooth;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.dental.augmentation.ArchAugmentation;
import cuspid.dental.augmentation.ModelBase;
import cuspid.dental.augmentation.ToothExtraction;
import cuspid.dental.labels.LabelPostprocessor;
import cuspid.geometry.FaceAdjacency;
import cuspid.geometry.MeshOperations;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchTest {
  @Test
  void positionsStartAtUpperRightAndLowerLeft() {
    assertEquals(
        List.of(18, 11, 21, 28), Stream.of(0, 7, 8, 15).map(p -> Fdi.at(Jaw.UPPER, p)).toList());
    assertEquals(
        List.of(38, 31, 41, 48), Stream.of(0, 7, 8, 15).map(p -> Fdi.at(Jaw.LOWER, p)).toList());
    assertEquals(Fdi.position(45), Fdi.position(85));
  }

  @Test
  void recoversPoseFromLabelsInAnyUnitAndWinding() {
    var random = new SplittableRandom(3);
    for (LengthUnit unit : LengthUnit.values()) {
      boolean halfArch = unit == LengthUnit.CM;
      LabelledArch arch =
          halfArch
              ? DomeArch.of(Jaw.LOWER, 8, 9, 10, 11, 12, 13)
              : DomeArch.createComplete(Jaw.UPPER);
      Pose transform =
          Pose.of(
              new Vec3(40, -9, 70),
              ArchAugmentation.sampleDirection(random),
              ArchAugmentation.sampleDirection(random),
              1 / unit.getMillimetres());
      Mesh transformed = arch.mesh().transformTo(transform);
      Scan scan = Scan.of(unit == LengthUnit.M ? transformed.flipWinding() : transformed);
      Scan oriented = ArchFrame.orientScan(ToothLabels.of(scan, arch.jaw(), arch.labels()));
      assertEquals(unit == LengthUnit.M, oriented.insideOut());
      assertEquals(unit.getMillimetres(), oriented.requirePose().scale());
      assertEquals(1, oriented.requirePose().z().dot(transform.rotate(Vec3.Z)), 0.003);
      assertEquals(1, oriented.requirePose().y().dot(transform.rotate(Vec3.Y)), 0.003);
      assertEquals(
          0,
          oriented.requirePose().origin().distance(transform.apply(Vec3.ZERO))
              * unit.getMillimetres(),
          1.5);
    }
  }

  @Test
  void mirroringSwapsTheNumbersAndKeepsNormalsUp() {
    LabelledArch mirrored = DomeArch.of(Jaw.UPPER, 2).mirrorArch();
    assertEquals(26, mirrored.getTeeth().getFirst().fdi());
    assertEquals(
        DomeArch.getToothCentre(Jaw.UPPER, 13).x(),
        mirrored.computeBoundingBoxes().getFirst().getCentreX(),
        0.3);
    assertTrue(mirrored.mesh().areaVector(0).z() > 0);
  }

  @Test
  void closingASpaceBringsTheNeighboursIntoContact() {
    LabelledArch arch = DomeArch.createComplete(Jaw.UPPER);
    List<Tooth> teeth =
        ToothExtraction.extractTooth(arch, arch.getTeeth().get(10), 0, 1).getTeeth();
    assertEquals(List.of(23, 25), List.of(teeth.get(9).fdi(), teeth.get(10).fdi()));
    assertEquals((7.5 + 7) / 2, teeth.get(9).centre().distance(teeth.get(10).centre()), 0.5);
    assertEquals(0, teeth.getFirst().centre().distance(arch.getTeeth().getFirst().centre()), 1e-4);
  }

  @Test
  void skirtMakesMeshWatertight() {
    Mesh open = DomeArch.of(Jaw.UPPER, 5).mesh();
    Mesh closed = MeshOperations.concatenate(open, ModelBase.createSkirt(open, -9));
    assertTrue(IntStream.of(FaceAdjacency.of(closed).neighbours()).allMatch(face -> face >= 0));
  }

  @Test
  void islandsAndHolesGetSurroundingLabel() {
    LabelledArch arch = DomeArch.of(Jaw.UPPER, 2, 13);
    byte[] corrupted = arch.labels().clone();
    corrupted[700] = 16;
    corrupted[findHighestFace(arch, 16)] = 26;
    corrupted[findHighestFace(arch, 26)] = Fdi.GINGIVA;
    assertArrayEquals(
        arch.labels(),
        LabelPostprocessor.enforceConnectivity(arch.mesh(), arch.mesh().faceAreas(), corrupted));
  }

  private static int findHighestFace(LabelledArch arch, int fdi) {
    return IntStream.of(arch.getFaceIndices(fdi))
        .boxed()
        .max(Comparator.comparingDouble(face -> arch.mesh().corner(face, 0).z()))
        .orElseThrow();
  }
}
