package cuspid.data;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class SegmentationTest {
  private static final VoxelGrid GRID = new VoxelGrid(3, 1, 2, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z);

  /** Two right triangles with areas 2 and 6, and centroids at x = 2/3 and x = 6. */
  private static final Scan SCAN =
      Scan.of(
          new Mesh(
              new float[] {0, 0, 0, 2, 0, 0, 0, 2, 0, 4, 0, 0, 10, 0, 0, 4, 2, 0},
              new int[] {0, 1, 2, 3, 4, 5}));

  private static final LabelSchema SCHEMA =
      new LabelSchema(
          List.of(
              new LabelSchema.Label(148, "pulp 48", 48),
              new LabelSchema.Label(11, "implant", null),
              new LabelSchema.Label(48, "48", 48),
              new LabelSchema.Label(2, "primary canine", 53)));

  @Test
  void otherStructuresAreBackgroundInTheToothArray() {
    LabelMap map =
        LabelMap.of(GRID, new LabelLayer(SCHEMA, new byte[] {0, 11, 11, 48, (byte) 148, 2}));
    assertArrayEquals(new byte[] {0, 0, 0, 48, 48, 53}, map.labels());
    assertEquals(SCHEMA, map.getSchema());
    var counts = map.structures().countElements();
    assertEquals(
        List.of(2, 11, 48, 148), counts.keySet().stream().map(LabelSchema.Label::value).toList());
    assertEquals(List.of(1, 2, 1, 1), List.copyOf(counts.values()));
  }

  @Test
  void anImplantOnAMeshIsNotATooth() {
    ToothLabels labels =
        ToothLabels.from(SCAN, Jaw.UPPER, new LabelLayer(SCHEMA, new byte[] {11, 2}));
    assertEquals(List.of(53), labels.teeth().stream().map(Tooth::fdi).toList());
    assertArrayEquals(new byte[] {0, 53}, labels.faces());
  }

  @Test
  void theDefaultSchemaHasPermanentAndPrimaryTeeth() {
    LabelSchema schema = new LabelMap(GRID, new byte[6]).getSchema();
    assertEquals(32 + 20, schema.labels().size());
    assertEquals(85, schema.findLabel(85).orElseThrow().fdi());
    assertEquals(Optional.empty(), schema.findLabel(56));
    assertFalse(schema.hasOtherStructures());
    assertTrue(SCHEMA.hasOtherStructures());
  }

  @Test
  void toothCentroidsAreWeightedByArea() {
    Tooth tooth = ToothLabels.of(SCAN, Jaw.UPPER, new byte[] {21, 21}).tooth(21).orElseThrow();
    assertEquals(8, tooth.area(), 1e-12);
    assertEquals((2 * 2.0 / 3 + 6 * 6) / 8, tooth.centre().x(), 1e-6);
  }

  @Test
  void copiesKeepStructuresAndProvenance() {
    var layer = new LabelLayer(SCHEMA, new byte[] {11, 2});
    ToothLabels labels =
        ToothLabels.from(SCAN, Jaw.UPPER, layer)
            .withProvenance(LabelProvenance.SIMULATED)
            .withScan(SCAN.withOrientation(Pose.IDENTITY, Jaw.UPPER, false));
    assertSame(layer, labels.structures());
    assertEquals(LabelProvenance.SIMULATED, labels.provenance());
  }

  @Test
  void invalidLabelsAreRejected() {
    assertRejected(() -> new LabelSchema.Label(256, "bone", null), "256");
    assertRejected(() -> new LabelSchema.Label(1, " ", null), "blank");
    assertRejected(() -> new LabelSchema.Label(1, "tooth", 19), "19");
    assertRejected(
        () ->
            new LabelSchema(
                List.of(new LabelSchema.Label(1, "a", null), new LabelSchema.Label(1, "b", null))),
        "both have value 1");
    assertRejected(() -> new LabelLayer(SCHEMA, new byte[] {(byte) 200}).toFdi(), "200");
    assertRejected(() -> new LabelMap(GRID, new byte[5]), "5 labels");
    assertRejected(() -> ToothLabels.of(SCAN, Jaw.UPPER, new byte[] {9, 0}), "label 9");
    assertRejected(
        () ->
            ToothLabels.of(SCAN, Jaw.UPPER, new byte[2])
                .withStructures(new LabelLayer(SCHEMA, new byte[3])),
        "3 labels");
  }

  @Test
  void aCorrectionKeepsTheModelNameAndNeverBecomesAPersonsLabels() {
    LabelProvenance corrected =
        LabelProvenance.ofModel("unet").withCorrectionBy("A").withCorrectionBy("B");
    assertEquals(new LabelProvenance(LabelProvenance.Kind.CORRECTION, "B", "unet"), corrected);
    assertEquals("predicted by unet, corrected by B", corrected.getDescription());
    assertEquals(
        LabelProvenance.Kind.CORRECTION, LabelProvenance.UNKNOWN.withCorrectionBy(null).kind());
    assertEquals(
        LabelProvenance.ofPerson("B"), LabelProvenance.ofPerson("A").withCorrectionBy("B"));
    assertFalse(new LabelMap(GRID, new byte[6]).provenance().isKnown());
  }

  private static void assertRejected(Executable action, String expectedText) {
    String message = assertThrows(CuspidException.class, action).getMessage();
    assertTrue(message.contains(expectedText), message);
  }
}
