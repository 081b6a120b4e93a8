package cuspid.iotn.scores;

import cuspid.api.GatherContext;
import cuspid.api.Result;
import cuspid.data.AestheticGrade;
import cuspid.data.Block;
import cuspid.data.Findings;
import cuspid.data.Findings.Section;
import cuspid.data.Table;
import cuspid.data.TrainingDataKind;
import cuspid.findings.ClassificationReport;
import cuspid.findings.ReportFormat;
import cuspid.io.TableFiles;
import cuspid.iotn.aesthetic.GradedPhoto;
import cuspid.iotn.aesthetic.GradingScheme;
import cuspid.iotn.aesthetic.PhotoTransforms;
import cuspid.stats.ClassificationResult;
import cuspid.stats.ClusterBootstrap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes the tables of an evaluation and builds its report.
 *
 * @param cohort every distinct graded case, evaluated or not
 * @param duplicates the further cases with the photograph of one of them
 * @param leakedCaseCount the number of evaluated cases that a model was trained on
 */
record GradeReport(
    GatherContext context,
    GradeEvaluationNode.Settings settings,
    GradeEvaluation evaluation,
    List<GradeEvaluation.EvaluatedGradeCase> cohort,
    List<GradeEvaluation.EvaluatedGradeCase> duplicates,
    int leakedCaseCount) {

  void writeReport() throws IOException {
    var bootstrap = new ClusterBootstrap(settings.seed());
    var groups = new SubgroupAnalysis(cohort, bootstrap);
    GradeMetricsTable schemes = GradeMetricsTable.ofSchemes(evaluation);
    List<Section> sections = new ArrayList<>();
    List<Block> schemeBlocks = new ArrayList<>(createSummary());
    schemeBlocks.addAll(
        writeTable(
            schemes,
            "schemes",
            "The performance of each scheme.",
            "Scheme 0 scores the ten grades, 1 maps them to groups, and 2 is trained on the groups. Binary"
                + " metrics take grades 6 to 10 as positive; the others are macro averages."
                + " A case without a prediction counts as incorrect."));
    LearningCurves.of(evaluation).ifPresent(schemeBlocks::add);
    sections.add(new Section("Schemes", schemeBlocks));
    List<Block> agreement =
        new ArrayList<>(
            writeTable(
                createAgreementTable(bootstrap),
                "agreement",
                "Agreement of each model's grade with the reference.",
                "Only the cases for which a model gave a prediction."));
    agreement.addAll(
        writeTable(
            groups.computeRaterAgreement(settings.raters()),
            "raters",
            "Agreement between the raters.",
            "All cases that both graded, whether or not a model was evaluated on them."));
    sections.add(new Section("Agreement", agreement));
    sections.add(
        new Section(
            "Groups",
            writeTable(
                groups.computeSubgroupMetrics(evaluation, settings.by()),
                "groups",
                "Each scheme within each group.",
                "The groups' grade distributions may differ, which affects all metrics except sensitivity and specificity.")));
    sections.addAll(createPerClassSections());
    sections.add(new Section("Worst cases", createWorstCaseGalleries()));
    sections.add(new Section("Models", createModelCards()));
    sections.removeIf(section -> section.blocks().isEmpty());
    Table predictions = createPredictionTable().withCaveat(getCaveat());
    context.write("grades.csv", out -> TableFiles.writeCsv(predictions, out));
    context.put(GradeEvaluationNode.SCORES, schemes.toFullPrecisionTable());
    context.put(
        GradeEvaluationNode.FINDINGS,
        new Findings("The aesthetic component", getCaveat(), sections));
  }

  private List<Block> writeTable(
      GradeMetricsTable table, String id, String caption, String footnote) throws IOException {
    if (table.rows().isEmpty()) {
      return List.of();
    }
    Table values = table.toFullPrecisionTable().withCaveat(getCaveat());
    context.write(id + ".csv", out -> TableFiles.writeCsv(values, out));
    return List.of(
        table.toGrid(id, caption, footnote + " " + ClassificationReport.INTERVAL_FOOTNOTE));
  }

  private String getCaveat() {
    if (evaluation.rows().stream().anyMatch(row -> row.subject().isMarkedSimulated())) {
      return "The patients are simulated, and these are not clinical grades.";
    }
    boolean simulated =
        evaluation.graders().stream()
            .flatMap(grader -> grader.models().stream())
            .anyMatch(model -> TrainingDataKind.isSimulatedOnly(model.card()));
    return simulated
        ? "A model was trained only on simulated data, and gives no clinical grade."
        : "";
  }

  private List<Block> createSummary() {
    List<Block> blocks = new ArrayList<>();
    int ungradedCount = context.cases().size() - cohort.size() - duplicates.size();
    blocks.add(
        new Block.Text(
            "%s of %s were scored%s.%s%s"
                .formatted(
                    evaluation.rows().size(),
                    ReportFormat.formatCount(
                        cohort.size(), "graded photograph", "graded photographs"),
                    settings.heldOut() ? ": those that no model trained or validated on" : "",
                    ungradedCount == 0
                        ? ""
                        : " " + ungradedCount + " more had no grade, or could not be read.",
                    cohort.stream().anyMatch(row -> row.subject().patient() == null)
                        ? " A photograph without a patient id counts as a separate patient."
                        : "")));
    cohort
        .getFirst()
        .distinctCases()
        .describeCopies()
        .map(Block.Notice::new)
        .ifPresent(blocks::add);
    if (leakedCaseCount > 0) {
      blocks.add(
          new Block.Notice(
              "A model was trained on "
                  + leakedCaseCount
                  + " of them, so its metrics are optimistically biased."));
    }
    getReference(cohort.getFirst()).stages().stream()
        .filter(stage -> !stage.spec().inputs().isEmpty())
        .filter(stage -> stage.spec().outputs().getFirst().type() == AestheticGrade.class)
        .forEach(
            stage -> blocks.add(new Block.Text("The reference: " + stage.spec().summary() + ".")));
    return blocks;
  }

  private GradeMetricsTable createAgreementTable(ClusterBootstrap bootstrap) {
    GradeMetricsTable table = GradeMetricsTable.ofAgreement("Model");
    evaluation.graders().stream()
        .filter(grader -> evaluation.getSupportedSchemes(grader).contains(GradingScheme.GRADES))
        .forEach(grader ->
            table.addRow(List.of(grader.name()), evaluation.toAgreement(grader), bootstrap));
    return table;
  }

  private List<Section> createPerClassSections() {
    List<ClassificationReport.ClassificationTask> tasks = new ArrayList<>();
    for (GradingScheme scheme : GradingScheme.values()) {
      Map<String, ClassificationResult> models = new LinkedHashMap<>();
      evaluation.graders().stream()
          .filter(grader -> evaluation.getSupportedSchemes(grader).contains(scheme))
          .forEach(
              grader -> models.put(grader.name(), evaluation.toClassification(grader, scheme)));
      if (!models.isEmpty()) {
        String name =
            scheme.getClasses().size() + (scheme == GradingScheme.GRADES ? " grades" : " groups");
        tasks.add(new ClassificationReport.ClassificationTask(name, models));
      }
    }
    return tasks.isEmpty()
        ? List.of()
        : new ClassificationReport(tasks, settings.seed()).createSections();
  }

  private List<Block> createWorstCaseGalleries() {
    if (evaluation.graders().isEmpty()) {
      return List.of();
    }
    GradeEvaluation.EvaluatedGrader grader = evaluation.graders().getFirst();
    return evaluation.rows().stream()
        .filter(row -> row.findPrediction(grader).isPresent())
        .sorted(
            Comparator.comparingInt(row ->
                -computeGradeError(
                    row.groundTruth().low(), row.findPrediction(grader).orElseThrow())))
        .limit(settings.worst())
        .map(row -> createGallery(row, grader))
        .toList();
  }

  private static int computeGradeError(int groundTruth, AestheticGrade predicted) {
    return Math.abs(groundTruth - Math.clamp(groundTruth, predicted.low(), predicted.high()));
  }

  private Block createGallery(
      GradeEvaluation.EvaluatedGradeCase row, GradeEvaluation.EvaluatedGrader grader) {
    return PhotoTransforms.createGallery(
        row.subject().id(),
        getReference(row).value().photo(),
        "Reference %s; %s predicted %s"
            .formatted(
                row.groundTruth().getLabel(),
                grader.name(),
                row.findPrediction(grader).orElseThrow().getLabel()),
        context.results(GradeEvaluationNode.SALIENCY, row.subject()).stream()
            .filter(
                saliency -> saliency.name().equals(grader.name()) && saliency.failure().isEmpty())
            .findFirst()
            .map(Result::value));
  }

  private List<Block> createModelCards() {
    List<Block> cards = new ArrayList<>();
    for (GradeEvaluation.EvaluatedGrader grader : evaluation.graders()) {
      grader
          .models()
          .forEach(model ->
              cards.add(new Block.Card(grader.name() + ": " + model.name(), model.card())));
    }
    return cards;
  }

  private Table createPredictionTable() {
    List<List<String>> rows = new ArrayList<>();
    var predictedDuplicates = duplicates.stream().filter(row -> !row.predictions().isEmpty());
    for (GradeEvaluation.EvaluatedGradeCase row :
        Stream.concat(evaluation.rows().stream(), predictedDuplicates).toList()) {
      for (GradeEvaluation.EvaluatedGrader grader : evaluation.graders()) {
        String predicted = row.findPrediction(grader).map(AestheticGrade::getLabel).orElse("");
        rows.add(
            Table.formatRow(
                row.subject().id(),
                row.subject().patient(),
                grader.name(),
                row.groundTruth().getLabel(),
                predicted,
                row.distinctCases().getOriginalId(row.subject())));
      }
    }
    return new Table(
        List.of("case", "patient", "model", "reference", "answer", "duplicate_of"), rows);
  }

  private Result<GradedPhoto> getReference(GradeEvaluation.EvaluatedGradeCase row) {
    return context.results(GradeEvaluationNode.REFERENCE, row.subject()).getFirst();
  }
}
