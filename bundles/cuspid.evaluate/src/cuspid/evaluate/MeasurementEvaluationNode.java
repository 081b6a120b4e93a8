package cuspid.evaluate;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.api.TrainingCases;
import cuspid.data.Block;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Findings;
import cuspid.data.Landmarks;
import cuspid.findings.ReportFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Evaluates landmark detectors by the error of the measurements derived from their landmarks. */
public final class MeasurementEvaluationNode
    implements GatherNode<MeasurementEvaluationNode.Settings> {
  static final Input<Landmarks> REFERENCE = Input.of("reference", Landmarks.class);
  static final Input<Landmarks> CANDIDATES = Input.many("candidates", Landmarks.class);
  static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);

  /** The node's settings. */
  public record Settings(
      @Setting(value = "false", help = "Also evaluate models on their training patients")
          boolean allowTrainingCases) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "evaluate.measures",
            Settings.class,
            "Validates landmarks and the derived occlusal measurements against ground truth")
        .in(REFERENCE, CANDIDATES)
        .out(FINDINGS);
  }

  @Override
  public void run(Settings settings, GatherContext context) {
    Map<String, MeasurementErrors> errorsByCandidate = new LinkedHashMap<>();
    List<Block> blocks = new ArrayList<>();
    List<Case> cases = context.cases();
    for (Case subject : cases) {
      context.progress().checkCancelled();
      Result<Landmarks> reference = context.results(REFERENCE, subject).getFirst();
      for (Result<Landmarks> candidate : context.results(CANDIDATES, subject)) {
        if (TrainingCases.check(candidate, subject, settings.allowTrainingCases())) {
          blocks.add(new Block.Notice(candidate.name() + " was trained on " + subject.id() + "."));
        }
        try {
          errorsByCandidate
              .computeIfAbsent(candidate.name(), MeasurementErrors::new)
              .addCase(reference.value(), candidate::value);
        } catch (CuspidException e) {
          context.fail(subject, String.valueOf(e.getMessage()));
          blocks.add(
              new Block.Notice(subject.id() + ", " + candidate.name() + ": " + e.getMessage()));
        }
      }
    }
    blocks.addFirst(
        new Block.Text(
            "Errors over "
                + ReportFormat.formatCount(cases.size(), "bite", "bites")
                + ", as prediction minus ground truth. Missed counts ground-truth values"
                + " without a prediction, including those of failed cases."));
    errorsByCandidate
        .values()
        .forEach(candidateErrors -> blocks.addAll(candidateErrors.createTables()));
    context.put(
        FINDINGS,
        new Findings(
            "Accuracy of occlusal measurements",
            cases.stream().anyMatch(Case::isMarkedSimulated)
                ? "Simulated data: virtual patients."
                : "",
            List.of(new Findings.Section("Measurement errors", blocks))));
  }
}
