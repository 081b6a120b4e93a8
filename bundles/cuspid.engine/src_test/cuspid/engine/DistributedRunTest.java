package cuspid.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.data.CuspidException;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.DistributedRun;
import cuspid.engine.run.ExecutionStage;
import cuspid.engine.run.ExperimentRun;
import cuspid.engine.run.RunEvent;
import cuspid.engine.run.RunResults;
import cuspid.engine.run.RunSummary;
import cuspid.engine.store.OutputDirectory;
import cuspid.engine.store.OutputDirectoryLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a cluster's jobs sequentially, each with its own state. */
class DistributedRunTest {
  @TempDir Path directory;
  private EngineFixture fixture;
  private Supplier<ExecutionPlan> plan;
  private List<ExecutionStage> stages;

  @BeforeEach
  void setUp() throws IOException {
    fixture = ReferenceExperiment.createFixture(directory.resolve("split"), 4);
    plan = () -> ReferenceExperiment.createPlan(fixture);
  }

  @Test
  void shardsEqualASingleProcessAndRepeatNoInvocation() throws IOException {
    EngineFixture singleProcess = ReferenceExperiment.createFixture(directory.resolve("alone"), 4);
    RunSummary expected =
        singleProcess.runExperiment(ReferenceExperiment.createPlan(singleProcess), 1);
    partitionWork();
    assertEquals(
        "the cases x3 after [], t x2 after [0], the cases x3 after [0, 1], all x1 after [0, 1, 2]",
        formatStages());
    executeAllShards();
    assertEquals(singleProcess.formatInvocations(), fixture.formatInvocations());
    assertEquals(
        ReferenceExperiment.hashOutputFiles(singleProcess.outputDirectory),
        ReferenceExperiment.hashOutputFiles(fixture.outputDirectory));
    RunResults results = RunResults.read(fixture.outputDirectory, fixture.createCatalogue());
    assertEquals(expected.formatSummary(), results.toSummary().formatSummary());
    assertEquals(expected.getFailures(), results.toSummary().getFailures());
    assertEquals(1, results.findTask("u[by=2]").orElseThrow().modelHashes().size());

    // The jobs' files are in the output manifest, so a later run replaces them.
    fixture.writeFile("in/a", "9");
    assertEquals(1, fixture.runExperiment(plan.get(), 1).getFailures().size());
    assertEquals("126.0", fixture.readOutput("w[by=2]/a.txt"));
  }

  @Test
  void afterAnIncompleteShardOnlyPendingWorkIsPartitioned() throws IOException {
    fixture.writeFile("in/case1", "1");
    partitionWork();
    executeShard(0, 0);
    executeShard(0, 2);
    partitionWork();
    assertEquals(List.of(List.of("b"), List.of("case1")), stages.getFirst().shares());
    executeAllShards();
    partitionWork();
    assertEquals(List.of(), stages);
    assertEquals(
        "done", RunResults.read(fixture.outputDirectory, fixture.createCatalogue()).status());
  }

  @Test
  void independentTrainingsDoNotWaitForEachOtherAndAFailedOneIsTriedOnce() throws IOException {
    fixture.addGatherNode(
        NodeSpec.of("bad", NoSettings.class, "").in(EngineFixture.X).out(EngineFixture.MODEL),
        (_, _) -> {
          throw new CuspidException("diverged");
        });
    plan =
        () ->
            fixture.createPlan(
                "t: {use: bad, in: {x: n}}",
                "other: {use: train, in: {x: n}}",
                "u: {use: use, in: {x: n, model: t}}");
    partitionWork();
    assertEquals(
        "the cases x3 after [], t x1 after [0], other x1 after [0], the cases x3 after [0, 1],"
            + " the record x1 after [0, 1, 2, 3]",
        formatStages());
    executeAllShards();
    assertEquals(1, fixture.invocations.stream().filter("t:"::equals).count());
  }

  @Test
  void aStageRestoresTheOutcomesOfAllTransitiveDependencies() throws IOException {
    plan =
        () ->
            fixture.createPlan(
                "t: {use: train, in: {x: n}}",
                "other: {use: train, in: {x: n}}",
                "u: {use: use, in: {x: n, model: t}}",
                "v: {use: use, in: {x: n, model: other}}",
                "all: {use: sum, in: {all: u}}");
    partitionWork();
    executeAllShards();
    assertTrue(fixture.readOutput("seen.txt").startsWith("u:a=7.0\n"));
  }

  @Test
  void jobsWithDifferentCodeOrCasesAreNotCombined() throws IOException {
    partitionWork();
    executeShard(0, 0);
    fixture.codeHash = "second";
    executeShard(0, 1);
    executeShard(0, 2);
    assertStops("not the same in all jobs", 1, 0);
    fixture.writeFile("in/late", "5");
    assertStops("the cases have changed", 0, 0);
  }

  @Test
  void aScanThatChangesBetweenJobsStopsTheRun() throws IOException {
    plan = () -> fixture.createPlan("all: {use: sum, in: {all: n}}");
    partitionWork();
    for (int shardIndex = 0; shardIndex < 3; shardIndex++) {
      executeShard(0, shardIndex);
    }
    fixture.writeFile("in/a", "77");
    assertStops("changed while the run was using it", 1, 0);
  }

  @Test
  void aLeasedDirectoryRefusesOtherRunsAndARevokedOneRefusesItsJobs() throws IOException {
    partitionWork();
    var error = assertThrows(CuspidException.class, () -> fixture.runExperiment(plan.get(), 1));
    assertTrue(error.getMessage().contains("--cancel"), error.getMessage());
    OutputDirectory.open(fixture.outputDirectory, _ -> true).close();
    assertStops("no longer leased", 0, 0);
  }

  private void assertStops(String cause, int stageIndex, int shardIndex) {
    String message =
        assertThrows(CuspidException.class, () -> executeShard(stageIndex, shardIndex))
            .getMessage();
    assertTrue(message.contains(cause), message);
  }

  private String formatStages() {
    return String.join(
        ", ",
        stages.stream()
            .map(s -> s.getLabel() + " x" + s.shares().size() + " after " + s.after())
            .toList());
  }

  private void partitionWork() throws IOException {
    Files.createDirectories(directory.resolve("journals"));
    try (var outputDirectory = OutputDirectory.open(fixture.outputDirectory, _ -> true)) {
      stages = createDistributedRun(outputDirectory).partitionPendingWork(3, getJournal(-1, 0));
      OutputDirectoryLock.grantLease(fixture.outputDirectory, "jobs");
    }
  }

  private void executeAllShards() throws IOException {
    for (int stageIndex = 0; stageIndex < stages.size(); stageIndex++) {
      for (int shardIndex = 0; shardIndex < stages.get(stageIndex).shares().size(); shardIndex++) {
        executeShard(stageIndex, shardIndex);
      }
    }
    OutputDirectoryLock.releaseLease(fixture.outputDirectory);
  }

  private void executeShard(int stageIndex, int shardIndex) throws IOException {
    List<Path> upstreamJournals = new ArrayList<>(List.of(getJournal(-1, 0)));
    for (int upstreamIndex : stages.get(stageIndex).after()) {
      for (int i = 0; i < stages.get(upstreamIndex).shares().size(); i++) {
        upstreamJournals.add(getJournal(upstreamIndex, i));
      }
    }
    try (var outputDirectory =
        OutputDirectory.openForJob(
            fixture.outputDirectory, "jobs", stageIndex + "-" + shardIndex)) {
      boolean last = stageIndex == stages.size() - 1;
      assertTrue(
          createDistributedRun(outputDirectory)
              .executeShard(
                  stages.get(stageIndex),
                  shardIndex,
                  upstreamJournals,
                  getJournal(stageIndex, shardIndex),
                  last));
    }
  }

  private DistributedRun createDistributedRun(OutputDirectory outputDirectory) {
    var run =
        new ExperimentRun(
            plan.get(),
            fixture.outputDirectory,
            1,
            event -> {
              if (event instanceof RunEvent.InvocationStarted(var node, var caseId)) {
                fixture.invocations.add(node + ":" + caseId);
              }
            });
    return new DistributedRun(run, outputDirectory, Instant.now());
  }

  private Path getJournal(int stageIndex, int shardIndex) {
    return directory.resolve("journals").resolve(stageIndex + "-" + shardIndex);
  }
}
