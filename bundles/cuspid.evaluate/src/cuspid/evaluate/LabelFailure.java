package cuspid.evaluate;

import cuspid.api.Result;
import cuspid.data.CuspidException;

/**
 * The reason why an annotator or algorithm has no usable labels for a case.
 *
 * @param source the node's name
 * @param consequence how the failure was handled
 */
record LabelFailure(String caseId, String source, String reason, FailureConsequence consequence) {
  /** The effect of a failure on the scores. */
  enum FailureConsequence {
    SCORED_ZERO("scored 0"),
    OTHER_ANNOTATORS("the other annotators' labels were used"),
    NOT_SCORED("not scored");

    private final String description;

    FailureConsequence(String description) {
      this.description = description;
    }

    String getDescription() {
      return description;
    }
  }

  /** Returns the failure message of {@code result}, or else the message of {@code exception}. */
  static String extractReason(Result<?> result, CuspidException exception) {
    String reason = result.failure().orElse(String.valueOf(exception.getMessage()));
    String namePrefix = result.name() + ": ";
    return reason.startsWith(namePrefix) ? reason.substring(namePrefix.length()) : reason;
  }
}
