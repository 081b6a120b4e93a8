package cuspid.engine;

import static cuspid.engine.EngineFixture.VALUE;
import static cuspid.engine.EngineFixture.X;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.SettingTarget;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.plan.PlanSpec;
import cuspid.engine.run.ExperimentRun;
import cuspid.engine.run.RunRepetition;
import cuspid.engine.run.RunRepetition.RunDifferences;
import cuspid.engine.run.RunResults;
import cuspid.io.ModelFiles;
import cuspid.model.ExperimentFile;
import cuspid.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunRepetitionTest {
  private static final RunDifferences NO_DIFFERENCES =
      new RunDifferences(List.of(), List.of(), List.of(), List.of(), List.of());
  private static final String PROBE = "p: {use: probe, in: {x: n}}";

  private EngineFixture fixture;

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    fixture = new EngineFixture(directory);
  }

  @Test
  void aNondeterministicNodeIsDetectedInEveryRepeat() throws IOException {
    var counter = new AtomicInteger();
    fixture.addProbeNode(
        (_, context) -> context.put(VALUE, context.get(X) == 2 ? counter.incrementAndGet() : 0.0));
    fixture.runExperiment(PROBE, "w: {use: write, in: {x: p}}");
    for (int expectedCount = 2; expectedCount <= 3; expectedCount++) {
      RunDifferences differences = repeatRun();
      assertEquals(
          List.of("b: p: the output value differs", "b: w: b.txt differs"), differences.results());
      assertEquals(List.of(), differences.inputs());
      assertEquals(expectedCount, counter.get());
    }
    assertEquals("1.0", fixture.readOutput("b.txt"));
  }

  @Test
  void reportsThatQuoteTimesOrAnEarlierExperimentAreTheSame() throws IOException {
    var delayMillis = new AtomicInteger();
    fixture.addProbeNode((_, context) -> {
      LockSupport.parkNanos(Duration.ofMillis(delayMillis.addAndGet(2)).toNanos());
      context.put(VALUE, 1.0);
    });
    fixture.addGatherNode(
        NodeSpec.of("report", NoSettings.class, "").in(X),
        (_, context) -> {
          String text =
              context.experiment()
                  + context.results(X, context.cases().getFirst()).getFirst().seconds();
          context.write("report", out -> out.write(EngineFixture.toBytes(text)));
        });
    String report = "r: {use: report, in: {x: p}}";
    fixture.runExperiment(PROBE, report);
    fixture.runExperiment(PROBE, report, "# A later thought.");
    assertEquals(NO_DIFFERENCES, repeatRun());
  }

  @Test
  void changedInputsModelsAndCodeAreNamed() throws IOException {
    writeModel(3);
    fixture.writeFile("table", "one");
    fixture.runExperiment(
        "u: {use: use, in: {x: n}, model: m}", "k: {use: kinds, in: {x: n}, table: table}");
    fixture.codeHash = "second";
    assertTrue(repeatRun().isReproduced());
    assertTrue(repeatRun().codeAndSettings().contains("u: its code differs"));

    fixture.writeFile("in/a", "bad");
    fixture.writeFile("in/d", "8");
    Files.delete(fixture.directory.resolve("in/b"));
    fixture.writeFile("table", "two");
    writeModel(4);
    RunDifferences differences = repeatRun();
    assertEquals(
        List.of(
            "a: n: a differs",
            "n: case b was removed",
            "n: case d was added",
            "c: k: a file, directory or tool that it uses has changed"),
        differences.inputs());
    assertEquals(List.of("u: the model m differs"), differences.models());
    assertTrue(
        differences.results().contains("a: n: now fails: no number"), differences.toString());
    assertTrue(
        differences.results().contains("c: u: the output value differs"), differences.toString());
    assertFalse(differences.isReproduced());
  }

  @Test
  void theRecordKeepsOverrideBaseDirectoriesAndTargetNodes() throws IOException {
    fixture.writeFile("elsewhere/data/z", "7");
    String yaml =
        "format: 1\nnodes: {n: {use: numbers, folder: data}, w: {use: write, in: {x: n}},"
            + " t: {use: train, in: {x: n}}}";
    Map<String, String> baseDirectories =
        Map.of("n.folder", fixture.directory.resolve("elsewhere").toString());
    var recipe =
        new PlanSpec("test", yaml, fixture.directory.toString(), baseDirectories, List.of("w"), "");
    fixture.runExperiment(recipe.createPlan(recipe.openExperiment(), fixture.createCatalogue()), 1);
    assertEquals(NO_DIFFERENCES, repeatRun());
    assertEquals("7.0", Files.readString(fixture.directory.resolve("out-repeat/z.txt")));

    Path moved =
        Files.move(fixture.directory.resolve("elsewhere/data"), fixture.directory.resolve("moved"));
    RunRepetition repetition = RunRepetition.of(fixture.outputDirectory, fixture.createCatalogue());
    ExperimentFile file = repetition.createRecipe().openExperiment();
    SettingTarget.resolve(file, fixture.createCatalogue(), "n.folder")
        .assignValue(Value.of(moved.toString()));
    assertTrue(repeatRun(repetition, file).isReproduced());
    Files.delete(fixture.directory.resolve("elsewhere"));
    assertEquals(
        Map.of("n.folder", Path.of("").toAbsolutePath().toString()),
        repetition.createRecipe().typedIn());
  }

  @Test
  void anUnfinishedRunAndAnotherRunsDirectoryAreRefused() throws IOException {
    assertThrows(
        CuspidException.class,
        () -> RunRepetition.of(fixture.directory, fixture.createCatalogue()));
    fixture.runExperiment();
    RunRepetition repetition =
        RunRepetition.of(fixture.outputDirectory.resolve("run.json"), fixture.createCatalogue());
    assertThrows(CuspidException.class, () -> repetition.prepareDirectory(fixture.outputDirectory));
    assertTrue(Files.exists(fixture.outputDirectory.resolve(".cuspid-run/cache")));
    fixture.addProbeNode((_, _) -> fixture.run.cancel());
    fixture.runExperiment(PROBE);
    assertThrows(
        CuspidException.class,
        () -> RunRepetition.of(fixture.outputDirectory, fixture.createCatalogue()));
  }

  private void writeModel(int factor) throws IOException {
    fixture.writeFile(
        "m/" + ModelFiles.CARD_FILE_NAME,
        ModelFiles.toCardJson(EngineFixture.createModel(factor, false).card()));
    Files.write(fixture.directory.resolve("m/weights.safetensors"), new byte[] {(byte) factor});
  }

  private RunDifferences repeatRun() throws IOException {
    RunRepetition repetition = RunRepetition.of(fixture.outputDirectory, fixture.createCatalogue());
    return repeatRun(repetition, repetition.createRecipe().openExperiment());
  }

  private RunDifferences repeatRun(RunRepetition repetition, ExperimentFile file)
      throws IOException {
    ExecutionPlan plan = repetition.createRecipe().createPlan(file, fixture.createCatalogue());
    repetition.prepareDirectory(repetition.getDefaultDirectory());
    new ExperimentRun(plan, repetition.getDefaultDirectory(), 1, _ -> {}).execute();
    return repetition.compareWith(
        RunResults.read(repetition.getDefaultDirectory(), fixture.createCatalogue()));
  }
}
