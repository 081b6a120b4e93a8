package cuspid.engine.run;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ErrorMessages;
import cuspid.engine.store.ContentHashes;
import cuspid.engine.store.ResultCache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares the record of a run with that of its repeat. */
final class RunComparison {
  private final RunResults original;
  private final RunResults repeated;
  private final RunRepetition.RunDifferences differences =
      new RunRepetition.RunDifferences(
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>(),
          new ArrayList<>());

  private RunComparison(RunResults original, RunResults repeated) {
    this.original = original;
    this.repeated = repeated;
  }

  static RunRepetition.RunDifferences compareRuns(RunResults original, RunResults repeated) {
    var comparison = new RunComparison(original, repeated);
    Map<String, RunResults.TaskRecord> oldTasks = RunRepetition.indexTasksByName(original);
    Map<String, RunResults.TaskRecord> newTasks = RunRepetition.indexTasksByName(repeated);
    for (String name : mergeKeys(oldTasks, newTasks)) {
      RunResults.TaskRecord oldTask = oldTasks.get(name);
      RunResults.TaskRecord newTask = newTasks.get(name);
      if (oldTask == null || newTask == null) {
        comparison.differences.results().add(name + describeChange(oldTask, newTask));
      } else {
        comparison.compareTasks(oldTask, newTask);
      }
    }
    return comparison.differences;
  }

  private void compareTasks(RunResults.TaskRecord oldTask, RunResults.TaskRecord newTask) {
    String name = oldTask.name();
    compareMaps(
        oldTask.modelHashes(), newTask.modelHashes(), name + ": the model ", differences.models());
    compareMaps(
        oldTask.settings(),
        newTask.settings(),
        name + ": the setting ",
        differences.codeAndSettings());
    if (!oldTask.codeHash().equals(newTask.codeHash())) {
      differences.codeAndSettings().add(name + ": its code differs");
    }
    for (String caseId : mergeKeys(oldTask.invocations(), newTask.invocations())) {
      RunResults.InvocationRecord before = oldTask.invocations().get(caseId);
      RunResults.InvocationRecord after = newTask.invocations().get(caseId);
      if (before != null && after != null) {
        compareInvocations(before, after, (caseId.isEmpty() ? "" : caseId + ": ") + name + ": ");
      } else if (repeated.isSource(newTask)) {
        String line = name + ": case " + caseId + describeChange(before, after);
        differences.inputs().add(line);
        differences.results().add(line);
      }
    }
  }

  private void compareInvocations(
      RunResults.InvocationRecord before, RunResults.InvocationRecord after, String prefix) {
    Map<String, String> newInputs = new LinkedHashMap<>(after.hashes().inputs());
    if (isEarlierFormat()) {
      newInputs.replaceAll(RunComparison::toFormat1InputHash);
    }
    compareMaps(
        indexByFileName(before.hashes().inputs()),
        indexByFileName(newInputs),
        prefix,
        differences.inputs());
    if (before.isFailed() != after.isFailed()) {
      differences
          .results()
          .add(
              prefix
                  + (after.isFailed()
                      ? "now fails: " + after.status().failure()
                      : "no longer fails"));
      return;
    }
    if (!before.hashes().external().equals(after.hashes().external())) {
      if (isEarlierFormat()) {
        differences
            .notCompared()
            .add(
                prefix
                    + "the files and tools that it uses, which the recorded version hashed differently");
      } else {
        differences.inputs().add(prefix + "a file, directory or tool that it uses has changed");
      }
    }
    compareMaps(before.hashes().files(), after.hashes().files(), prefix, differences.results());
    if (isEarlierFormat()) {
      compareMigratedOutputs(
          before.hashes().outputs(), after.hashes().outputs(), prefix + "the output ");
    } else {
      compareMaps(
          before.hashes().outputs(),
          after.hashes().outputs(),
          prefix + "the output ",
          differences.results());
    }
  }

  /**
   * Re-encodes each recorded value. An equal hash proves equality. A different one is inconclusive,
   * because components that the recorded version lacked have only their defaults.
   */
  private void compareMigratedOutputs(
      Map<String, String> oldHashes, Map<String, String> newHashes, String prefix) {
    var cache =
        ResultCache.openReadOnly(
            original.directory(), original.cacheFormat(), original.catalogue().getValueTypes());
    for (String port : mergeKeys(oldHashes, newHashes)) {
      String oldHash = oldHashes.get(port);
      String newHash = newHashes.get(port);
      if (oldHash == null || newHash == null) {
        differences.results().add(prefix + port + describeChange(oldHash, newHash));
        continue;
      }
      try {
        if (!cache.computeCurrentHash(oldHash).equals(newHash)) {
          differences
              .notCompared()
              .add(
                  prefix + port + ", which was recorded in cache format " + original.cacheFormat());
        }
      } catch (IOException | CuspidException e) {
        // First, so that a truncated list shows it.
        differences
            .notCompared()
            .addFirst(
                prefix
                    + port
                    + ", whose recorded value is unreadable: "
                    + ErrorMessages.formatError(e));
      }
    }
  }

  private boolean isEarlierFormat() {
    return original.cacheFormat() < repeated.cacheFormat();
  }

  /** Format 1 hashed a directory, such as a DICOM series, by its listing. */
  private static String toFormat1InputHash(String path, String hash) {
    try {
      return Files.isDirectory(Path.of(path)) ? ContentHashes.ofListing(Path.of(path)) : hash;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Drops the directories, so that data which has moved still compares equal. */
  private static Map<String, String> indexByFileName(Map<String, String> hashesByPath) {
    return hashesByPath.entrySet().stream()
        .collect(
            Collectors.toMap(
                file -> file.getKey().replaceFirst(".*[/\\\\]", ""),
                Map.Entry::getValue,
                String::concat));
  }

  private static void compareMaps(
      Map<String, ?> before, Map<String, ?> after, String prefix, List<String> lines) {
    for (String key : mergeKeys(before, after)) {
      if (!Objects.equals(before.get(key), after.get(key))) {
        lines.add(prefix + key + describeChange(before.get(key), after.get(key)));
      }
    }
  }

  private static String describeChange(@Nullable Object before, @Nullable Object after) {
    return before == null ? " was added" : after == null ? " was removed" : " differs";
  }

  private static Set<String> mergeKeys(Map<String, ?> first, Map<String, ?> second) {
    Set<String> keys = new LinkedHashSet<>(first.keySet());
    keys.addAll(second.keySet());
    return keys;
  }
}
