package cuspid.toothlm;

import cuspid.api.Result;
import cuspid.data.Resorption;
import java.util.List;

/**
 * Withholds the grades of a model whose card has the parameter {@code grades_resorption: false}.
 */
final class DraftPolicy {
  private static final String PARAMETER = "grades_resorption";

  private DraftPolicy() {}

  /** Keeps the measurements; {@code inputs} are the results that they were derived from. */
  static Resorption withholdGrades(Resorption resorption, List<? extends Result<?>> inputs) {
    return inputs.stream()
        .flatMap(input -> input.appliedModels().stream())
        .filter(model -> "false".equals(model.card().parameters().get(PARAMETER)))
        .findFirst()
        .map(model ->
            "model " + model.name() + " is not accurate enough to grade: the loss is a draft")
        .map(reason ->
            new Resorption(
                resorption.teeth().stream()
                    .map(tooth -> tooth.isGraded() ? tooth.withReason(reason) : tooth)
                    .toList(),
                resorption.notes()))
        .orElse(resorption);
  }
}
