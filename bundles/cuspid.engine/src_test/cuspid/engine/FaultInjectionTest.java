package cuspid.engine;

import static cuspid.engine.EngineFixture.VALUE;
import static cuspid.engine.EngineFixture.X;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.data.CuspidException;
import cuspid.engine.run.RunResults;
import cuspid.engine.store.DirectoryOperations;
import cuspid.model.ExperimentFile;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Killed processes, full disks and cache corruption during a run. */
class FaultInjectionTest {
  @TempDir Path directory;
  private final Random random = new Random(4);

  @Test
  void aRepeatedlyKilledRunEqualsAnUninterruptedOne() throws Exception {
    EngineFixture uninterrupted =
        ReferenceExperiment.createFixture(
            directory.resolve("unbroken"), FaultInjectionProcess.CASE_COUNT);
    uninterrupted.runExperiment(ReferenceExperiment.createPlan(uninterrupted), 1);
    Map<String, String> expectedHashes =
        ReferenceExperiment.hashOutputFiles(uninterrupted.outputDirectory);
    EngineFixture fixture =
        ReferenceExperiment.createFixture(
            directory.resolve("killed"), FaultInjectionProcess.CASE_COUNT);
    for (int attempt = 0; attempt < 6; attempt++) {
      killAfterLines(
          FaultInjectionProcess.startProcess(List.of(), "run", fixture.directory),
          5 + random.nextInt(25));
      assertTrue(
          expectedHashes
              .entrySet()
              .containsAll(
                  ReferenceExperiment.hashOutputFiles(fixture.outputDirectory).entrySet()));
      assertEquals(
          "test", RunResults.read(fixture.outputDirectory, fixture.createCatalogue()).getName());
    }
    fixture.runExperiment(ReferenceExperiment.createPlan(fixture), 2);
    assertEquals(expectedHashes, ReferenceExperiment.hashOutputFiles(fixture.outputDirectory));
    assertTrue(
        fixture.invocations.size() < uninterrupted.invocations.size() - 20,
        "the run did not resume from its cache");
  }

  @Test
  void aKilledSaveLeavesTheFileIntact() throws Exception {
    Path file = directory.resolve("long.yaml");
    String nodes =
        IntStream.range(0, 900)
            .mapToObj(i -> "  n" + i + ": {use: " + "x".repeat(300) + "}\n")
            .collect(Collectors.joining());
    Files.writeString(file, "format: 1\nnodes:\n" + nodes);
    String saved = ExperimentFile.readFile(file).toYaml();
    Files.writeString(file, saved);
    for (int attempt = 0; attempt < 3; attempt++) {
      killAfterLines(
          FaultInjectionProcess.startProcess(List.of(), "save", directory), 1 + random.nextInt(5));
      assertEquals(saved, Files.readString(file));
    }
  }

  @Test
  void anotherProcessIsRefusedWhileTheDirectoryIsLocked() throws Exception {
    EngineFixture fixture =
        ReferenceExperiment.createFixture(directory, FaultInjectionProcess.CASE_COUNT);
    var output = new StringBuilder();
    fixture.addGatherNode(
        NodeSpec.of("rival", NoSettings.class, "").in(X),
        (_, _) ->
            output.append(
                FaultInjectionProcess.startProcess(List.of(), "run", directory)
                    .inputReader()
                    .readAllAsString()));
    fixture.runExperiment("r: {use: rival, in: {x: n}}");
    assertTrue(output.toString().contains("another run is using"), output.toString());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskStopsTheRunAtAnyPoint() throws Exception {
    Path disk = Files.createDirectory(directory.resolve("disk"));
    String mount = "mount -t tmpfs -o size=4m none \"$0\" && echo mounted && exec \"$@\"";
    List<String> wrapper = List.of("unshare", "-rm", "sh", "-c", mount, disk.toString());
    String output =
        FaultInjectionProcess.startProcess(wrapper, "fill", directory)
            .inputReader()
            .readAllAsString();
    assumeTrue(output.startsWith("mounted"), "no small disk can be mounted here: " + output);
    assertEquals("mounted\n" + "stopped\nresumed\n".repeat(25), output);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aNodeThatIgnoresAWriteErrorLeavesNoFileAndNoScore() throws IOException {
    var fixture = new EngineFixture(directory);
    fixture.addProbeNode((_, context) -> {
      for (int fileIndex = 1; fileIndex < 20; fileIndex++) {
        Path link = fixture.outputDirectory.resolve(".cuspid-run/drafts/" + fileIndex);
        Files.createSymbolicLink(link, Path.of("/dev/full"));
      }
      try {
        context.write("long.txt", out -> new PrintStream(out).print("x".repeat(100_000)));
      } catch (IOException _) {
        context.put(VALUE, 0.0);
      }
    });
    var plan = fixture.createPlan("p: {use: probe, in: {x: n}}", "t: {use: sum, in: {all: p}}");
    var error = assertThrows(CuspidException.class, () -> fixture.runExperiment(plan, 1));
    DirectoryOperations.deleteRecursively(fixture.outputDirectory.resolve(".cuspid-run/drafts"));
    assertTrue(error.getMessage().contains("cannot be written"), error.getMessage());
    assertEquals(Map.of(), ReferenceExperiment.hashOutputFiles(fixture.outputDirectory));
  }

  @Test
  void aResultThatCannotBeReadBackIsNeverScoredAsAFailure() throws IOException {
    var fixture = new EngineFixture(directory);
    var first = new AtomicBoolean(true);
    fixture.addGatherNode(
        NodeSpec.of("score", NoSettings.class, "").in(X),
        (_, context) -> {
          if (first.getAndSet(false)) {
            DirectoryOperations.deleteRecursively(
                fixture.outputDirectory.resolve(".cuspid-run/cache/2/values"));
          }
          double score;
          try {
            score = context.results(X, context.cases().getLast()).getFirst().value();
          } catch (CuspidException _) {
            score = 0;
          }
          context.note("score " + score);
        });
    var plan = fixture.createPlan("s: {use: scale, in: {x: n}}", "t: {use: score, in: {x: s}}");
    var error = assertThrows(CuspidException.class, () -> fixture.runExperiment(plan, 1));
    assertTrue(error.getMessage().contains("s for case c could not be read back"));
    assertFalse(fixture.readOutput("run.json").contains("score 0"));
    assertEquals(List.of("score 4.0"), fixture.runExperiment(plan, 1).statuses().getLast().notes());
  }

  private void killAfterLines(Process process, int lineCount) throws Exception {
    try {
      for (int line = 0; line < lineCount; line++) {
        String output = process.inputReader().readLine();
        assertTrue(output == null || output.matches("began|saved"), output);
      }
      LockSupport.parkNanos(random.nextLong(3_000_000));
    } finally {
      process.destroyForcibly().waitFor();
    }
  }
}
