package cuspid.engine;

import cuspid.data.CuspidException;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.engine.run.ExperimentRun;
import cuspid.engine.run.RunEvent;
import cuspid.engine.store.DirectoryOperations;
import cuspid.model.ExperimentFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * The process into which {@link FaultInjectionTest} injects faults. It prints a line at each point
 * where it may be killed.
 */
final class FaultInjectionProcess {
  static final int CASE_COUNT = 12;

  private FaultInjectionProcess() {}

  static Process startProcess(List<String> wrapper, String mode, Path directory)
      throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(FaultInjectionProcess.class.getName(), mode, directory.toString()));
    return new ProcessBuilder(command).redirectErrorStream(true).start();
  }

  static void main(String[] arguments) throws IOException {
    Path directory = Path.of(arguments[1]);
    switch (arguments[0]) {
      case "run" -> runExperiment(ReferenceExperiment.createFixture(directory, CASE_COUNT));
      case "save" -> saveRepeatedly(ExperimentFile.readFile(directory.resolve("long.yaml")));
      default ->
          runOnFullDisk(ReferenceExperiment.createFixture(directory, 2), directory.resolve("disk"));
    }
  }

  private static void runExperiment(EngineFixture fixture) throws IOException {
    new ExperimentRun(
            ReferenceExperiment.createPlan(fixture),
            fixture.outputDirectory,
            2,
            event -> {
              if (event instanceof RunEvent.InvocationStarted) {
                System.out.println("began");
              }
            })
        .execute();
  }

  private static void saveRepeatedly(ExperimentFile file) throws IOException {
    while (true) {
      file.save(Map.of());
      System.out.println("saved");
    }
  }

  /** Runs with various amounts of free space on a small disk, and resumes each time with enough. */
  private static void runOnFullDisk(EngineFixture fixture, Path disk) throws IOException {
    ExecutionPlan plan = ReferenceExperiment.createPlan(fixture);
    long freeBytes = Files.getFileStore(disk).getUsableSpace();
    Path out = disk.resolve("out");
    new ExperimentRun(plan, out, 1, _ -> {}).execute();
    Map<String, String> expectedHashes = ReferenceExperiment.hashOutputFiles(out);
    long requiredBytes = freeBytes - Files.getFileStore(disk).getUsableSpace();
    var random = new Random(1);
    for (int trial = 0; trial < 25; trial++) {
      DirectoryOperations.deleteRecursively(out);
      long availableBytes = trial < 5 ? trial * 4096L : random.nextLong(requiredBytes);
      Files.write(disk.resolve("ballast"), new byte[(int) (freeBytes - availableBytes)]);
      try {
        System.out.println(
            "not stopped: " + new ExperimentRun(plan, out, 2, _ -> {}).execute().formatSummary());
      } catch (CuspidException | IOException e) {
        System.out.println(e.getMessage().contains("cannot be written") ? "stopped" : e);
      }
      boolean filesIntact =
          expectedHashes
              .entrySet()
              .containsAll(ReferenceExperiment.hashOutputFiles(out).entrySet());
      Files.delete(disk.resolve("ballast"));
      new ExperimentRun(plan, out, 2, _ -> {}).execute();
      System.out.println(
          filesIntact && expectedHashes.equals(ReferenceExperiment.hashOutputFiles(out))
              ? "resumed"
              : "wrong output with free bytes = " + availableBytes);
    }
  }
}
