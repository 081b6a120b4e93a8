package cuspid.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.edit.ExperimentDocument;
import cuspid.engine.edit.ExperimentEditor;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.edit.ExperimentGraph.GraphEdge;
import cuspid.engine.edit.ExperimentGraph.NodePort;
import cuspid.engine.edit.SubgraphExpansion;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.InvocationStatus;
import cuspid.engine.run.RunResults;
import cuspid.model.Experiment;
import cuspid.model.ExperimentFile;
import cuspid.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExperimentEditorTest {
  private static final String YAML =
      """
      format: 1
      nodes:
        n: {use: numbers, folder: in}
        # Twice as much.
        a: {use: scale, in: {x: n}, by: 2}
        b: {use: scale, in: {x: a}}
        s: {use: sum, in: {all: b}}
      """;

  private EngineFixture bench;
  private ExtensionCatalogue catalogue;
  private ExperimentDocument document;

  @BeforeEach
  void openDocument(@TempDir Path directory) throws IOException {
    bench = new EngineFixture(directory);
    bench.addProbeNode((_, c) -> c.put(EngineFixture.VALUE, -c.get(EngineFixture.X)));
    catalogue = bench.createCatalogue();
    document = ExperimentDocument.openFile(bench.writeFile("e.yaml", YAML), catalogue);
  }

  private ExperimentEditor createEditor() {
    return new ExperimentEditor(document.createSnapshot().getExperiment(), catalogue);
  }

  private NodeType getType(String id) {
    return catalogue.findNode(id).orElseThrow();
  }

  private static GraphEdge createEdge(
      String sourceStep, String output, String targetStep, String input) {
    return new GraphEdge(new NodePort(sourceStep, output), new NodePort(targetStep, input));
  }

  @Test
  void allowsOnlyTypeCompatibleAcyclicEdges() {
    ExperimentGraph graph = createEditor().createGraph();
    assertTrue(graph.canConnect(createEdge("n", "value", "b", "y")));
    assertFalse(graph.canConnect(createEdge("n", "word", "b", "y")));
    assertFalse(graph.canConnect(createEdge("b", "value", "a", "y")));
    assertFalse(graph.canConnect(createEdge("a", "value", "b", "x")));
  }

  @Test
  void replacingKeepsWiresAndCommentsAndIsUndone() {
    assertEquals(
        List.of("probe", "use"),
        createEditor().findAlternatives("a").stream().map(NodeType::getId).toList());
    document.applyEdit("", editor -> editor.replaceNode("a", getType("probe")));
    assertEquals(YAML.replace("scale, in: {x: n}, by: 2", "probe, in: {x: n}"), document.getYaml());
    document.getHistory().undo();
    assertFalse(document.isDirty());
  }

  @Test
  void comparisonNodeSharesInputsAndConsumers() {
    document.applyEdit("", editor -> editor.addComparisonNode("b", getType("probe")));
    assertTrue(document.getYaml().contains("probe: {use: probe, in: {x: a}}"));
    assertTrue(document.getYaml().contains("in: {all: [b, probe]}"));
  }

  @Test
  void pastedNodesKeepTheWiresBetweenThem() {
    document.applyEdit("", editor -> editor.pasteYaml(editor.copyToYaml(List.of("a", "b"))));
    assertTrue(document.getYaml().contains("a-2: {use: scale, in: {x: n}, by: 2}"));
    assertTrue(document.getYaml().contains("b-2: {use: scale, in: {x: a-2}}"));
  }

  @Test
  void removingANodeKeepsItsCommentAndRemovesItsWires() {
    document.applyEdit("", editor -> editor.removeNode("a"));
    assertTrue(document.getYaml().contains("# Twice as much.\n  b: {use: scale}"));
  }

  @Test
  void editInvalidatesDownstreamAndMergesIntoOneUndoStep() {
    Experiment original = createEditor().experiment();
    document.applyEdit("b.by", editor -> editor.setSetting("b", "by", Value.of("1")));
    document.applyEdit("b.by", editor -> editor.setSetting("b", "by", Value.of("12")));
    assertEquals(
        Set.of("n", "a"),
        new SubgraphExpansion(createEditor().experiment(), catalogue)
            .findUnchangedNames(
                createEditor().createGraph(), new SubgraphExpansion(original, catalogue)));
    document.getHistory().undo();
    assertEquals(YAML, document.getYaml());
  }

  @Test
  void saveAsRebasesRelativePaths() throws IOException {
    Path newPath = bench.directory.resolve("other/e.yaml");
    document.saveAs(newPath);
    assertEquals(
        bench.directory.resolve("in"),
        ExecutionPlan.of(ExperimentFile.readFile(newPath), catalogue)
            .tasks()
            .getFirst()
            .settings()
            .get("folder"));
    assertFalse(document.isChangedOnDisk());
    Files.writeString(newPath, YAML);
    assertTrue(document.isChangedOnDisk());
  }

  @Test
  void anEarlierRunIsReadWithoutRunning() throws IOException {
    bench.writeFile("in/d", "many");
    bench.runExperiment(ExecutionPlan.of(document.createSnapshot(), catalogue), 1);
    RunResults results = RunResults.read(bench.outputDirectory, catalogue);
    assertEquals(List.of("a", "b", "c", "d"), results.getCaseIds());
    assertEquals(8.0, results.loadValue(results.findTask("a").orElseThrow(), "value", "c"));
    assertEquals("4", results.loadValue(results.findTask("n").orElseThrow(), "word", "c"));
    assertEquals(14.0, results.loadValue(results.findTask("s").orElseThrow(), "value", "c"));
    assertEquals(List.of("d"), results.failures().stream().map(InvocationStatus::caseId).toList());
    assertThrows(
        CuspidException.class,
        () -> results.loadValue(results.findTask("b").orElseThrow(), "value", "d"));
    assertEquals(
        List.of(bench.directory.resolve("in/b")),
        results.findSourceFiles(results.findTask("b").orElseThrow(), "b"));
    assertTrue(results.toPortableYaml().contains(bench.directory.resolve("in").toString()));
  }
}
