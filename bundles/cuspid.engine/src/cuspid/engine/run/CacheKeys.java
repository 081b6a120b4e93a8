package cuspid.engine.run;

import cuspid.api.CaseNode;
import cuspid.api.SourceNode;
import cuspid.api.StopRun;
import cuspid.data.Case;
import cuspid.data.Model;
import cuspid.data.Sha256;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.policy.InvocationPolicy;
import cuspid.engine.store.ArrayHashMemo;
import cuspid.engine.store.ContentHashes;
import cuspid.io.ModelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Computes cache keys: hashes of everything that determines an invocation's result. */
final class CacheKeys {
  private static final ArrayHashMemo WEIGHT_HASHES = new ArrayHashMemo();

  /** The values of {@link TaskBinding#hash} and {@link TaskBinding#externalHash}. */
  record SettingHashes(String all, String external) {}

  private CacheKeys() {}

  /** Hashes a task's code, its settings, and the files and models that they name. */
  static SettingHashes hashSettings(TaskState state, Map<String, Object> values, String fingerprint)
      throws IOException {
    PlannedTask task = state.getTask();
    List<String> parts = new ArrayList<>(List.of(task.name(), task.type().getId(), fingerprint));
    parts.add(task.type().origin().codeHash().get());
    List<String> externalParts = new ArrayList<>(List.of(fingerprint));
    Set<Path> casePaths = state.collectCasePaths();
    for (var setting : new TreeMap<>(values).entrySet()) {
      parts.add(setting.getKey());
      boolean fingerprinted =
          task.type().findSetting(setting.getKey()).orElseThrow().annotation().fingerprinted();
      for (Object element : streamElements(setting.getValue()).toList()) {
        if (element instanceof Model model) {
          parts.addAll(
              List.of(model.name(), ModelFiles.toCardJson(model.card()), hashWeights(model)));
        } else if (element instanceof Path path) {
          // A source's files are hashed case by case: adding a scan must not change other keys.
          boolean containsCases = casePaths.contains(path.toAbsolutePath().normalize());
          if (!(containsCases && setting.getValue() instanceof List)) {
            boolean covered = fingerprinted || containsCases && Files.isDirectory(path);
            String contentHash = covered ? "" : ContentHashes.ofPath(path);
            parts.addAll(List.of(path.toString(), contentHash));
            externalParts.add(contentHash);
          }
        } else {
          parts.add("=" + element);
        }
      }
    }
    return new SettingHashes(ContentHashes.of(parts), hashNonEmpty(externalParts));
  }

  /** Hashes what one invocation reads from outside the run. */
  static CacheKeyInputs computeInputs(
      TaskState state, TaskBinding binding, String caseId, String correctionsHash)
      throws IOException {
    List<String> externalParts = new ArrayList<>(List.of(binding.externalHash(), correctionsHash));
    Case subject = state.getCases().get(caseId);
    if (subject != null && state.getTask().type().node() instanceof CaseNode<Record> node) {
      externalParts.add(node.fingerprint(binding.settings(), subject));
    }
    if (!state.isSource()) {
      return new CacheKeyInputs(binding.hash(), hashNonEmpty(externalParts), Map.of(), "");
    }
    SourceNode.Item item = state.getSourceItem(caseId);
    externalParts.add(hashCase(item.subject()));
    String metadataHash = hashFileMetadata(item);
    Map<String, String> fileHashes = new LinkedHashMap<>();
    for (Path file : item.files()) {
      fileHashes.put(file.toAbsolutePath().toString(), ContentHashes.ofPath(file));
    }
    return new CacheKeyInputs(
        binding.hash(), hashNonEmpty(externalParts), fileHashes, metadataHash);
  }

  static String computeKey(RunState run, TaskState state, CacheKeyInputs inputs, String caseId) {
    List<String> parts =
        new ArrayList<>(
            List.of(inputs.bindingHash(), inputs.externalHash(), inputs.fileHashes().toString()));
    parts.add(InvocationPolicy.VERSION);
    Case subject = state.getCases().get(caseId);
    if (subject != null) {
      parts.add(hashCase(subject));
    }
    for (var port : state.getTask().inputs().entrySet()) {
      for (UpstreamOutput feed : port.getValue()) {
        parts.addAll(List.of(port.getKey(), feed.task().name(), feed.output().name()));
        TaskState upstream = run.getTaskState(feed.task());
        if (state.getTask().isGatherNode() && !feed.task().isGatherNode()) {
          upstream
              .getCases()
              .forEach((id, upstreamCase) ->
                  parts.add(hashCase(upstreamCase) + hashResult(upstream, feed, id)));
        } else {
          parts.add(hashResult(upstream, feed, caseId));
        }
      }
    }
    return ContentHashes.of(parts);
  }

  /** Hashes the task names and the cases of every source, in order. */
  static String hashCohort(RunState run) {
    List<String> parts = new ArrayList<>();
    for (TaskState state : run.getTaskStates()) {
      parts.add(state.getTask().name());
      if (state.isSource()) {
        state.getCases().values().forEach(subject -> parts.add(hashCase(subject)));
      }
    }
    return ContentHashes.of(parts);
  }

  /** Stops the run if a source's files changed after they were hashed for its key. */
  static void requireUnchangedFiles(SourceNode.Item item, CacheKeyInputs inputs)
      throws IOException {
    if (!hashFileMetadata(item).equals(inputs.fileMetadataHash())) {
      throw new StopRun(item.files() + " changed while the run was using it: run it again");
    }
  }

  static String hashWeights(Model model) {
    return WEIGHT_HASHES
        .findHash(model.weights())
        .orElseGet(() -> {
          String hash = Sha256.of(model.weights());
          WEIGHT_HASHES.putHash(model.weights(), hash);
          return hash;
        });
  }

  /** Streams the elements of a list or optional setting, or else the value itself. */
  static Stream<?> streamElements(Object value) {
    return switch (value) {
      case List<?> list -> list.stream();
      case Optional<?> optional -> optional.stream();
      default -> Stream.of(value);
    };
  }

  private static String hashFileMetadata(SourceNode.Item item) throws IOException {
    List<String> parts = new ArrayList<>();
    for (Path file : item.files()) {
      parts.add(ContentHashes.ofListing(file));
    }
    return ContentHashes.of(parts);
  }

  private static String hashNonEmpty(List<String> parts) {
    List<String> nonEmptyParts = parts.stream().filter(part -> !part.isEmpty()).toList();
    return nonEmptyParts.isEmpty() ? "" : ContentHashes.of(nonEmptyParts);
  }

  private static String hashResult(TaskState upstream, UpstreamOutput feed, String caseId) {
    return upstream
        .findOutcome(caseId)
        .map(outcome -> outcome.hashResult(feed.output().name()))
        .orElse("absent");
  }

  private static String hashCase(Case subject) {
    List<String> parts = new ArrayList<>();
    parts.addAll(List.of(subject.id(), String.valueOf(subject.patient()), subject.dataSet()));
    new TreeMap<>(subject.groups()).forEach((name, group) -> parts.addAll(List.of(name, group)));
    if (subject.timePoint() != null) {
      parts.add(subject.timePoint());
    }
    return ContentHashes.of(parts);
  }
}
