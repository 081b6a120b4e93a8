package cuspid.io.labels;

import static cuspid.io.IoTestSupport.assertRejected;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Jaw;
import cuspid.data.LabelLayer;
import cuspid.data.LabelProvenance;
import cuspid.data.LabelSchema;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.data.Sha256;
import cuspid.data.ToothLabels;
import cuspid.io.IoTestSupport;
import cuspid.io.mesh.MeshFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LabelProvenanceTest {
  private static final Scan SCAN =
      Scan.of(
          new Mesh(new float[] {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, new int[] {0, 1, 2, 1, 3, 2}));
  private static final ToothLabels LABELS = ToothLabels.of(SCAN, Jaw.UPPER, new byte[] {11, 0});
  private static final LabelProvenance PERSON = LabelProvenance.ofPerson(null);

  @TempDir Path directory;

  @Test
  void aSavedCorrectionNamesItsModel() throws IOException {
    Path file = directory.resolve("a_upper.json");
    LabelProvenance provenance = LabelProvenance.ofModel("unet").withCorrectionBy("A. Rater");
    CorrectionFiles.writeLabels(LABELS.withProvenance(provenance), file, file);
    assertTrue(
        Files.readString(file)
            .contains(
                "\"provenance\":{\"kind\":\"correction\",\"rater\":\"A. Rater\",\"model\":\"unet\"}"));
    assertEquals(provenance, LabelJson.readLabels(file, SCAN).provenance());
  }

  @Test
  void everyFormatKeepsItsProvenanceUnderAnotherName() throws IOException {
    var provenance =
        new LabelProvenance(LabelProvenance.Kind.CORRECTION, "Zoë --> B", "net (a, b)");
    assertEquals(provenance, readProvenance("a.json", toJson(LABELS.withProvenance(provenance))));
    for (MeshFormat format : List.of(MeshFormat.PLY, MeshFormat.VTP)) {
      assertEquals(provenance, readMeshProvenance("copy", format, toMesh(format, provenance)));
    }
  }

  @Test
  void untaggedMeshesOfCuspidArePredictionsUnlessTheyAreVirtualPatients() throws IOException {
    for (MeshFormat format : List.of(MeshFormat.PLY, MeshFormat.VTP)) {
      String untagged = toMesh(format, PERSON).replaceFirst(".*cuspid-labels.*\n", "");
      assertEquals(LabelProvenance.ofModel(null), readMeshProvenance("copy", format, untagged));
      assertEquals(PERSON, readMeshProvenance("virtual-3-001_upper", format, untagged));
      String foreign = untagged.replace("by Cuspid", "by others").replace("<Piece", "  <Piece");
      assertEquals(PERSON, readMeshProvenance("copy", format, foreign));
    }
  }

  @Test
  void runRecordIdentifiesAnUntaggedConversion() throws IOException {
    String json = removeProvenance(toJson(LABELS));
    String run =
        "{'nodes': [{'use': '%s'}, {'use': 'write.labels', 'results': [{'files': {'a.json': '%s'}}]}]}"
            .replace('\'', '"');
    String hash = Sha256.of(json.getBytes(StandardCharsets.UTF_8));
    IoTestSupport.writeFile(directory, "run.json", run.formatted("read.scans", hash));
    assertEquals(LabelProvenance.UNKNOWN, readProvenance("a.json", json));
    IoTestSupport.writeFile(directory, "run.json", run.formatted("classical.segment", hash));
    assertEquals(LabelProvenance.ofModel(null), readProvenance("a.json", json));
  }

  @Test
  void predictionAndItsCorrectionDoNotHideTheScansOwnLabels() throws IOException {
    assertEquals(PERSON, readMeshProvenance("a", MeshFormat.PLY, toMesh(MeshFormat.PLY, PERSON)));
    ToothLabels other = ToothLabels.of(SCAN, Jaw.UPPER, new byte[] {11, 11});
    String prediction = toJson(other.withProvenance(LabelProvenance.ofModel("unet")));
    ScanFile file =
        ScanFile.readScanFile(
            directory.resolve("a.ply"), IoTestSupport.writeFile(directory, "a.json", prediction));
    assertArrayEquals(LABELS.faces(), file.requireLabels(LabelScheme.AUTO).faces());

    Path correctionFile = IoTestSupport.writeFile(directory, "a.ply.corrected.json", prediction);
    ToothLabels corrected = file.readCorrection(correctionFile, LabelScheme.AUTO);
    assertEquals(LabelProvenance.ofModel("unet").withCorrectionBy(null), corrected.provenance());
    assertArrayEquals(LABELS.faces(), corrected.replaced().faces());

    // Without a stated origin, a correction that keeps the scan's teeth is an edit of its labels.
    Files.writeString(correctionFile, "{\"face_labels\": [11, 12]}");
    assertEquals(PERSON, file.readCorrection(correctionFile, LabelScheme.AUTO).provenance());
    Files.writeString(correctionFile, "{\"face_labels\": [11, 11]}");
    assertEquals(
        LabelProvenance.Kind.CORRECTION,
        file.readCorrection(correctionFile, LabelScheme.AUTO).provenance().kind());
  }

  @Test
  void filesWithoutTheFieldAreRecognisedByNameAndContent() throws IOException {
    String prediction = toJson(ToothLabels.of(SCAN, Jaw.UPPER, LABELS.faces(), _ -> 0.9, null));
    assertEquals(
        LabelProvenance.ofModel(null), readProvenance("a.json", removeProvenance(prediction)));
    assertEquals(
        LabelProvenance.ofModel(null), readProvenance("a.json", removeProvenance(toJson(LABELS))));
    assertEquals(
        LabelProvenance.Kind.CORRECTION,
        readProvenance("a.stl.corrected.json", toJson(LABELS)).kind());
    assertEquals(PERSON, readProvenance("a.json", "{'labels': [11, 11, 11, 0]}"));
  }

  @Test
  void theFieldOverridesTheDefaultAndOtherUsesOfItsKeyAreIgnored() throws IOException {
    String template = "{'face_labels': [11, 0], 'provenance': %s}";
    assertEquals(
        LabelProvenance.ofModel("v2"),
        readProvenance("a.json", template.formatted("{'kind': 'model', 'model': 'v2'}")));
    assertEquals(PERSON, readProvenance("a.json", template.formatted("['scanner']")));
    assertEquals(PERSON, readProvenance("a.json", template.formatted("{'site': 3}")));
    assertRejected(
        () -> readProvenance("a.json", template.formatted("{'kind': 'modle'}")),
        "a.json",
        "'modle'");
  }

  @Test
  void structuresSurviveARoundTripAndMustMatchTheTeeth() throws IOException {
    var schema =
        new LabelSchema(
            List.of(
                new LabelSchema.Label(1, "11", 11), new LabelSchema.Label(200, "bracket", null)));
    String json =
        toJson(
            ToothLabels.from(SCAN, Jaw.UPPER, new LabelLayer(schema, new byte[] {1, (byte) 200})));
    assertTrue(json.contains("\"values\":[1,200]"), json);
    ToothLabels actual =
        LabelJson.readLabels(IoTestSupport.writeFile(directory, "a.json", json), SCAN);
    assertEquals(schema, actual.getSchema());
    assertArrayEquals(new byte[] {1, (byte) 200}, actual.structures().values());
    assertArrayEquals(new byte[] {11, 0}, actual.faces());
    assertRejected(
        () -> readProvenance("a.json", json.replace("[1,200]", "[1,1]")), "different teeth");
    assertRejected(() -> readProvenance("a.json", json.replace("[1,200]", "[1,256]")), "256");
  }

  private LabelProvenance readProvenance(String name, String json) throws IOException {
    Path file = IoTestSupport.writeFile(directory, name, json.replace('\'', '"'));
    return LabelJson.readLabelsIfPresent(file, SCAN, LabelScheme.AUTO, PERSON)
        .orElseThrow()
        .provenance();
  }

  private static String toJson(ToothLabels labels) throws IOException {
    var output = new ByteArrayOutputStream();
    LabelJson.writeLabels(labels, "p", output);
    return output.toString(StandardCharsets.UTF_8);
  }

  private static String removeProvenance(String json) {
    return json.replaceFirst("\"provenance\":\\{.*?},", "");
  }

  private static String toMesh(MeshFormat format, LabelProvenance provenance) throws IOException {
    var output = new ByteArrayOutputStream();
    format.writeMesh(SCAN.mesh(), LABELS.faces(), new int[0], provenance, output);
    return output.toString(StandardCharsets.ISO_8859_1);
  }

  private LabelProvenance readMeshProvenance(String stem, MeshFormat format, String content)
      throws IOException {
    Path file = directory.resolve(stem + "." + format.getExtension());
    Files.writeString(file, content, StandardCharsets.ISO_8859_1);
    return ScanFile.readScanFile(file, null, PERSON).requireLabels(LabelScheme.AUTO).provenance();
  }
}
