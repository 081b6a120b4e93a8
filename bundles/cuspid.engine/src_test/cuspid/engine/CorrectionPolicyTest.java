package cuspid.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Context;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import cuspid.data.Findings;
import cuspid.data.Jaw;
import cuspid.data.LabelProvenance;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.io.labels.CorrectionFiles;
import cuspid.io.mesh.MeshFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two segmenters label a scan of two triangles as two teeth. The correction erases one. */
class CorrectionPolicyTest {
  private static final String OBJ = "v 0 0 0\nv 9 0 0\nv 0 9 0\nv 9 9 0\nf 1 2 3\nf 2 4 3\n";
  private static final Input<Scan> SCAN_IN = Input.of("scan", Scan.class);
  private static final Output<Scan> SCAN = Output.of("scan", Scan.class);
  private static final Input<ToothLabels> LABELS_IN = Input.of("labels", ToothLabels.class);
  private static final Input<ToothLabels> CANDIDATES = Input.many("candidates", ToothLabels.class);
  private static final Output<ToothLabels> LABELS = Output.of("labels", ToothLabels.class);
  private static final Input<Findings> FINDINGS_IN = Input.of("findings", Findings.class);
  private static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);

  @TempDir Path directory;
  private EngineFixture fixture;
  private Path scanFile;

  @BeforeEach
  void addNodes() throws IOException {
    fixture = new EngineFixture(directory);
    scanFile = fixture.writeFile("p_upper.obj", OBJ);
    fixture.addNode(
        new SourceNode<NoSettings>() {
          @Override
          public NodeSpec<NoSettings> spec() {
            return NodeSpec.of("scans", NoSettings.class, "").out(SCAN);
          }

          @Override
          public List<Item> list(NoSettings settings, Context context) {
            return List.of(
                new Item(Case.of("p"), List.of(scanFile), c -> c.put(SCAN, Scan.of(readMesh()))));
          }
        });
    fixture.addCaseNode(
        NodeSpec.of("segment", NoSettings.class, "").in(SCAN_IN).out(LABELS),
        (_, c) -> c.put(LABELS, ToothLabels.of(c.get(SCAN_IN), Jaw.UPPER, new byte[] {11, 21})));
    fixture.addCaseNode(
        NodeSpec.of("count", NoSettings.class, "").in(LABELS_IN).out(EngineFixture.VALUE),
        (_, c) -> {
          int toothCount = c.get(LABELS_IN).teeth().size();
          c.write(c.name(), out -> out.write(EngineFixture.toBytes(toothCount)));
          c.put(EngineFixture.VALUE, (double) toothCount);
        });
    fixture.addCaseNode(
        NodeSpec.of("score", NoSettings.class, "").in(CANDIDATES),
        (_, c) -> {
          int toothCount = c.results(CANDIDATES).getFirst().value().teeth().size();
          c.write(c.name(), out -> out.write(EngineFixture.toBytes(toothCount)));
        });
    fixture.addGatherNode(
        NodeSpec.of("study", NoSettings.class, "").in(EngineFixture.X).out(FINDINGS),
        (_, c) -> c.put(FINDINGS, new Findings("", "", List.of())));
    fixture.addGatherNode(
        NodeSpec.of("report", NoSettings.class, "").in(FINDINGS_IN),
        (_, c) -> {
          String caveat = c.results(FINDINGS_IN).getFirst().value().caveat();
          c.write("caveat", out -> out.write(EngineFixture.toBytes(caveat)));
        });
  }

  @Test
  void correctionReachesConsumersOfItsNodeButNoScore() throws IOException {
    assertEquals("2 2 2 ", runExperiment());
    Path file = directory.resolve("out-corrections/p_upper.json");
    saveCorrection(readMesh(), "a", file);
    assertEquals("1 2 2 A person corrected the tooth labels of p.", runExperiment());
    assertTrue(!fixture.invocations.contains("a:p"), "the segmentation stays cached");
    Files.delete(file);
    assertEquals("2 2 2 ", runExperiment());
  }

  @Test
  void correctionFromAnotherExperimentAppliesToAnyPrediction() throws IOException {
    saveCorrection(readMesh(), "other", CorrectionFiles.getPathForScan(scanFile));
    assertEquals("1 1 2 A person corrected the tooth labels of p.", runExperiment());
  }

  @Test
  void correctionOfAnotherScanFailsTheCase() throws IOException {
    Mesh otherMesh = new Mesh(new float[] {0, 0, 0, 5, 0, 3, 0, 5, 0, 5, 5, 0}, readMesh().faces());
    saveCorrection(otherMesh, "a", directory.resolve("test-corrections/p_upper.json"));
    String summary = fixture.runExperiment(createSteps()).toString();
    assertTrue(summary.contains("saved for another scan"), summary);
  }

  private Mesh readMesh() {
    return MeshFiles.readMesh(scanFile).mesh();
  }

  private void saveCorrection(Mesh mesh, String model, Path file) throws IOException {
    Files.createDirectories(file.getParent());
    CorrectionFiles.writeLabels(
        ToothLabels.of(Scan.of(mesh), Jaw.UPPER, new byte[] {11, 0})
            .withProvenance(LabelProvenance.ofModel(model).withCorrectionBy(null)),
        scanFile,
        file);
  }

  /** Returns the tooth counts after a and after b, the scored count of a, and the caveat. */
  private String runExperiment() throws IOException {
    fixture.runExperiment(createSteps());
    return String.join(
        " ",
        fixture.readOutput("count-a/count-a"),
        fixture.readOutput("count-b/count-b"),
        fixture.readOutput("scores"),
        fixture.readOutput("caveat"));
  }

  private static String[] createSteps() {
    return new String[] {
      "s: {use: scans}",
      "a: {use: segment, in: {scan: s}}",
      "b: {use: segment, in: {scan: s}}",
      "count-a: {use: count, in: {labels: a}}",
      "count-b: {use: count, in: {labels: b}}",
      "scores: {use: score, in: {candidates: [a, b]}}",
      "findings: {use: study, in: {x: count-a}}",
      "page: {use: report, in: {findings: findings}}"
    };
  }
}
