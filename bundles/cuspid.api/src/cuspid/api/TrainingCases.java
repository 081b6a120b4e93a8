package cuspid.api;

import cuspid.data.Case;
import cuspid.data.Model;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Detects data leakage: a model that is scored on a case or patient of its training set. The engine
 * checks every scoring node with it. A node calls {@code check} to mark such cases in its report,
 * or if its reference does not arrive at a port.
 */
public final class TrainingCases {
  private static final String DEFAULT_REMEDY = "Use cases that it has not seen";

  private TrainingCases() {}

  /** The models of all the nodes that led to a result. */
  public static List<Model> models(Result<?> result) {
    return result.stages().stream().flatMap(stage -> stage.models().stream()).toList();
  }

  /**
   * Whether a model behind {@code result} was trained on the content of its inputs, or on the
   * patient of {@code subject}.
   *
   * @param allowed the node's setting {@code allow_training_cases}
   * @throws StopRun if it was, and {@code allowed} is false
   */
  public static boolean check(Result<?> result, Case subject, boolean allowed) {
    return check(result, subject, "", allowed);
  }

  /** As above; {@code hash} identifies further content of the case, and may be empty. */
  public static boolean check(Result<?> result, Case subject, String hash, boolean allowed) {
    return check(result, subject, hash, allowed, DEFAULT_REMEDY);
  }

  /** As above, with the node's own {@code remedy} in the error message. */
  public static boolean check(
      Result<?> result, Case subject, String hash, boolean allowed, String remedy) {
    Set<String> hashes = new HashSet<>(result.getContentHashes());
    hashes.add(hash);
    Optional<Model> model = findTrainedModel(models(result), subject, hashes);
    if (model.isPresent() && !allowed) {
      throw createStopRun(result.name(), model.get(), subject, remedy);
    }
    return model.isPresent();
  }

  /**
   * Throws {@link StopRun} if one of {@code models} was trained on one of {@code hashes}, or on the
   * patient of {@code subject}.
   */
  public static void requireUnseen(
      String predictionName, List<Model> models, Case subject, Set<String> hashes) {
    Optional<Model> model = findTrainedModel(models, subject, hashes);
    if (model.isPresent()) {
      throw createStopRun(predictionName, model.get(), subject, DEFAULT_REMEDY);
    }
  }

  private static Optional<Model> findTrainedModel(
      List<Model> models, Case subject, Set<String> hashes) {
    return models.stream()
        .filter(model ->
            model.card().isTrainedOn(subject, "")
                || hashes.stream().anyMatch(hash -> model.card().isTrainedOn(subject, hash)))
        .findFirst();
  }

  private static StopRun createStopRun(
      String predictionName, Model model, Case subject, String remedy) {
    return new StopRun(
        "%s cannot be scored on case %s: its model %s was trained on this case or this patient."
                .formatted(predictionName, subject.id(), model.name())
            + " %s, or set allow_training_cases: true.".formatted(remedy));
  }
}
