package cuspid.evaluate;

import cuspid.api.NodeSpec;
import cuspid.api.Result;
import cuspid.api.TrainingCases;
import cuspid.data.Block;
import cuspid.data.Model;
import cuspid.data.TrainingDataKind;
import java.util.List;
import java.util.Map;

/**
 * The provenance of an algorithm's or an annotator's labels.
 *
 * @param models the model cards of all its nodes; names need not be unique
 */
record PipelineProvenance(String name, List<PipelineStep> steps, List<Block.Card> models) {
  /** This node imports precomputed results, so its run time is not the algorithm's. */
  private static final String IMPORTED_RESULTS_NODE_ID = "external.results";

  private static final List<String> EXTERNAL_NODE_IDS =
      List.of(IMPORTED_RESULTS_NODE_ID, "external.segment");

  /** An executed node with its effective settings. */
  record PipelineStep(String name, NodeSpec<?> spec, Map<String, String> settings) {
    /** Whether the node processes the case, as opposed to reading it or training a model. */
    boolean isComputation() {
      return !spec.inputs().isEmpty()
          && spec.outputs().stream().noneMatch(output -> output.type() == Model.class);
    }

    static PipelineStep of(Result<?> stage) {
      return new PipelineStep(stage.name(), stage.spec(), stage.settings());
    }
  }

  static PipelineProvenance of(Result<?> result) {
    List<Block.Card> models =
        TrainingCases.models(result).stream()
            .map(model -> new Block.Card(model.name(), model.card()))
            .distinct()
            .toList();
    return new PipelineProvenance(
        result.name(), result.stages().stream().map(PipelineStep::of).toList(), models);
  }

  /** Returns the total run time of all steps for this case, in seconds; NaN if unknown. */
  static double sumSeconds(Result<?> result) {
    List<Result<?>> computeStages =
        result.stages().stream().filter(s -> PipelineStep.of(s).isComputation()).toList();
    boolean isKnown =
        !computeStages.isEmpty()
            && computeStages.stream()
                .noneMatch(s -> s.spec().id().equals(IMPORTED_RESULTS_NODE_ID));
    return isKnown ? computeStages.stream().mapToDouble(Result::seconds).sum() : Double.NaN;
  }

  /**
   * Returns the more complete of two records of one pipeline; a case that failed early records
   * fewer steps.
   */
  PipelineProvenance selectMoreComplete(PipelineProvenance other) {
    return other.steps.size() + other.models.size() > steps.size() + models.size() ? other : this;
  }

  boolean hasSimulationTrainedModel() {
    return models.stream().anyMatch(model -> TrainingDataKind.isSimulatedOnly(model.card()));
  }

  /**
   * Whether the labels come from an external program or from files, with undeclared training data.
   */
  boolean hasUnknownTrainingData() {
    return steps.stream().noneMatch(PipelineStep::isComputation)
        || steps.stream().anyMatch(s -> EXTERNAL_NODE_IDS.contains(s.spec().id()));
  }
}
