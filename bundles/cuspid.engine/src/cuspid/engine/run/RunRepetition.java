package cuspid.engine.run;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.plan.PlanSpec;
import cuspid.engine.run.RunResults.TaskRecord;
import cuspid.engine.store.DirectoryOperations;
import cuspid.engine.store.OutputDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Repeats a recorded run in another directory, without its cache, and compares the run records. */
public record RunRepetition(RunResults original) {
  /**
   * The differences between two runs, one line each.
   *
   * @param notCompared what a change of the cache format makes impossible to compare
   */
  public record RunDifferences(
      List<String> inputs,
      List<String> models,
      List<String> codeAndSettings,
      List<String> results,
      List<String> notCompared) {
    /** Different code or settings do not count if the results are equal. */
    public boolean isReproduced() {
      return inputs.isEmpty() && models.isEmpty() && results.isEmpty();
    }
  }

  /** Takes an output directory or its {@code run.json}. */
  public static RunRepetition of(Path runPath, ExtensionCatalogue catalogue) throws IOException {
    Path absolutePath = runPath.toAbsolutePath().normalize();
    Path directory =
        absolutePath.endsWith(RunResults.RECORD_FILE)
            ? absolutePath.resolve("..").normalize()
            : absolutePath;
    if (!Files.isRegularFile(directory.resolve(RunResults.RECORD_FILE))) {
      throw new CuspidException(
          runPath + " is not a run: name an output directory that contains run.json");
    }
    RunResults original = RunResults.read(directory.toRealPath(), catalogue);
    if (!original.isFinished()) {
      throw new CuspidException(
          runPath + " did not finish (status " + original.status() + "): complete the run first");
    }
    return new RunRepetition(original);
  }

  /**
   * If a recorded base directory does not exist, relative paths resolve against the working
   * directory.
   */
  public PlanSpec createRecipe() {
    PlanSpec recorded = original.recipe();
    Map<String, String> typedIn = new TreeMap<>(recorded.typedIn());
    typedIn.replaceAll((_, directory) -> orWorkingDirectory(directory));
    return new PlanSpec(
        recorded.name(),
        recorded.yaml(),
        orWorkingDirectory(recorded.folder()),
        typedIn,
        recorded.to(),
        original.directory().toString());
  }

  private static String orWorkingDirectory(String directory) {
    return !directory.isEmpty() && Files.isDirectory(Path.of(directory))
        ? directory
        : Path.of("").toAbsolutePath().toString();
  }

  public Path getDefaultDirectory() {
    return original.directory().resolveSibling(original.directory().getFileName() + "-repeat");
  }

  /**
   * An unfinished repeat resumes. A finished one has its cache deleted, so that it is recomputed.
   */
  public void prepareDirectory(Path outputPath) throws IOException {
    if (!Files.exists(outputPath.resolve(OutputDirectory.INTERNAL_DIRECTORY))) {
      return;
    }
    RunResults existingRun =
        Files.exists(outputPath.resolve(RunResults.RECORD_FILE))
            ? RunResults.read(outputPath, original.catalogue())
            : null;
    if (existingRun != null && !existingRun.recipe().repeats().equals(createRecipe().repeats())) {
      throw new CuspidException(
          outputPath + " contains another run: choose a new --out for the repeat");
    }
    if (existingRun == null || existingRun.isFinished()) {
      try (OutputDirectory directory = OutputDirectory.open(outputPath)) {
        DirectoryOperations.deleteRecursively(directory.resolveInternal("cache"));
      }
    }
  }

  /** A shared record, which has no base directory, is compared with the repeat's shared record. */
  public RunDifferences compareWith(RunResults repeated) throws IOException {
    return RunComparison.compareRuns(
        original,
        original.recipe().folder().isEmpty()
            ? RunRecordReader.readRecord(repeated.directory(), false, repeated.catalogue())
            : repeated);
  }

  static Map<String, TaskRecord> indexTasksByName(RunResults results) {
    return results.tasks().stream()
        .collect(
            Collectors.toMap(
                TaskRecord::name, Function.identity(), (a, _) -> a, LinkedHashMap::new));
  }
}
