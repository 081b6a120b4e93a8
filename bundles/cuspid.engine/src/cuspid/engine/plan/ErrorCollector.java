package cuspid.engine.plan;

import cuspid.model.Assignment;
import cuspid.model.Element;
import cuspid.model.ExperimentFile;
import cuspid.model.InvalidExperimentException;
import cuspid.model.Step;
import cuspid.model.ValidationError;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Collects the validation errors of an experiment, so that all are reported together. */
final class ErrorCollector {
  /** Bounds the output, and the time spent searching for remedies. */
  private static final int MAX_ERROR_COUNT = 100;

  private final Set<ValidationError> errors = new LinkedHashSet<>();
  private final Map<ExperimentFile, Step> enclosingSteps = new HashMap<>();
  private final String fileName;

  ErrorCollector(String fileName) {
    this.fileName = fileName;
  }

  /** Makes errors in a subgraph's file appear at the step that uses it, with both locations. */
  void registerSubgraph(ExperimentFile subgraph, Step step) {
    enclosingSteps.put(subgraph, step);
  }

  /** Adds an error at a step, at one of its entries, or at a top-level field. */
  void reportError(Element location, String summary, String remedy) {
    Step step =
        location instanceof Step self
            ? self
            : location.eContainer() instanceof Step parent ? parent : null;
    int line = location.getLine() == 0 && step != null ? step.getLine() : location.getLine();
    boolean fromCommandLine = location instanceof Assignment assignment && assignment.isTyped();
    var error =
        new ValidationError(
            fromCommandLine ? 0 : line, step == null ? "" : step.getName(), summary, remedy);
    ExperimentFile file = ExperimentFile.of(location);
    for (Step outer = enclosingSteps.get(file); outer != null; outer = enclosingSteps.get(file)) {
      error = error.nestIn(file.getName(), outer);
      file = ExperimentFile.of(outer);
    }
    addError(error);
  }

  void addError(ValidationError error) {
    errors.add(error);
    if (errors.size() == MAX_ERROR_COUNT) {
      errors.add(
          new ValidationError(
              0,
              "",
              "these are only the first " + MAX_ERROR_COUNT + " problems",
              "Fix them, and check again."));
      throwIfAny();
    }
  }

  void throwIfAny() {
    if (!errors.isEmpty()) {
      throw new InvalidExperimentException(
          fileName,
          errors.stream().sorted(Comparator.comparingInt(ValidationError::line)).toList());
    }
  }
}
