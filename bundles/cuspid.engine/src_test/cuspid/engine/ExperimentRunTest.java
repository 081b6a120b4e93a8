package cuspid.engine;

import static cuspid.engine.EngineFixture.VALUE;
import static cuspid.engine.EngineFixture.X;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.api.StopRun;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.RunSummary;
import cuspid.engine.run.RunSummary.RunStatus;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExperimentRunTest {
  private static final String PROBE = "p: {use: probe, in: {x: n}}";

  private EngineFixture fixture;

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    fixture = new EngineFixture(directory);
  }

  @Test
  void eachCaseFlowsThroughTheGraphBeforeTheNextIsRead() throws IOException {
    fixture.runExperiment(
        fixture.createPlan("s: {use: scale, in: {x: n}, by: 3}", "w: {use: write, in: {x: s}}"), 1);
    assertEquals("[n:a, s:a, w:a, n:b, s:b, w:b, n:c, s:c, w:c]", fixture.invocations.toString());
    assertEquals(List.of("a", "b", "c"), fixture.readCaseIds);
    assertEquals("12.0", fixture.readOutput("c.txt"));
  }

  @Test
  void aFinishedCaseReleasesItsValues() throws IOException {
    var big = Output.of("big", float[].class);
    List<WeakReference<float[]>> createdArrays = new ArrayList<>();
    fixture.addCaseNode(
        NodeSpec.of("big", NoSettings.class, "").in(X).out(big),
        (_, context) -> {
          System.gc();
          createdArrays.forEach(reference -> assertNull(reference.get()));
          float[] array = new float[100_000];
          createdArrays.add(new WeakReference<>(array));
          context.put(big, array);
        });
    assertEquals(
        List.of(),
        fixture.runExperiment(fixture.createPlan("b: {use: big, in: {x: n}}"), 1).getFailures());
  }

  @Test
  void memoryGrowsByOnlyASmallRecordForEachCase() throws IOException {
    int caseCount = 200;
    for (int i = 0; i < caseCount; i++) {
      fixture.writeFile("in/" + (1000 + i), Integer.toString(i));
    }
    List<Long> heapSizes = new ArrayList<>();
    Consumer<String> measureHeap =
        id -> {
          if (id.equals("1020") || id.equals("1180")) {
            System.gc();
            heapSizes.add(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
          }
        };
    var mesh = Output.of("mesh", float[].class);
    var meshes = Input.of("mesh", float[].class);
    fixture.addCaseNode(
        NodeSpec.of("mesh", NoSettings.class, "").in(X).out(mesh),
        (_, context) -> {
          float[] vertices = new float[25_000];
          Arrays.fill(vertices, context.get(X).floatValue());
          context.put(mesh, vertices);
          context.write(context.subject().id(), out -> out.write(1));
          measureHeap.accept(context.subject().id());
        });
    fixture.addGatherNode(
        NodeSpec.of("all", NoSettings.class, "").in(meshes),
        (_, context) -> {
          for (var subject : context.cases()) {
            assertEquals(25_000, context.results(meshes, subject).getFirst().value().length);
            measureHeap.accept(subject.id());
          }
        });
    var plan = fixture.createPlan("m: {use: mesh, in: {x: n}}", "all: {use: all, in: {mesh: m}}");
    assertEquals(List.of(), fixture.runExperiment(plan, 1).getFailures());
    // A case's mesh has 100 kB.
    assertTrue((heapSizes.get(1) - heapSizes.get(0)) / 160 < 25_000, "case by case: " + heapSizes);
    assertTrue((heapSizes.get(3) - heapSizes.get(2)) / 160 < 25_000, "gathering: " + heapSizes);
  }

  @Test
  void aGatheringNodeHoldsOneCaseOfASourceAndReadsItOnce() throws IOException {
    var word = Input.of("word", String.class);
    fixture.addGatherNode(
        NodeSpec.of("all", NoSettings.class, "").in(X, word),
        (_, context) -> {
          fixture.readCaseIds.clear();
          List<WeakReference<String>> readValues = new ArrayList<>();
          for (var subject : context.cases()) {
            context.results(X, subject).getFirst().value();
            System.gc();
            readValues.forEach(reference -> assertNull(reference.get()));
            readValues.add(new WeakReference<>(context.results(word, subject).getFirst().value()));
          }
        });
    assertEquals(
        List.of(),
        fixture.runExperiment("all: {use: all, in: {x: n, word: n.word}}").getFailures());
    assertEquals(List.of("a", "b", "c"), fixture.readCaseIds);
  }

  @Test
  void casesRunConcurrentlyAndShareResources() throws IOException {
    var barrier = new CyclicBarrier(3);
    var openCount = new AtomicInteger();
    var closeCount = new AtomicInteger();
    fixture.addProbeNode((_, context) -> {
      context.shared(
          AutoCloseable.class,
          () -> {
            openCount.incrementAndGet();
            return closeCount::incrementAndGet;
          });
      assertEquals(2, context.threads());
      try {
        barrier.await(1, TimeUnit.MINUTES);
      } catch (Exception e) {
        throw new IOException(e);
      }
    });
    assertEquals(List.of(), fixture.runExperiment(fixture.createPlan(PROBE), 6).getFailures());
    assertEquals(List.of(1, 1), List.of(openCount.get(), closeCount.get()));
  }

  @Test
  void aFailedCaseIsIsolatedAndReachesGatheringNodes() throws IOException {
    fixture.writeFile("in/b", "two");
    fixture.writeFile("in/c", "none");
    RunSummary summary =
        fixture.runExperiment("s: {use: scale, in: {x: n}}", "t: {use: sum, in: {all: s}}");
    assertEquals(RunStatus.PARTLY_DONE, summary.status());
    assertEquals(
        "s:a=1.0\ns:b=n: no number\ns:c=s: n: it is blank\n", fixture.readOutput("seen.txt"));
    assertEquals(
        "[{\"node\":\"n\",\"case\":\"b\",\"cause\":\"no number\"},"
            + "{\"node\":\"s\",\"case\":\"c\",\"cause\":\"n: it is blank\"}]",
        readRunRecord().get("failures").toString());
  }

  @Test
  void evenRunningOutOfMemoryFailsOneCase() throws IOException {
    fixture.addProbeNode((_, context) -> {
      if (context.get(X) == 2) {
        throw new OutOfMemoryError();
      }
    });
    var failures = fixture.runExperiment(PROBE).getFailures();
    assertEquals(1, failures.size());
    assertTrue(failures.getFirst().failure().startsWith("out of memory"));
  }

  @Test
  void aMissingFileFailsItsCase() throws IOException {
    var failures = fixture.runExperiment("m: {use: numbers, files: [in/a, lost]}").getFailures();
    assertEquals(1, failures.size());
    assertEquals(
        fixture.directory.resolve("lost") + ": there is no such file",
        failures.getFirst().failure());
  }

  @Test
  void sourcesPairByCase() throws IOException {
    fixture.writeFile("other/c", "10");
    fixture.writeFile("other/d", "20");
    fixture.runExperiment(
        "m: {use: numbers, folder: other}",
        "s: {use: scale, in: {x: n, y: m}}",
        "t: {use: sum, in: {all: [s, m]}}");
    assertEquals(
        "s:a=1.0 m:a=- s:b=2.0 m:b=- s:c=14.0 m:c=10.0 s:d=- m:d=20.0 ",
        fixture.readOutput("seen.txt").replace('\n', ' '));
  }

  @Test
  void aTrainedModelFeedsTheCasesOfTheNextPhase() throws IOException {
    ExecutionPlan plan =
        fixture.createPlan(
            "t: {use: train, in: {x: n}}",
            "u: {use: use, in: {x: n, model: t}}",
            "all: {use: sum, in: {all: u}}",
            "s: {use: scale, in: {x: u, y: all}}");
    fixture.runExperiment(plan, 2);
    Result<Double> result = fixture.run.getResult(plan.tasks().getLast(), VALUE, "b");
    assertEquals(2 * 3 + (1 + 2 + 4) * 3, result.value());
    assertEquals(
        List.of("n", "t", "u", "all", "s"), result.stages().stream().map(Result::name).toList());
    assertEquals("trained", result.stages().get(2).models().getFirst().name());
  }

  @Test
  void aModelThatATrainingOnlyStartedFromIsNotApplied() throws IOException {
    fixture.addGatherNode(
        NodeSpec.of("tune", EngineFixture.ModelInputSettings.class, "")
            .in(X)
            .out(EngineFixture.MODEL),
        (s, context) ->
            context.put(
                EngineFixture.MODEL, EngineFixture.createModel(s.model().weights()[0] + 1, false)));
    ExecutionPlan plan =
        fixture.createPlan(
            "t: {use: train, in: {x: n}}",
            "f: {use: tune, in: {x: n, model: t}}",
            "u: {use: use, in: {x: n, model: f}}");
    fixture.runExperiment(plan, 2);
    List<Model> applied = fixture.run.getResult(plan.tasks().getLast(), VALUE, "b").appliedModels();
    assertEquals(List.of(4), applied.stream().map(model -> (int) model.weights()[0]).toList());
  }

  @Test
  void failedTrainingIsReportedOnceAndSkipsDownstreamNodes() throws IOException {
    fixture.addGatherNode(
        NodeSpec.of("train", NoSettings.class, "").in(X).out(EngineFixture.MODEL),
        (_, _) -> {
          throw new CuspidException("diverged");
        });
    RunSummary summary =
        fixture.runExperiment("t: {use: train, in: {x: n}}", "u: {use: use, in: {x: n, model: t}}");
    assertEquals(1, summary.getFailures().size());
    assertEquals("t: diverged", summary.statuses().getLast().failure());
  }

  @Test
  void variantsAndNodesOfOneTypeWriteIntoSeparateDirectories() throws IOException {
    fixture.runExperiment(
        "s: {use: scale, in: {x: n}, by: {sweep: [0.5, 2]}}",
        "w: {use: write, in: {x: s}}",
        "../up: {use: write, in: {x: n}}");
    assertEquals("2.0", fixture.readOutput("w[by=0.5]/c.txt"));
    assertEquals("8.0", fixture.readOutput("w[by=2]/c.txt"));
    assertEquals("4.0", fixture.readOutput("_._up/c.txt"));
  }

  @Test
  void stopRunEndsEverythingAndIsRecorded() throws IOException {
    fixture.addProbeNode((_, _) -> {
      throw new StopRun("it was trained on this case");
    });
    var error =
        assertThrows(
            CuspidException.class, () -> fixture.runExperiment(fixture.createPlan(PROBE), 1));
    assertEquals("p: it was trained on this case", error.getMessage());
    assertEquals("n:a p:a", fixture.formatInvocations());
    assertEquals("stopped", readRunRecord().get("status").getAsString());
  }

  @Test
  void aCancelledRunCachesOnlyFinishedResults() throws IOException {
    var first = new AtomicInteger();
    fixture.addProbeNode((_, context) -> {
      boolean interrupted = context.get(X) == 2 && first.getAndIncrement() == 0;
      if (interrupted) {
        fixture.run.cancel();
      }
      context.put(VALUE, interrupted ? -1.0 : context.get(X));
    });
    ExecutionPlan plan = fixture.createPlan(PROBE, "t: {use: sum, in: {all: p}}");
    assertEquals(RunStatus.CANCELLED, fixture.runExperiment(plan, 1).status());
    assertEquals("cancelled", readRunRecord().get("status").getAsString());
    assertEquals(RunStatus.DONE, fixture.runExperiment(plan, 1).status());
    assertEquals("n:c p:b p:c t:", fixture.formatInvocations());
    assertEquals("p:a=1.0\np:b=2.0\np:c=4.0\n", fixture.readOutput("seen.txt"));
  }

  @Test
  void trainingResumesFromItsWorkDirectoryAndKeepsItsFiles() throws IOException {
    List<Path> checkpoints = new ArrayList<>();
    fixture.addGatherNode(
        NodeSpec.of("long", NoSettings.class, "").in(Input.of("x", Double.class)),
        (_, context) -> {
          checkpoints.add(context.getWorkDirectory().resolve("epoch"));
          if (!Files.exists(checkpoints.getLast())) {
            Files.createFile(checkpoints.getLast());
            context.write("best.txt", out -> out.write(1));
            fixture.run.cancel();
          }
          context.progress().plot("loss", 2, 0.25);
          context.progress().plot("loss", 3, Double.NaN);
        });
    assertEquals(RunStatus.CANCELLED, fixture.runExperiment("t: {use: long, in: {x: n}}").status());
    assertEquals(RunStatus.DONE, fixture.runExperiment("t: {use: long, in: {x: n}}").status());
    assertFalse(Files.exists(checkpoints.getFirst()));
    assertTrue(Files.exists(fixture.outputDirectory.resolve("best.txt")));
    assertEquals("{\"loss\":[[2.0,0.25],[3.0,null]]}", getFirstResult(1).get("curves").toString());
  }

  @Test
  void theRecordHoldsTheResolvedGraphAndTheInputsHashes() throws IOException {
    fixture.runExperiment("k: {use: kinds, in: {x: n}, jaw: upper}");
    assertEquals(1, readRunRecord().get("format").getAsInt());
    JsonObject taskJson = readRunRecord().getAsJsonArray("nodes").get(1).getAsJsonObject();
    assertEquals(
        JsonParser.parseString(
            "{step_count: 3, seed: 1, flag: false, text: '', jaw: upper, widths: [8, 16],"
                + " table: null, by: 1}"),
        taskJson.get("settings"));
    assertEquals("{\"x\":[\"n.value\"]}", taskJson.get("in").toString());
    // printf 1 | sha256sum
    assertEquals(
        "6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b",
        getFirstResult(0)
            .getAsJsonObject("inputs")
            .get(fixture.directory.resolve("in/a").toString())
            .getAsString());
  }

  private JsonObject getFirstResult(int taskJson) throws IOException {
    JsonObject fields = readRunRecord().getAsJsonArray("nodes").get(taskJson).getAsJsonObject();
    return fields.getAsJsonArray("results").get(0).getAsJsonObject();
  }

  private JsonObject readRunRecord() throws IOException {
    return JsonParser.parseString(fixture.readOutput(".cuspid-run/run.json")).getAsJsonObject();
  }
}
