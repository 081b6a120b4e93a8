package cuspid.engine;

import static cuspid.engine.EngineFixture.MODEL;
import static cuspid.engine.EngineFixture.X;
import static cuspid.engine.EngineFixture.toBytes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import cuspid.api.Context;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.SourceNode;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.ExperimentRun;
import cuspid.engine.run.RunRepetition;
import cuspid.engine.run.RunResults;
import cuspid.engine.store.DirectoryOperations;
import cuspid.engine.store.PathRedactor;
import cuspid.io.InputFiles;
import cuspid.io.ModelFiles;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An output directory holds the results of its latest run, and no input path. */
class OutputDirectoryTest {
  private static final String WRITE = "w: {use: write, in: {x: n}}";
  private static final String SUM = "t: {use: sum, in: {all: n}}";
  private static final String NAME = "O'Brien & Müller, Anna";

  private EngineFixture fixture;

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    fixture = new EngineFixture(directory);
    fixture.addNode(new CodedSource());
  }

  @Test
  void resultsOfRenamedAndRemovedCasesAreArchivedUnlessTheUserEditedThem() throws IOException {
    fixture.addProbeNode((_, c) -> c.write(c.subject().id() + ".teeth/11.txt", _ -> {}));
    String probe = "p: {use: probe, in: {x: n}}";
    fixture.runExperiment(WRITE, probe);
    fixture.writeFile("out/b.txt", "corrected");
    fixture.writeFile("out/notes.txt", "mine");
    Files.move(fixture.directory.resolve("in/a"), fixture.directory.resolve("in/z"));
    Files.delete(fixture.directory.resolve("in/b"));
    assertEquals(
        List.of("n: 3 result files of other cases or nodes moved to .cuspid-run/outdated"),
        fixture.runExperiment(WRITE, probe).notes());
    assertEquals("b.txt c.teeth c.txt notes.txt run.json z.teeth z.txt", listOutput());
    assertEquals("1.0", fixture.readOutput(".cuspid-run/outdated/a.txt"));
    fixture.writeFile("in/c", "broken");
    fixture.runExperiment(WRITE, probe);
    assertEquals("b.txt notes.txt run.json z.teeth z.txt", listOutput());
  }

  @Test
  void anotherExperimentsResultsAreArchivedButNotByARestrictedRun() throws IOException {
    fixture.runExperiment(WRITE, SUM);
    fixture.runExperiment(fixture.createPlan(WRITE, SUM).restrictTo(List.of("t")), 1);
    assertEquals("a.txt b.txt c.txt run.json seen.txt", listOutput());
    fixture.runExperiment(SUM);
    assertEquals("run.json seen.txt", listOutput());
  }

  @Test
  void trainedModelsSurviveOtherExperimentsAndRetraining() throws IOException {
    fixture.addGatherNode(
        NodeSpec.of("fit", NoSettings.class, "").in(X).out(MODEL),
        (_, c) -> {
          c.write("m/weights.safetensors", out -> out.write(toBytes(c.cases().size())));
          c.write("m/model.json", out -> out.write(toBytes("{}")));
        });
    String training = "m: {use: fit, in: {x: n}}";
    fixture.runExperiment(training);
    fixture.runExperiment(SUM);
    assertEquals("3", fixture.readOutput("m/weights.safetensors"));
    for (String caseId : List.of("d", "e")) {
      fixture.writeFile("in/" + caseId, "8");
      fixture.runExperiment(training);
    }
    assertEquals("5", fixture.readOutput("m/weights.safetensors"));
    int weightSum = 0;
    for (Path model :
        DirectoryOperations.listEntries(
            fixture.outputDirectory.resolve(".cuspid-run/outdated/models"))) {
      assertTrue(Files.exists(model.resolve("m/model.json")));
      weightSum += Integer.parseInt(Files.readString(model.resolve("m/weights.safetensors")));
    }
    assertEquals(3 + 4, weightSum);
  }

  @Test
  void aRunIntoItsInputDirectoryDoesNotReadItsOwnResults() throws IOException {
    fixture.writeFile("out/a", "1");
    for (int runIndex = 0; runIndex < 3; runIndex++) {
      fixture.runExperiment(parsePlan("n: {use: coded, folder: out}", WRITE), 1);
      assertEquals("a p1.txt run.json", listOutput());
    }
    assertEquals("", fixture.formatInvocations());
  }

  @Test
  void anExperimentWhoseResultsAreReadStays() throws IOException {
    fixture.runExperiment(WRITE);
    fixture.runExperiment(parsePlan("n: {use: coded, files: [out/a.txt]}", SUM), 1);
    assertEquals("a.txt b.txt c.txt run.json seen.txt", listOutput());
  }

  @Test
  void onlyTheInternalDirectoryHasInputPaths() throws IOException {
    ExecutionPlan plan = createNamedPlan();
    String failure = fixture.runExperiment(plan, 1).getFailures().getFirst().failure();
    assertTrue(failure.contains(NAME + "/" + NAME + " 2.dat"), failure);
    for (Path file : InputFiles.listVisibleEntries(fixture.outputDirectory)) {
      String text = Files.readString(file);
      assertFalse(text.matches("(?s).*(Brien|Anna|ller).*"), text);
      assertFalse(text.contains(fixture.directory.toString()), text);
    }
    assertEquals("n:p1=1.0\nn:p2=n: [path]: no number\n", fixture.readOutput("seen.txt"));
    RunResults results = RunResults.read(fixture.outputDirectory, fixture.createCatalogue());
    assertEquals(plan.spec(), results.recipe());
    assertEquals(1.0, results.loadValue(results.tasks().getFirst(), "value", "p1"));
  }

  @Test
  void aReportQuotesAnEarlierModelCardWithoutItsPaths() throws IOException {
    String yaml = "format: 1\nnodes:\n  n: {use: numbers, folder: %s}\n";
    var card = EngineFixture.createModel(1, false).card().withExperiment(yaml.formatted("/x/Anna"));
    fixture.writeFile("m/model.json", ModelFiles.toCardJson(card));
    fixture.writeFile("m/weights.safetensors", "1");
    fixture.addProbeNode((_, c) -> {
      String text = c.results(X).getFirst().models().getFirst().card().experiment();
      c.write(c.subject().id() + ".html", out -> out.write(toBytes(text)));
    });
    fixture.runExperiment("u: {use: use, in: {x: n}, model: m}", "p: {use: probe, in: {x: u}}");
    assertEquals(yaml.formatted("'[path]'"), fixture.readOutput("a.html"));
  }

  @Test
  void aSharedRecordRepeatsWithTheDataAtAnotherPath() throws IOException {
    fixture.runExperiment(createNamedPlan(), 1);
    DirectoryOperations.deleteRecursively(fixture.outputDirectory.resolve(".cuspid-run"));
    Path moved = Files.move(fixture.directory.resolve(NAME), fixture.directory.resolve("moved"));
    RunRepetition repetition = RunRepetition.of(fixture.outputDirectory, fixture.createCatalogue());
    ExperimentFile file = repetition.createRecipe().openExperiment();
    assertThrows(
        CuspidException.class,
        () -> repetition.createRecipe().createPlan(file, fixture.createCatalogue()));
    ExperimentEdits.overrideSetting(
        file.getExperiment().getSteps().getFirst(), "folder", Value.of(moved.toString()));
    ExecutionPlan plan = repetition.createRecipe().createPlan(file, fixture.createCatalogue());
    new ExperimentRun(plan, repetition.getDefaultDirectory(), 1, _ -> {}).execute();
    assertEquals(
        new RunRepetition.RunDifferences(List.of(), List.of(), List.of(), List.of(), List.of()),
        repetition.compareWith(
            RunResults.read(repetition.getDefaultDirectory(), fixture.createCatalogue())));
  }

  @Test
  void sweepsSubgraphsAndAbortedRunsRevealNoPath() throws IOException {
    fixture.writeFile("Anna/a", "1");
    fixture.writeFile("Berta/a", "2");
    fixture.writeFile(
        "g.yaml", "format: 1\noutputs: {value: m}\nnodes: {m: {use: coded, folder: Anna}}");
    fixture.runExperiment(
        parsePlan("n: {use: coded, folder: {sweep: [Anna, Berta]}}", WRITE, "g: {use: g.yaml}"), 1);
    assertEquals("run.json w[folder=path1] w[folder=path2]", listOutput());
    assertFalse(fixture.readOutput("run.json").matches("(?s).*(Anna|Berta).*"));
    assertThrows(
        CuspidException.class,
        () -> fixture.runExperiment(parsePlan("n: {use: coded, folder: Anna/a}"), 1));
    assertTrue(fixture.readOutput("run.json").contains("n: [path]: not a readable directory"));
  }

  @Test
  void redactionEndsWhereThePathEndsAndKeepsNamesThatEqualTheCaseId() throws IOException {
    Path file = fixture.writeFile("data/sub dir/x, y.json", "");
    Path data = fixture.directory.resolve("data");
    Path scan = data.resolve("p7_upper.stl");
    Path photo = data.resolve("Anna.jpg");
    var redactor =
        PathRedactor.of(fixture.outputDirectory, List.of(data), Map.of(scan, "p7", photo, "p8"));
    assertEquals(
        "[path] and [path] differ", redactor.redactText(file + " and " + data + " differ"));
    assertEquals("p7_upper.stl: empty", redactor.redactText(scan + ": empty"));
    assertEquals("[path], Susanna.jpg", redactor.redactText("Anna.jpg, Susanna.jpg"));
    assertEquals("logs/p7.log", redactor.redactText(fixture.outputDirectory + "/logs/p7.log"));
  }

  /** The second case fails. A report quotes the failure, the settings and the experiment. */
  private ExecutionPlan createNamedPlan() throws IOException {
    fixture.writeFile(NAME + "/" + NAME + " 1.dat", "1");
    fixture.writeFile(NAME + "/" + NAME + " 2.dat", "broken");
    fixture.addGatherNode(
        NodeSpec.of("report", NoSettings.class, "").in(EngineFixture.ALL),
        (_, c) -> {
          var result = c.results(EngineFixture.ALL, c.cases().getLast()).getFirst();
          String text = c.experiment() + result.settings() + result.failure().orElseThrow();
          c.write("report.json", out -> out.write(toBytes(new Gson().toJson(text))));
          c.write(
              "report.html",
              out -> out.write(toBytes(text.replace("&", "&amp;").replace("'", "&#39;"))));
        });
    return parsePlan(
        "# folder: Anna",
        "n: {use: coded, folder: \"" + NAME + "\"}",
        SUM,
        "r: {use: report, in: {all: n}}");
  }

  private ExecutionPlan parsePlan(String... steps) {
    String yaml = "format: 1\nnodes:\n" + String.join("\n", steps).indent(2);
    return ExecutionPlan.of(
        ExperimentFile.parseYaml(fixture.directory + "/study.yaml", yaml, fixture.directory),
        fixture.createCatalogue());
  }

  private String listOutput() {
    return String.join(
        " ",
        InputFiles.listVisibleEntries(fixture.outputDirectory).stream()
            .map(InputFiles::getFileName)
            .toList());
  }

  /** Codes its cases as p1, p2 and so on, whatever the names of their files. */
  private static final class CodedSource implements SourceNode<EngineFixture.ReadSettings> {
    @Override
    public NodeSpec<EngineFixture.ReadSettings> spec() {
      return NodeSpec.of("coded", EngineFixture.ReadSettings.class, "").out(EngineFixture.VALUE);
    }

    @Override
    public List<Item> list(EngineFixture.ReadSettings settings, Context context) {
      List<Path> files =
          settings.files().isEmpty()
              ? InputFiles.listVisibleEntries(settings.folder()).stream()
                  .filter(file -> !file.endsWith(RunResults.RECORD_FILE))
                  .toList()
              : settings.files();
      return files.stream()
          .map(file ->
              new Item(
                  Case.of("p" + (files.indexOf(file) + 1)),
                  List.of(file),
                  c -> c.put(EngineFixture.VALUE, readNumber(file))))
          .toList();
    }

    private static double readNumber(Path file) throws IOException {
      try {
        return Double.parseDouble(Files.readString(file));
      } catch (NumberFormatException e) {
        throw new CuspidException(file + ": no number", e);
      }
    }
  }
}
