package cuspid.api;

import cuspid.data.Model;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A node's result at one output port, for one case or for all. The value is loaded on demand. */
public interface Result<T> {
  /** Returns the node's name in the experiment, with its variant. */
  String name();

  /** Returns the spec of the node's type, with its id, summary and citation. */
  NodeSpec<?> spec();

  /** Returns the node's effective settings, by YAML name. */
  Map<String, String> settings();

  /** Returns why there is no value; empty if there is one. */
  Optional<String> failure();

  /** Returns whether the only failure is that this wire's source lacks the case. */
  default boolean absent() {
    return false;
  }

  /** Loads the value, or throws a CuspidException with the failure. */
  T value();

  /** Returns the seconds that the node took to compute the value. */
  double seconds();

  List<String> notes();

  /** Returns the models that the node used. */
  List<Model> models();

  /**
   * Returns this result's upstream results in topological order, one for each node, ending with
   * this one.
   */
  List<Result<?>> stages();

  /**
   * Returns the models that were applied upstream of this result. A training's initial model is
   * excluded: the trained model's card states whether it has seen real data.
   */
  default List<Model> appliedModels() {
    return stages().stream()
        .filter(
            stage -> stage.spec().outputs().stream().noneMatch(out -> out.type() == Model.class))
        .flatMap(stage -> stage.models().stream())
        .toList();
  }

  /**
   * The content hashes of the scans, bites, photographs and volumes that this result was computed
   * from, for {@link TrainingCases}. Empty if no model card behind it lists a case.
   */
  default Set<String> getContentHashes() {
    return Set.of();
  }
}
