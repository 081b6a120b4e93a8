package cuspid.evaluate;

import cuspid.api.GatherContext;
import cuspid.api.Result;
import cuspid.data.Block;
import cuspid.data.Findings.Section;
import cuspid.data.ToothLabels;
import cuspid.evaluate.ScoredCase.AlgorithmResult;
import cuspid.findings.ReportFormat;
import cuspid.render.OrthographicCamera;
import cuspid.render.PreviewRenderer;
import cuspid.render.PreviewRenderer.LabelErrorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** Report section with renderings of selected cases, whose meshes are reloaded for it. */
record WorstCasesSection(SegmentationStudy study, GatherContext context) {
  private static final int IMAGE_WIDTH = 480;

  private static final List<Block.Swatch> LEGEND =
      List.of(
          new Block.Swatch(LabelErrorType.MATCH.getRgb(), "matches the reference"),
          new Block.Swatch(
              LabelErrorType.FALSE_NEGATIVE.getRgb(), "false negative (tooth labelled as gingiva)"),
          new Block.Swatch(
              LabelErrorType.FALSE_POSITIVE.getRgb(), "false positive (gingiva labelled as tooth)"),
          new Block.Swatch(LabelErrorType.WRONG_NUMBER.getRgb(), "wrong tooth number"));

  Optional<Section> createSection() {
    List<ScoredCase> selectedCases = selectCases();
    if (selectedCases.isEmpty()) {
      return Optional.empty();
    }
    List<Block> blocks = new ArrayList<>();
    blocks.add(
        new Block.Text(
            "Each algorithm's lowest-scoring scans, excluding failures, in occlusal view with"
                + " the predicted tooth numbers. To render another case, list it in the setting “show”"
                + " of the node "
                + context.name()
                + ", or after --show in the command compare."));
    selectedCases.stream()
        .gather(Gatherers.mapConcurrent(context.threads(), this::renderCase))
        .forEach(blocks::addAll);
    return Optional.of(new Section("Worst cases", blocks));
  }

  /**
   * Selects round-robin across algorithms, so that a weak algorithm does not mask the errors of a
   * strong one.
   */
  private List<ScoredCase> selectCases() {
    List<List<ScoredCase>> rankings =
        study.getAlgorithmNames().stream().map(this::rankByAscendingDice).toList();
    Map<String, ScoredCase> selectedCases = new LinkedHashMap<>();
    int maxCases = study.protocol().worst();
    for (int rank = 0; rank < maxCases; rank++) {
      for (List<ScoredCase> ranking : rankings) {
        if (rank < ranking.size() && selectedCases.size() < maxCases) {
          selectedCases.putIfAbsent(ranking.get(rank).subject().id(), ranking.get(rank));
        }
      }
    }
    study.casesWithDuplicates().stream()
        .filter(scan -> study.protocol().show().contains(scan.subject().id()))
        .forEach(scan -> selectedCases.putIfAbsent(scan.subject().id(), scan));
    return List.copyOf(selectedCases.values());
  }

  private List<ScoredCase> rankByAscendingDice(String name) {
    return study.cases().stream()
        .filter(scan ->
            !scan.getResult(name).hasFailed()
                && scan.getScore(name).computeMean(SegmentationMetric.DICE) < 1)
        .sorted(
            Comparator.comparingDouble(
                scan -> scan.getScore(name).computeMean(SegmentationMetric.DICE)))
        .toList();
  }

  private List<Block> renderCase(ScoredCase scan) {
    context.progress().checkCancelled();
    String id = scan.subject().id();
    ScanAnnotations annotations =
        ScanAnnotations.readAnnotations(
                context.results(ToothSegmentationEvaluationNode.REFERENCE, scan.subject()),
                (_, _) -> {})
            .orElseThrow();
    ScanGroundTruth reference = ScanGroundTruth.of(annotations, study.protocol().seed(), id);
    EvaluationMesh evaluationMesh = reference.evaluationMesh();
    CaseScorer scorer = new CaseScorer(reference, study.labelledTypes(), study.protocol().voxel());
    OrthographicCamera camera =
        PreviewRenderer.createOcclusalCamera(
            evaluationMesh.scan().mesh(),
            evaluationMesh.scan().requirePose(),
            scan.jaw(),
            IMAGE_WIDTH);
    ToothLabels groundTruth = ToothLabels.of(evaluationMesh.scan(), scan.jaw(), reference.labels());
    List<Block.Image> images = new ArrayList<>();
    images.add(
        new Block.Image("Reference", PreviewRenderer.renderLabels(groundTruth, camera).toPng()));
    List<Block> stages = new ArrayList<>();
    for (Result<ToothLabels> result :
        context.results(ToothSegmentationEvaluationNode.CANDIDATES, scan.subject())) {
      AlgorithmResult algorithmResult = scan.getResult(result.name());
      byte[] png =
          algorithmResult.hasFailed()
              ? new byte[0]
              : renderErrorMap(
                  groundTruth,
                  scorer.removeUnlabelledTypes(evaluationMesh.transferLabels(result.value())),
                  camera);
      images.add(new Block.Image(result.name() + ": " + formatCaption(algorithmResult), png));
      List<Block.Image> stageImages =
          PipelineStageImages.of(result, evaluationMesh.scan().requirePose());
      if (!stageImages.isEmpty()) {
        stages.add(new Block.Gallery(result.name(), stageImages, List.of()));
      }
    }
    Block gallery = new Block.Gallery("Case " + id, images, LEGEND);
    return stages.isEmpty()
        ? List.of(gallery)
        : List.of(
            gallery, new Block.Folded("Intermediate results of each algorithm on " + id, stages));
  }

  private static byte[] renderErrorMap(
      ToothLabels groundTruth, byte[] faceLabels, OrthographicCamera camera) {
    int[] colours = new int[faceLabels.length];
    Arrays.setAll(
        colours, face -> LabelErrorType.getColour(faceLabels[face], groundTruth.faces()[face]));
    return PreviewRenderer.renderWithToothNumbers(
            ToothLabels.of(groundTruth.scan(), groundTruth.jaw(), faceLabels), colours, camera)
        .toPng();
  }

  private static String formatCaption(AlgorithmResult algorithmResult) {
    if (algorithmResult.hasFailed()) {
      return "failed: " + algorithmResult.failure();
    }
    ScanScore score = algorithmResult.score();
    return "Dice "
        + ReportFormat.formatNumber(score.computeMean(SegmentationMetric.DICE))
        + Arrays.stream(ToothMatching.MatchOutcome.values())
            .filter(outcome ->
                outcome != ToothMatching.MatchOutcome.CORRECT && score.countOutcome(outcome) > 0)
            .map(outcome ->
                ", " + score.countOutcome(outcome) + " " + ScoreTables.formatOutcome(outcome))
            .collect(Collectors.joining())
        + (score.spuriousNumbers().isEmpty()
            ? ""
            : ", " + score.spuriousNumbers().size() + " spurious");
  }
}
