package cuspid.evaluate;

import cuspid.api.Output;
import cuspid.api.Result;
import cuspid.data.Case;
import cuspid.data.Findings;
import cuspid.data.Model;
import cuspid.data.Table;
import cuspid.data.ToothLabels;
import cuspid.testkit.Trial;
import cuspid.testkit.TrialResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs evaluate.teeth on labels that a test supplies. */
final class EvaluationHarness {
  private static final List<String> ALGORITHMS = List.of("first", "second");

  long seed;
  EvaluationProtocol.AnalysisUnit unit = EvaluationProtocol.AnalysisUnit.PATIENT;
  int worstCaseCount;
  boolean unpairedRegions;
  boolean allowTrainingCases;
  List<String> shownCaseIds = List.of();
  List<Model> models = List.of();

  private final Map<Case, List<Object>> candidates = new LinkedHashMap<>();
  private final Map<String, List<Result<ToothLabels>>> references = new HashMap<>();
  private Trial<EvaluationProtocol> trial;

  static EvaluationHarness of(PlanarJawFixture reference, PlanarJawFixture candidate) {
    return new EvaluationHarness()
        .addCase(Case.of("a"), reference.toLabels(), candidate.toLabels())
        .runEvaluation();
  }

  EvaluationHarness addCase(Case subject, ToothLabels reference, Object... results) {
    candidates.put(subject, List.of(results));
    references.put(subject.id(), new ArrayList<>(List.of(TrialResult.of("one", reference))));
    return this;
  }

  EvaluationHarness addSecondAnnotator(String id, ToothLabels labels) {
    references.get(id).add(TrialResult.of("two", labels));
    return this;
  }

  EvaluationHarness runEvaluation() {
    trial =
        Trial.of(
            new ToothSegmentationEvaluationNode(),
            new EvaluationProtocol(
                seed,
                0.9,
                0.1,
                unpairedRegions,
                worstCaseCount,
                shownCaseIds,
                allowTrainingCases,
                unit));
    candidates.forEach((subject, values) -> {
      references
          .get(subject.id())
          .forEach(reference ->
              trial.withResult(ToothSegmentationEvaluationNode.REFERENCE, subject, reference));
      for (int i = 0; i < values.size(); i++) {
        TrialResult<ToothLabels> result =
            values.get(i) instanceof ToothLabels labels
                ? TrialResult.of(ALGORITHMS.get(i), labels)
                : TrialResult.ofFailure(ALGORITHMS.get(i), values.get(i).toString());
        trial.withResult(
            ToothSegmentationEvaluationNode.CANDIDATES, subject, result.withModels(models));
      }
    });
    try {
      Path directory = Files.createTempDirectory("evaluation");
      try {
        trial.in(directory).run();
      } finally {
        try (var paths = Files.walk(directory)) {
          for (Path path : paths.toList().reversed()) {
            Files.delete(path);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }

  List<Map<String, String>> getRows(String port) {
    Table table = trial.get(Output.of(port, Table.class));
    List<String> columns = table.columns();
    return table.rows().stream()
        .map(row ->
            columns.stream().collect(Collectors.toMap(c -> c, c -> row.get(columns.indexOf(c)))))
        .toList();
  }

  List<String> getColumn(String port, String column) {
    return getRows(port).stream().map(row -> row.get(column)).toList();
  }

  Map<String, String> getFirstScanRow() {
    return getRows("scans").getFirst();
  }

  Map<String, String> getToothRow(int fdi) {
    return getRows("teeth").get(getColumn("teeth", "tooth").indexOf(Integer.toString(fdi)));
  }

  Findings getFindings() {
    return trial.get(ToothSegmentationEvaluationNode.FINDINGS);
  }

  String getFindingsText() {
    return getFindings().toString();
  }
}
