package cuspid.engine;

import static cuspid.engine.EngineFixture.VALUE;
import static cuspid.engine.EngineFixture.X;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.data.CuspidException;
import cuspid.engine.run.ExperimentRun;
import cuspid.engine.run.RunSummary;
import cuspid.engine.store.DirectoryOperations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cache invalidation, and the handling of files in the output directory. */
class CacheTest {
  private static final String SCALE = "s: {use: scale, in: {x: n}, by: 3}";
  private static final String WRITE = "w: {use: write, in: {x: s}}";
  private static final String SUM = "t: {use: sum, in: {all: s}}";
  private static final String PROBE = "s: {use: probe, in: {x: n}}";

  private EngineFixture fixture;

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    fixture = new EngineFixture(directory);
  }

  @Test
  void aSecondRunNeitherComputesNorReads() throws IOException {
    fixture.runExperiment(SCALE, WRITE, SUM);
    fixture.runExperiment("# A comment changes nothing.", SCALE.replace("3", "3.0"), WRITE, SUM);
    assertEquals("", fixture.formatInvocations());
    assertEquals(List.of(), fixture.readCaseIds);
  }

  @Test
  void onlyNodesDownstreamOfAChangeRunAgain() throws IOException {
    String next = "u: {use: scale, in: {x: s}, by: 1}";
    fixture.runExperiment(SCALE, next, SUM);
    fixture.runExperiment(SCALE, next.replace("1", "2"), SUM);
    assertEquals("u:a u:b u:c", fixture.formatInvocations());
    fixture.writeFile("in/b", "9");
    fixture.runExperiment(SCALE, SUM);
    assertEquals("n:b s:b t:", fixture.formatInvocations());
    assertEquals("s:a=3.0\ns:b=27.0\ns:c=12.0\n", fixture.readOutput("seen.txt"));
    fixture.codeHash = "second";
    fixture.runExperiment(SCALE, SUM);
    assertEquals(7, fixture.invocations.size());
  }

  @Test
  void addingAScanOrAWireKeepsOtherResultsCached() throws IOException {
    fixture.runExperiment("m: {use: numbers, files: [in/a]}", "s: {use: scale, in: {x: m}}");
    fixture.runExperiment("m: {use: numbers, files: [in/a, in/b]}", "s: {use: scale, in: {x: m}}");
    assertEquals("m:b s:b", fixture.formatInvocations());
    var word = Input.of("word", String.class);
    fixture.addCaseNode(
        NodeSpec.of("say", NoSettings.class, "").in(word),
        (_, context) -> context.note(context.get(word)));
    RunSummary summary =
        fixture.runExperiment(
            "m: {use: numbers, files: [in/a]}",
            "s: {use: scale, in: {x: m}}",
            "y: {use: say, in: {word: m.word}}");
    assertEquals("m:a y:a", fixture.formatInvocations());
    assertEquals(List.of("1"), summary.statuses().getLast().notes());
  }

  @Test
  void filesNamedBySettingsArePartOfTheKey() throws IOException {
    for (String table : List.of("tables", "tables/cases.csv")) {
      String step = "k: {use: kinds, in: {x: n}, table: " + table + "}";
      fixture.writeFile("tables/cases.csv", "a");
      fixture.runExperiment(step);
      fixture.runExperiment(step);
      assertEquals("", fixture.formatInvocations());
      fixture.writeFile("tables/cases.csv", "ab");
      fixture.runExperiment(step);
      assertEquals("k:a k:b k:c", fixture.formatInvocations());
    }
  }

  @Test
  void aSecondNodeOfOneTypeMovesTheFirstOnesFilesWithoutRecomputing() throws IOException {
    fixture.runExperiment(SCALE, WRITE);
    fixture.runExperiment(SCALE, WRITE, "v: {use: write, in: {x: n}}");
    assertEquals("v:a v:b v:c", fixture.formatInvocations());
    assertEquals("3.0", fixture.readOutput("w/a.txt"));
    assertFalse(Files.exists(fixture.outputDirectory.resolve("a.txt")));
  }

  @Test
  void aCaseFailedByAGatheringNodeIsReportedOnceInEveryRun() throws IOException {
    fixture.writeFile("in/a", "broken");
    fixture.addGatherNode(
        NodeSpec.of("picky", NoSettings.class, "").in(X),
        (_, context) ->
            context
                .cases()
                .subList(0, 2)
                .forEach(subject -> context.fail(subject, "no reference")));
    for (int run = 0; run < 2; run++) {
      assertEquals(
          List.of("n a no number", "p b no reference"),
          fixture.runExperiment("p: {use: picky, in: {x: n}}").getFailures().stream()
              .map(status -> status.node() + " " + status.caseId() + " " + status.failure())
              .toList());
    }
    assertEquals("n:a", fixture.formatInvocations());
  }

  @Test
  void failuresAreRetried() throws IOException {
    var attempts = new AtomicInteger();
    fixture.addProbeNode((_, context) -> {
      assertFalse(Files.exists(context.getWorkDirectory().resolve("stale")));
      if (context.get(X) == 1 && attempts.incrementAndGet() == 1) {
        Files.createFile(context.getWorkDirectory().resolve("stale"));
        throw new IOException("busy");
      }
      context.put(VALUE, 0.0);
    });
    assertEquals(1, fixture.runExperiment(PROBE, SUM).getFailures().size());
    assertEquals(List.of(), fixture.runExperiment(PROBE, SUM).getFailures());
    assertEquals("s:a t:", fixture.formatInvocations());
  }

  @Test
  void anyCorruptCacheFileIsRecomputed() throws IOException {
    fixture.runExperiment(SCALE, WRITE, SUM);
    String expected = fixture.readOutput("seen.txt");
    int fileIndex = 0;
    for (Path file : listFiles(".cuspid-run/cache")) {
      byte[] bytes = Files.readAllBytes(file);
      bytes[bytes.length / 2] ^= 1;
      Files.write(file, fileIndex++ % 2 == 0 ? bytes : Arrays.copyOf(bytes, fileIndex % 5));
      assertEquals(List.of(), fixture.runExperiment(SCALE, WRITE, SUM).getFailures());
      assertEquals(1, fixture.invocations.size(), fixture.formatInvocations());
      assertEquals(expected, fixture.readOutput("seen.txt"));
    }
    assertTrue(fileIndex > 10);
  }

  @Test
  void aChangedRecomputedValueInvalidatesDownstreamResults() throws IOException {
    var counter = new AtomicInteger();
    fixture.addProbeNode((_, context) -> context.put(VALUE, (double) counter.incrementAndGet()));
    fixture.runExperiment(fixture.createPlan(PROBE, WRITE), 1);
    DirectoryOperations.deleteRecursively(
        fixture.outputDirectory.resolve(".cuspid-run/cache/2/values"));
    fixture.runExperiment(fixture.createPlan(PROBE, WRITE), 1);
    assertEquals("4.0", fixture.readOutput("a.txt"));
  }

  @Test
  void aScanThatChangesDuringTheRunStopsIt() throws IOException {
    fixture.addProbeNode((_, context) -> fixture.writeFile("in/" + context.subject().id(), "123"));
    var error =
        assertThrows(
            CuspidException.class,
            () -> fixture.runExperiment(PROBE, "t: {use: sum, in: {all: n}}"));
    assertTrue(error.getMessage().contains("changed while the run was using it"));
  }

  @Test
  void aDeletedOrOverwrittenResultIsWrittenAgain() throws IOException {
    fixture.runExperiment(SCALE, WRITE);
    Files.delete(fixture.outputDirectory.resolve("b.txt"));
    fixture.runExperiment(SCALE, WRITE);
    assertEquals("w:b", fixture.formatInvocations());
    fixture.runExperiment(SCALE.replace("3", "5"), WRITE);
    fixture.runExperiment(SCALE, WRITE);
    assertEquals("w:a w:b w:c", fixture.formatInvocations());
    assertEquals("6.0", fixture.readOutput("b.txt"));
  }

  @Test
  void theUsersFilesAreNeverLost() throws IOException {
    fixture.writeFile("out/a.txt", "mine");
    fixture.writeFile("out/notes.txt", "mine too");
    var failures = fixture.runExperiment(SCALE, WRITE).getFailures();
    assertEquals(1, failures.size());
    assertTrue(
        failures.getFirst().failure().contains("a.txt exists and was not written by Cuspid"));
    fixture.writeFile("out/b.txt", "corrected");
    fixture.runExperiment(SCALE, WRITE);
    assertEquals("mine", fixture.readOutput("a.txt"));
    assertEquals("mine too", fixture.readOutput("notes.txt"));
    assertEquals("corrected", fixture.readOutput("b.kept1.txt"));
    assertEquals("6.0", fixture.readOutput("b.txt"));
  }

  @Test
  void aForeignRunJsonStopsTheRunBeforeItStarts() throws IOException {
    fixture.writeFile("out/run.json", "mine");
    assertThrows(CuspidException.class, () -> fixture.runExperiment(SCALE));
    assertEquals("mine", fixture.readOutput("run.json"));
    assertEquals("", fixture.formatInvocations());
  }

  @Test
  void aCaseThatNowFailsLeavesNoOldResult() throws IOException {
    fixture.runExperiment(SCALE, WRITE);
    fixture.writeFile("in/a", "broken");
    fixture.writeFile("in/b", "broken");
    fixture.writeFile("out/b.txt", "corrected");
    fixture.runExperiment(SCALE, WRITE);
    assertFalse(Files.exists(fixture.outputDirectory.resolve("a.txt")));
    assertEquals("3.0", fixture.readOutput(".cuspid-run/outdated/a.txt"));
    assertEquals("corrected", fixture.readOutput("b.txt"));
  }

  @Test
  void filesAreWrittenAtomicallyAndOnlyInsideTheOutputDirectory() throws IOException {
    List<String> paths =
        List.of("../escape", fixture.directory + "/escape", ".cuspid-run/lock", "run.json");
    fixture.addProbeNode((_, context) -> {
      paths.forEach(
          path -> assertThrows(CuspidException.class, () -> context.write(path, _ -> {})));
      context.write(
          "half.txt",
          out -> {
            out.write(new byte[100_000]);
            throw new IOException("No space left on device");
          });
    });
    assertEquals(
        "No space left on device", fixture.runExperiment(PROBE).getFailures().getFirst().failure());
    assertFalse(Files.exists(fixture.outputDirectory.resolve("half.txt")));
    assertEquals(List.of(), listFiles(".cuspid-run/drafts"));
  }

  @Test
  void aTruncatedOutputManifestIsReadable() throws IOException {
    fixture.runExperiment(SCALE, WRITE);
    Path ledger = fixture.outputDirectory.resolve(".cuspid-run/ledger");
    Files.writeString(ledger, Files.readString(ledger) + "\n1 a.t");
    assertEquals(List.of(), fixture.runExperiment(SCALE.replace("3", "5"), WRITE).getFailures());
    assertEquals("5.0", fixture.readOutput("a.txt"));
  }

  @Test
  void aConcurrentRunOnTheSameDirectoryIsRefused() throws IOException {
    fixture.addProbeNode((_, _) ->
        new ExperimentRun(fixture.createPlan(), fixture.outputDirectory, 1, _ -> {}).execute());
    assertTrue(
        fixture
            .runExperiment(PROBE)
            .getFailures()
            .getFirst()
            .failure()
            .startsWith("another run is using"));
  }

  private List<Path> listFiles(String directory) throws IOException {
    try (var paths = Files.walk(fixture.outputDirectory.resolve(directory))) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
