package cuspid.engine.run;

import cuspid.api.Problem;
import cuspid.api.StopRun;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.engine.catalogue.SettingSpec;
import cuspid.engine.plan.PlannedTask;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import cuspid.engine.store.Checksums;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A task's settings once its wired models are available.
 *
 * @param hash covers everything that the task's invocations have in common
 * @param externalHash covers the files that the settings name and the node's fingerprint; empty if
 *     there are none
 * @param weightChecksums of the weights of {@code models} when they were hashed
 */
record TaskBinding(
    Record settings,
    List<Model> models,
    String hash,
    String externalHash,
    List<Long> weightChecksums) {
  /** Completes the task's settings with the models that {@code modelLoader} reads from wires. */
  static TaskBinding create(TaskState state, Function<UpstreamOutput, Model> modelLoader)
      throws IOException {
    PlannedTask task = state.getTask();
    Map<String, Object> values = new LinkedHashMap<>(task.settings());
    for (SettingSpec setting : task.type().settings()) {
      if (!values.containsKey(setting.name())) {
        Model model = modelLoader.apply(task.getUpstreamOutputs(setting.name()).getFirst());
        values.put(
            setting.name(),
            setting.cardinality() == SettingSpec.ValueCardinality.ONE ? model : Optional.of(model));
      }
    }
    List<Problem> problems =
        state.hasWiredModels() ? task.type().validateSettings(values) : List.of();
    if (!problems.isEmpty()) {
      throw new CuspidException(
          problems.stream()
              .map(problem -> problem.summary() + ". " + problem.remedy())
              .collect(Collectors.joining(" ")));
    }
    List<Model> models = findModels(values);
    if (task.isGatherNode()) {
      // A training may update its initial weights in place.
      values.replaceAll((_, value) -> copyModels(value));
    }
    Record settings = task.type().buildSettings(values);
    var hashes = CacheKeys.hashSettings(state, values, task.type().node().fingerprint(settings));
    return new TaskBinding(
        settings, models, hashes.all(), hashes.external(), computeChecksums(models));
  }

  static List<Model> findModels(Map<String, Object> settingValues) {
    return settingValues.values().stream()
        .flatMap(CacheKeys::streamElements)
        .filter(Model.class::isInstance)
        .map(Model.class::cast)
        .toList();
  }

  /** Concurrent cases share a model's weights, so an edit would make their results arbitrary. */
  void requireUnmodifiedModels() {
    if (!computeChecksums(models).equals(weightChecksums)) {
      throw new StopRun(
          "The weights of a model in %s were modified in place. All cases share them: edit a copy"
              .formatted(models.stream().map(Model::name).toList()));
    }
  }

  private static List<Long> computeChecksums(List<Model> models) {
    return models.stream().map(model -> Checksums.ofArray(model.weights())).toList();
  }

  private static Object copyModels(Object value) {
    return switch (value) {
      case Model model -> new Model(model.name(), model.card(), model.weights().clone());
      case Optional<?> optional -> optional.map(TaskBinding::copyModels);
      case List<?> list -> list.stream().map(TaskBinding::copyModels).toList();
      default -> value;
    };
  }
}
