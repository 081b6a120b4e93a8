package cuspid.iotn.scores;

import cuspid.data.Block;
import cuspid.data.Chart;
import cuspid.data.Model;
import cuspid.iotn.aesthetic.GradingScheme;
import cuspid.iotn.aesthetic.IotnTrainingNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Accuracy against training set size, if a sweep has varied it. */
final class LearningCurves {
  private LearningCurves() {}

  static Optional<Block> of(GradeEvaluation evaluation) {
    List<Block.Panel> panels = new ArrayList<>();
    for (GradingScheme scheme : List.of(GradingScheme.BINARY, GradingScheme.TERNARY)) {
      List<Chart.Points> series = createSeries(evaluation, scheme);
      if (!series.isEmpty()) {
        var accuracy = new Chart.Axis("Accuracy", 0, 1);
        var size = Chart.Axis.of("Training photographs");
        String name = GradeEvaluation.getSchemeName(scheme);
        panels.add(
            new Block.Panel("sample-size-" + name, new Chart.Xy(name, size, accuracy, series)));
      }
    }
    String caption =
        "Accuracy on the same cases by training set size, before any oversampling."
            + " Models with the same series label and size are averaged.";
    return panels.isEmpty() ? Optional.empty() : Optional.of(new Block.Figure(caption, panels));
  }

  private static List<Chart.Points> createSeries(GradeEvaluation evaluation, GradingScheme scheme) {
    Map<String, Map<Double, List<Double>>> curves = new LinkedHashMap<>();
    for (GradeEvaluation.EvaluatedGrader grader : evaluation.graders()) {
      for (Model model : grader.models()) {
        if (model.card().parameters().containsKey(IotnTrainingNode.TRAINING_SIZE_PARAMETER)
            && evaluation.getSupportedSchemes(grader).contains(scheme)) {
          curves
              .computeIfAbsent(getSeriesLabel(model), _ -> new TreeMap<>())
              .computeIfAbsent(
                  model.getNumber(IotnTrainingNode.TRAINING_SIZE_PARAMETER), _ -> new ArrayList<>())
              .add(
                  evaluation
                      .toClassification(grader, scheme)
                      .computeConfusionMatrix()
                      .computeAccuracy());
        }
      }
    }
    return curves.entrySet().stream()
        .filter(curve -> curve.getValue().size() > 1)
        .map(curve ->
            new Chart.Points(
                curve.getKey(),
                Chart.Mark.LINE,
                curve.getValue().keySet().stream().mapToDouble(size -> size).toArray(),
                curve.getValue().values().stream()
                    .mapToDouble(accuracies ->
                        accuracies.stream().collect(Collectors.averagingDouble(x -> x)))
                    .toArray()))
        .toList();
  }

  private static String getSeriesLabel(Model model) {
    return model.getParameter("backbone")
        + ", "
        + model.getParameter(IotnTrainingNode.AUGMENTATION_PARAMETER)
        + (model.getParameter("classes").equals("grades") ? "" : ", scheme 2")
        + (Boolean.parseBoolean(model.getParameter("overjet")) ? "" : ", no overjet");
  }
}
