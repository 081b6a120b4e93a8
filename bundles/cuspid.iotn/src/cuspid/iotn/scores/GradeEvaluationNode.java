package cuspid.iotn.scores;

import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.api.Setting;
import cuspid.api.TrainingCases;
import cuspid.data.AestheticGrade;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Findings;
import cuspid.data.Model;
import cuspid.data.Table;
import cuspid.findings.DistinctCases;
import cuspid.iotn.aesthetic.GradedPhoto;
import cuspid.networks.image.SaliencyMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Evaluates predictions of the aesthetic component against reference grades. */
public final class GradeEvaluationNode implements GatherNode<GradeEvaluationNode.Settings> {
  static final Input<GradedPhoto> REFERENCE = Input.of("reference", GradedPhoto.class);
  static final Input<AestheticGrade> CANDIDATES = Input.any("candidates", AestheticGrade.class);
  static final Input<SaliencyMap> SALIENCY = Input.any("evidence", SaliencyMap.class);
  static final Output<Findings> FINDINGS = Output.of("findings", Findings.class);
  static final Output<Table> SCORES = Output.of("scores", Table.class);

  record Settings(
      @Setting(
              value = "false",
              help = "Evaluate only the cases that no model trained or validated on")
          boolean heldOut,
      @Setting(value = "false", help = "Continue even if a model was trained on an evaluated case")
          boolean allowTrainingCases,
      @Setting(
              help =
                  "Label table columns for subgroup analysis; by default, those with few distinct values")
          List<String> by,
      @Setting(help = "Columns with additional raters' grades; by default, those named like ac_2")
          List<String> raters,
      @Setting(value = "4", min = 0, help = "The number of the first grader's worst cases to show")
          int worst,
      @Setting(value = "0", help = "The random seed of the bootstrap confidence intervals")
          long seed) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "iotn.evaluate",
            Settings.class,
            "Evaluates aesthetic grades: schemes, agreement and subgroups")
        .in(REFERENCE, CANDIDATES, SALIENCY)
        .out(FINDINGS, SCORES);
  }

  @Override
  public void run(Settings settings, GatherContext context) throws IOException {
    List<GradeEvaluation.EvaluatedGrader> graders = collectGraders(context);
    List<Model> models = graders.stream().flatMap(grader -> grader.models().stream()).toList();
    List<GradeEvaluation.EvaluatedGradeCase> cohort = new ArrayList<>();
    List<GradeEvaluation.EvaluatedGradeCase> evaluated = new ArrayList<>();
    int leakedCaseCount = 0;
    DistinctCases distinctCases = new DistinctCases();
    List<GradeEvaluation.EvaluatedGradeCase> duplicates = new ArrayList<>();
    for (Case subject : context.cases()) {
      context.progress().checkCancelled();
      Result<GradedPhoto> reference = context.results(REFERENCE, subject).getFirst();
      if (reference.failure().isPresent()) {
        continue;
      }
      GradedPhoto example = reference.value();
      var row =
          new GradeEvaluation.EvaluatedGradeCase(
              subject, example.grade(), new HashMap<>(), distinctCases);
      boolean isOriginal = distinctCases.addCase(subject, example.hash());
      (isOriginal ? cohort : duplicates).add(row);
      if (settings.heldOut()
          && models.stream().anyMatch(m -> m.card().includesCase(subject, example.hash()))) {
        continue;
      }
      boolean isTrainingCase = false;
      for (Result<AestheticGrade> result : context.results(CANDIDATES, subject)) {
        isTrainingCase |=
            TrainingCases.check(
                result,
                subject,
                example.hash(),
                settings.allowTrainingCases(),
                "Set held_out: true to exclude such cases");
      }
      leakedCaseCount += isOriginal && isTrainingCase ? 1 : 0;
      row.predictions().putAll(collectPredictions(context, subject));
      if (isOriginal) {
        evaluated.add(row);
      }
    }
    if (evaluated.isEmpty()) {
      throw new CuspidException(
          cohort.isEmpty()
              ? "no photograph has a reference grade"
              : "every case was used for training or validation: set test_folds, or evaluate other photographs");
    }
    new GradeReport(
            context,
            settings,
            new GradeEvaluation(graders, evaluated),
            cohort,
            duplicates,
            leakedCaseCount)
        .writeReport();
  }

  private static List<GradeEvaluation.EvaluatedGrader> collectGraders(GatherContext context) {
    return context.results(CANDIDATES, context.cases().getFirst()).stream()
        .map(result ->
            new GradeEvaluation.EvaluatedGrader(result.name(), TrainingCases.models(result)))
        .toList();
  }

  private static Map<String, AestheticGrade> collectPredictions(
      GatherContext context, Case subject) {
    Map<String, AestheticGrade> predictions = new HashMap<>();
    for (Result<AestheticGrade> result : context.results(CANDIDATES, subject)) {
      result
          .failure()
          .ifPresentOrElse(
              reason -> context.fail(subject, reason),
              () -> predictions.put(result.name(), result.value()));
    }
    return predictions;
  }
}
