package cuspid.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Input;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.BundleOrigin;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.InstalledSubgraph;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.catalogue.SettingTarget;
import cuspid.engine.edit.ExperimentDocument;
import cuspid.engine.edit.ExperimentEditor;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.edit.SubgraphExpansion;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.plan.PlanSpec;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.run.RunRepetition;
import cuspid.engine.run.RunResults;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.InvalidExperimentException;
import cuspid.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The source {@code n} has the cases a = 1, b = 2 and c = 4. */
class SubgraphTest {
  /** Outputs 3 (2x) + x = 7x, and 2x on {@code doubled}. */
  private static final String CHAIN =
      """
      format: 1
      title: Multiplies by seven
      inputs:
        x: [first.x, last.y]
      outputs:
        value: last
        doubled: first.value
      nodes:
        first: {use: scale, by: 2}
        last:  {use: scale, in: {x: first}, by: 3}
      """;

  private static final String CHAIN_STEP = "g: {use: chain.yaml, in: {x: n}}";

  private EngineFixture bench;
  private ExtensionCatalogue catalogue;

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    bench = new EngineFixture(directory);
    bench.addProbeNode(
        (_, context) -> context.put(EngineFixture.VALUE, -context.get(EngineFixture.X)));
    bench.writeFile("chain.yaml", CHAIN);
    var origin = new BundleOrigin("bench", "1", () -> "");
    catalogue =
        bench
            .createCatalogue()
            .withSubgraphs(
                Map.of(
                    "chain", new InstalledSubgraph(origin, () -> CHAIN),
                    "cyclic", new InstalledSubgraph(origin, () -> wrapSubgraph("cyclic")),
                    "external", new InstalledSubgraph(origin, () -> wrapSubgraph("chain.yaml"))));
  }

  @Test
  void runsAsOneNodeAndNamesTheResultAfterIt() throws IOException {
    RunResults results =
        runPlan(createPlan(CHAIN_STEP, "s: {use: sum, in: {all: [g, g.doubled]}}"));
    assertEquals(28.0, getValue(results, "g"));
    assertEquals(8.0, getValue(results, "first"));
    assertTrue(bench.readOutput("seen.txt").startsWith("g:a=7.0\nfirst:a=2.0\n"));
  }

  @Test
  void sharesCacheEntriesWithTheEquivalentFlatExperiment() throws IOException {
    bench.runExperiment(
        "first: {use: scale, in: {x: n}, by: 2}", "g: {use: scale, in: {x: first, y: n}, by: 3}");
    runPlan(createPlan("g: {use: chain, in: {x: n}}"));
    assertEquals("", bench.formatInvocations());
  }

  @Test
  void setsSweepsAndReplacesMembersAtAnyDepth() throws IOException {
    bench.writeFile("library/outer.yaml", wrapSubgraph("../chain.yaml"));
    bench.writeFile(
        "negated.yaml", CHAIN.replace("first: {use: scale, by: 2}", "first: {use: probe}"));
    RunResults results =
        runPlan(
            createPlan(
                "g: {use: library/outer.yaml, in: {x: n}, inner.first.by: {sweep: [5, 6]}}",
                "h: {use: library/outer.yaml, in: {x: n}, inner.use: negated.yaml, inner.last.by: 9}",
                "k: {use: chain, in: {x: n}, first.by: 0, last.by: null}"));
    assertEquals(3 * 5 * 4 + 4.0, getValue(results, "g[by=5]"));
    assertEquals(6 * 4.0, getValue(results, "g-first[by=6]"));
    assertEquals(9 * -4 + 4.0, getValue(results, "h"));
    assertEquals(4.0, getValue(results, "k"));
  }

  @Test
  void wiredModelReplacesTheMembersOwnValue() throws IOException {
    bench.writeFile("infer.yaml", wrapSubgraph("use, model: missing"));
    String step = "g: {use: infer.yaml, in: {x: n, inner.model: t}";
    String training = "t: {use: train, in: {x: n}}";
    // The training node's factor is the case count.
    assertEquals(3 * 4.0, getValue(runPlan(createPlan(training, step + "}")), "g"));
    assertEquals(
        "test:5: g: inner.model is both set and wired",
        getErrorSummaries(training, step + ", inner.model: other}"));
  }

  @Test
  void relativePathsStartAtTheFileThatContainsThem() throws IOException {
    bench.writeFile("library/in/c", "9");
    bench.writeFile(
        "library/source.yaml",
        "format: 1\noutputs: {value: read}\nnodes: {read: {use: numbers, folder: in}}");
    RunResults results =
        runPlan(
            createPlan(
                "inner: {use: library/source.yaml}",
                "outer: {use: library/source.yaml, read.folder: in}"));
    assertEquals(9.0, getValue(results, "inner"));
    assertEquals(4.0, getValue(results, "outer"));
  }

  @ParameterizedTest
  @CsvSource({
    "first.by, g.first.by",
    "g.first.by, g.first.by",
    "g-first.by, g.first.by",
    "g.by, g.last.by",
    "last.by, g.last.by",
    "first.use, g.first.use",
    "g.use, g.use",
    "n.folder, n.folder"
  })
  void commandLineTargetsResolveToMembers(String target, String expected) {
    SettingTarget resolved = SettingTarget.resolve(parseExperiment(CHAIN_STEP), catalogue, target);
    assertEquals(expected, resolved.step().getName() + "." + resolved.setting());
  }

  @Test
  void ambiguousAndUnknownTargetsAreRejected() {
    ExperimentFile file = parseExperiment(CHAIN_STEP, "h: {use: chain, in: {x: n}}");
    assertEquals(
        "the setting first.by is ambiguous: use g.first.by or h.first.by",
        assertThrows(
                CuspidException.class, () -> SettingTarget.resolve(file, catalogue, "first.by"))
            .getMessage());
    assertThrows(CuspidException.class, () -> SettingTarget.resolve(file, catalogue, "third.by"));
  }

  @ParameterizedTest
  @CsvSource({"g-first, n g-first", "g.first, n g-first", "g.last, n g-first g", "h, n h-first h"})
  void partialPlanSelectsMembers(String target, String expected) {
    ExecutionPlan plan =
        createPlan(CHAIN_STEP, "h: {use: chain, in: {x: n}}").restrictTo(List.of(target));
    assertEquals(
        expected, plan.tasks().stream().map(PlannedTask::name).collect(Collectors.joining(" ")));
  }

  @Test
  void recordedRunIsRepeatedWithoutTheSubgraphFiles() throws IOException {
    Path outer =
        bench.writeFile("library/outer.yaml", "# A comment.\n" + wrapSubgraph("../chain.yaml"));
    ExperimentFile file = parseExperiment("g: {use: library/outer.yaml, in: {x: n}}");
    SettingTarget.resolve(file, catalogue, "first.by").assignValue(Value.of("10"));
    RunResults original = runPlan(ExecutionPlan.of(file, catalogue));
    Files.delete(outer);
    bench.writeFile("chain.yaml", CHAIN.replace("by: 3", "by: 4"));

    PlanSpec recipe = RunRepetition.of(bench.outputDirectory, catalogue).createRecipe();
    ExecutionPlan plan = recipe.createPlan(recipe.openExperiment(), catalogue);
    assertEquals(original.getYaml(), plan.getYaml());
    assertEquals(
        List.of(10.0, 3.0),
        plan.tasks().stream().skip(1).map(task -> task.settings().get("by")).toList());
    assertEquals(3 * 10 * 4 + 4.0, getValue(original, "g"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          by: 2         | by: 101          | chain.yaml:9: first: by cannot be 101
          by: 3         | by: 13           | chain.yaml:10: last: 13 is unlucky
          scale, by: 2  | missing          | chain.yaml:9: first: no installed plug-in has the node missing
          x: first}     | x: n}            | chain.yaml:10: last: there is no node n
          x: first}     | x: last}         | chain.yaml:10: last: the wires form a cycle: g needs g
          x: first}     | x: first, y: first} | chain.yaml:10: last: the input y accepts one wire
          first.x, last | last             | chain.yaml:9: first: the input x is not wired
          first.x       | first.z          | chain.yaml:3: input x: there is no port first.z
          first.value   | third            | chain.yaml:5: output doubled: there is no port third
          doubled       | a.b              | chain.yaml:5: 'a.b' is not a valid port name
          format: 1     | format: 2        | chain.yaml:1: this Cuspid reads format 1, not 2
          title         | titel            | chain.yaml:2: titel is not a key of an experiment
          scale, by: 2  | chain.yaml       | chain.yaml:9: first: the subgraphs form a cycle: chain.yaml uses chain.yaml
          """)
  void errorsInASubgraphHaveBothLocations(String valid, String invalid, String expected)
      throws IOException {
    bench.writeFile("chain.yaml", CHAIN.replace(valid, invalid));
    assertEquals("test:4: g: " + expected, getErrorSummaries(CHAIN_STEP));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          use: chain                                | the input x is not wired
          use: chain, in: {x: n.word}               | the input x requires Double, but n.word outputs String
          use: chain, in: {x: n}, by: 1             | chain has no setting by
          use: chain, in: {x: n}, first.by: -1      | by cannot be -1
          use: chain, in: {x: n}, frist.use: probe  | chain: there is no node frist
          use: chain, in: {x: n}, first.use: [a, b] | '''first.use'' cannot be [a, b]'
          use: scale, in: {x: n}, first.use: probe  | scale is not a subgraph
          use: missing.yaml                         | cannot read the subgraph missing.yaml
          use: cyclic                               | cyclic:4: inner: the subgraphs form a cycle
          use: external                             | external:4: inner: an installed subgraph cannot use the file
          """)
  void errorsInTheUseOfASubgraphAreReportedOnce(String entries, String expected) {
    String summaries = getErrorSummaries("g: {" + entries + "}");
    assertTrue(summaries.startsWith("test:4: g: " + expected), summaries);
    assertEquals(1, summaries.lines().count(), summaries);
  }

  @Test
  void nestingDepthAndNodeCountAreLimited() throws IOException {
    for (int depth = 1; depth <= 9; depth++) {
      bench.writeFile(depth + ".yaml", wrapSubgraph(depth == 1 ? "scale" : depth - 1 + ".yaml"));
    }
    assertEquals(2, createPlan("g: {use: 8.yaml, in: {x: n}}").tasks().size());
    assertTrue(
        getErrorSummaries("g: {use: 9.yaml, in: {x: n}}").endsWith("nested more than 8 deep"));

    for (int depth = 1; depth <= 8; depth++) {
      String entry = ": {use: " + (depth == 1 ? "numbers" : depth - 1 + ".yaml") + "}";
      bench.writeFile(
          depth + ".yaml",
          IntStream.range(0, 20)
              .mapToObj(i -> "  n" + i + entry)
              .collect(Collectors.joining("\n", "format: 1\nnodes:\n", "\n")));
    }
    assertTrue(getErrorSummaries("g: {use: 8.yaml}").contains("more than 1000 nodes"));
  }

  @Test
  void editorShowsOneNodeWithTheDeclaredPortsAndMemberSettings() {
    NodeType type = catalogue.findNode("chain").orElseThrow();
    assertEquals("Multiplies by seven", type.spec().summary());
    assertEquals(List.of(Input.of("x", Double.class)), type.inputs());
    assertEquals("3", type.findSetting("last.by").orElseThrow().defaultText().orElseThrow());
    assertEquals(
        "chain.yaml",
        ExperimentGraph.listAvailableTypes(catalogue, bench.directory).getLast().getId());

    ExperimentFile file = parseExperiment(CHAIN_STEP);
    ExperimentGraph graph = ExperimentGraph.of(file.getExperiment(), catalogue);
    assertEquals(List.of("value", "doubled"), graph.findNode("g").orElseThrow().outputs());
    var expansion = new SubgraphExpansion(file.getExperiment(), catalogue);
    assertEquals(List.of("g", "first"), expansion.getLeafNames("g"));
    assertEquals("g", expansion.getTopLevelName("first"));
    assertEquals(
        List.of("n>first.x", "n>g.y", "first>g.x"),
        expansion.getLeafLinks().stream()
            .map(link ->
                link.source().step() + ">" + link.target().step() + "." + link.target().name())
            .toList());
  }

  @Test
  void resultNodeIsChosenByLeafDepth() throws IOException {
    ExperimentFile file =
        parseExperiment("g: {use: chain, in: {x: n}}", "p: {use: probe, in: {x: g.doubled}}");
    ExperimentGraph graph = ExperimentGraph.of(file.getExperiment(), catalogue);
    var expansion = new SubgraphExpansion(file.getExperiment(), catalogue);
    // Both have two upstream leaf nodes, so the later wins. With a third member, the subgraph does.
    assertEquals("p", expansion.findResultNode(graph).orElseThrow().name());
    bench.writeFile(
        "chain.yaml",
        CHAIN.replace("x: first}", "x: middle}") + "  middle: {use: scale, in: {x: first}}\n");
    ExperimentEdits.requireStep(file.getExperiment(), "g").setUse("chain.yaml");
    expansion = new SubgraphExpansion(file.getExperiment(), catalogue);
    assertEquals("g", expansion.findResultNode(graph).orElseThrow().name());
  }

  @Test
  void portableYamlHasAbsolutePathsForMembers() throws IOException {
    bench.writeFile("library/in/c", "9");
    bench.writeFile("library/source.yaml", "format: 1\nnodes: {read: {use: numbers, folder: in}}");
    String yaml = runPlan(createPlan("g: {use: library/source.yaml}")).toPortableYaml();
    bench.writeFile("other/in/c", "1");
    ExecutionPlan plan =
        ExecutionPlan.of(
            ExperimentFile.parseYaml("test", yaml, bench.directory.resolve("other")), catalogue);
    assertEquals(
        bench.directory.resolve("library/in"), plan.tasks().getLast().settings().get("folder"));
  }

  @Test
  void editingASubgraphFileOutdatesItsResults() throws IOException {
    ExperimentFile file = parseExperiment(CHAIN_STEP);
    var recorded =
        new SubgraphExpansion(
            ExecutionPlan.of(file, catalogue).spec().openExperiment().getExperiment(), catalogue);
    ExperimentGraph graph = ExperimentGraph.of(file.getExperiment(), catalogue);
    assertEquals(
        Set.of("n", "g", "first"),
        new SubgraphExpansion(file.getExperiment(), catalogue).findUnchangedNames(graph, recorded));
    bench.writeFile("chain.yaml", CHAIN.replace("by: 3", "by: 4"));
    assertEquals(
        Set.of("n"),
        new SubgraphExpansion(file.getExperiment(), catalogue).findUnchangedNames(graph, recorded));
  }

  @Test
  void inliningPreservesSettingsAndWires() {
    ExperimentFile file =
        parseExperiment(
            "g: {use: chain.yaml, in: {x: n}, first.by: 5}",
            "first: {use: sum, in: {all: [g, g.doubled]}}");
    new ExperimentEditor(file.getExperiment(), catalogue).inlineSubgraph("g");
    assertEquals(
        """
        format: 1
        nodes:
          n:       {use: numbers}
          first-2: {use: scale, by: 5, in: {x: n}}
          g:       {use: scale, in: {x: first-2, y: n}, by: 3}
          first:   {use: sum, in: {all: [g, first-2]}}
        """,
        file.toYaml());
  }

  @Test
  void replacingASubgraphKeepsOnlyTheMembersThatAreStillUsed() throws IOException {
    ExperimentFile file = parseExperiment(CHAIN_STEP, "w: {use: write, in: {x: g.doubled}}");
    var editor = new ExperimentEditor(file.getExperiment(), catalogue);
    NodeType probe = catalogue.findNode("probe").orElseThrow();
    assertTrue(editor.findAlternatives("g").contains(probe));
    editor.replaceNode("g", probe);
    assertEquals(-8.0, getValue(runPlan(ExecutionPlan.of(file, catalogue)), "g"));

    file = parseExperiment(CHAIN_STEP);
    new ExperimentEditor(file.getExperiment(), catalogue)
        .replaceNode("g", catalogue.findNode("numbers").orElseThrow());
    assertFalse(file.toYaml().contains("first"), file.toYaml());
  }

  @Test
  void savingInAnotherDirectoryRebasesTheSubgraphPath() throws IOException {
    ExperimentDocument document =
        ExperimentDocument.openFile(
            bench.writeFile("e.yaml", parseExperiment(CHAIN_STEP).toYaml()), catalogue);
    bench.writeFile("other/in/a", "1");
    document.saveAs(bench.directory.resolve("other/e.yaml"));
    assertEquals(3, ExecutionPlan.of(document.createSnapshot(), catalogue).tasks().size());
  }

  /** Returns a subgraph whose only member, {@code inner}, is on line 4. */
  private static String wrapSubgraph(String use) {
    return "format: 1\ninputs: {x: inner.x}\noutputs: {value: inner}\nnodes: {inner: {use: %s}}\n"
        .formatted(use);
  }

  /** The first of {@code steps} is on line 4. */
  private ExperimentFile parseExperiment(String... steps) {
    String yaml = "format: 1\nnodes:\n  n: {use: numbers}\n" + String.join("\n", steps).indent(2);
    return ExperimentFile.parseYaml("test", yaml, bench.directory);
  }

  private ExecutionPlan createPlan(String... steps) {
    return ExecutionPlan.of(parseExperiment(steps), catalogue);
  }

  private RunResults runPlan(ExecutionPlan plan) throws IOException {
    bench.runExperiment(plan, 1);
    return RunResults.read(bench.outputDirectory, catalogue);
  }

  /** Returns a task's value for case c. */
  private static Object getValue(RunResults results, String taskName) {
    return results.loadValue(results.findTask(taskName).orElseThrow(), "value", "c");
  }

  /** Returns the error message without its remedy lines. */
  private String getErrorSummaries(String... steps) {
    return assertThrows(InvalidExperimentException.class, () -> createPlan(steps))
        .getMessage()
        .lines()
        .filter(line -> !line.startsWith(" "))
        .collect(Collectors.joining("\n"));
  }
}
