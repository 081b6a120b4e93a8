package cuspid.engine.policy;

import cuspid.data.Case;
import cuspid.data.Findings;
import cuspid.data.Model;
import cuspid.data.TrainingDataKind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a model without real training data may be used for, and how its results disclose that. */
public final class SimulatedModelPolicy {
  private static final Pattern DISCLOSED_MODEL = Pattern.compile("only (on|from) simulated");
  private static final Pattern DISCLOSED_DATA = Pattern.compile("(?i)simulated");

  private SimulatedModelPolicy() {}

  /** Whether a node may use {@code model} when the experiment names none. */
  public static boolean permitsDefault(Model model) {
    return !TrainingDataKind.isSimulatedOnly(model.card());
  }

  /** The model in {@code lineage}, nearest to its end, that forbids a class or grade. */
  static Optional<Model> findRestrictedModel(TaskLineage lineage) {
    for (Model model : lineage.getAppliedModels().reversed()) {
      TrainingDataKind kind = TrainingDataKind.of(model.card());
      if (kind == TrainingDataKind.SIMULATED) {
        List<Case> subjects = lineage.getSubjects();
        boolean permitted = !subjects.isEmpty() && subjects.stream().allMatch(kind::permitsGrading);
        return permitted ? Optional.empty() : Optional.of(model);
      }
    }
    return Optional.empty();
  }

  /** The note on every result that {@code model} contributed to; empty for real training data. */
  static Optional<String> getDisclosure(Model model) {
    return switch (TrainingDataKind.of(model.card())) {
      case REAL -> Optional.empty();
      case SYNTHETIC ->
          Optional.ofNullable(model.card().training().syntheticImages())
              .map(synthetic ->
                  "model %s was trained on synthetic images and scored on %d real ones"
                      .formatted(model.name(), synthetic.realImageCount()));
      case SIMULATED ->
          Optional.of("model " + model.name() + " was trained only on simulated data");
    };
  }

  /** Appends to the caveat each disclosure that the node has not worded itself. */
  static Findings addDisclosures(Findings findings, TaskLineage lineage) {
    Pattern disclosed = findRestrictedModel(lineage).isPresent() ? DISCLOSED_MODEL : DISCLOSED_DATA;
    boolean simulationDisclosed = disclosed.matcher(findings.caveat()).find();
    var caveat = new StringBuilder(findings.caveat());
    lineage.getAppliedModels().stream()
        .filter(model -> permitsDefault(model) || !simulationDisclosed)
        .flatMap(model -> getDisclosure(model).stream())
        .distinct()
        .forEach(disclosure -> caveat.append(" The ").append(disclosure).append('.'));
    if (lineage.getSubjects().stream().anyMatch(Case::isSimulationUnverified)
        && !DISCLOSED_DATA.matcher(findings.caveat()).find()) {
      caveat.append(" Cases below a SIMULATED.txt are marked as simulated.");
    }
    return new Findings(findings.title(), caveat.toString().strip(), findings.sections());
  }
}
