package cuspid.evaluate;

import cuspid.api.GatherContext;
import cuspid.api.Result;
import cuspid.api.TrainingCases;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.ToothLabels;
import cuspid.evaluate.LabelFailure.FailureConsequence;
import cuspid.evaluate.ScoredCase.AlgorithmResult;
import cuspid.findings.DistinctCases;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Scores a cohort with bounded concurrency, retaining only the scores. */
final class CohortScorer {
  private static final int TOOTH_TYPE_COUNT = 8;

  private final EvaluationProtocol protocol;
  private final GatherContext context;

  /** The evaluation result of one case. */
  private record CaseEvaluation(
      Optional<ScoredCase> scoredCase,
      List<LabelFailure> failures,
      List<SegmentationStudy.CaseNote> notes,
      List<PipelineProvenance> annotators,
      List<PipelineProvenance> algorithms) {}

  CohortScorer(EvaluationProtocol protocol, GatherContext context) {
    this.protocol = protocol;
    this.context = context;
  }

  SegmentationStudy scoreCohort() {
    Set<Integer> types = findLabelledTypes();
    Map<String, PipelineProvenance> annotators = new LinkedHashMap<>();
    Map<String, PipelineProvenance> algorithms = new LinkedHashMap<>();
    List<ScoredCase> cases = new ArrayList<>();
    List<LabelFailure> failures = new ArrayList<>();
    List<SegmentationStudy.CaseNote> notes = new ArrayList<>();
    mapCasesConcurrently("scoring", subject -> evaluateCase(subject, types))
        .forEach(evaluation -> {
          evaluation
              .annotators()
              .forEach(pipeline ->
                  annotators.merge(
                      pipeline.name(), pipeline, PipelineProvenance::selectMoreComplete));
          evaluation
              .algorithms()
              .forEach(pipeline ->
                  algorithms.merge(
                      pipeline.name(), pipeline, PipelineProvenance::selectMoreComplete));
          evaluation.scoredCase().ifPresent(cases::add);
          failures.addAll(evaluation.failures());
          notes.addAll(evaluation.notes());
        });
    if (cases.isEmpty()) {
      throw new CuspidException(
          "no case has reference labels"
              + failures.stream()
                  .findFirst()
                  .map(first -> " (" + first.caseId() + ": " + first.reason() + ")")
                  .orElse(""));
    }
    DistinctCases distinctCases = new DistinctCases();
    ReferenceOrigins origins = new ReferenceOrigins();
    List<ScoredCase> originals = new ArrayList<>();
    for (ScoredCase scan : cases) {
      ScoredCase original =
          originals.stream()
              .filter(other -> other.signature().matches(scan.signature()))
              .findFirst()
              .orElse(scan);
      if (distinctCases.addCase(scan.subject(), original.subject().id())) {
        originals.add(scan);
        scan.origins().forEach(origin -> origins.addCase(scan.subject(), origin));
      }
    }
    distinctCases.describeCopies().ifPresent(context::note);
    return new SegmentationStudy(
        protocol,
        List.copyOf(annotators.values()),
        List.copyOf(algorithms.values()),
        types,
        originals,
        cases,
        distinctCases,
        origins,
        failures,
        notes);
  }

  /** Stops reading references once all tooth types have been seen. */
  private Set<Integer> findLabelledTypes() {
    Set<Integer> types = ConcurrentHashMap.newKeySet();
    mapCasesConcurrently(
            "reading the reference",
            subject -> types.size() < TOOTH_TYPE_COUNT && addLabelledTypes(types, subject))
        .forEach(_ -> {});
    return Set.copyOf(types);
  }

  private boolean addLabelledTypes(Set<Integer> types, Case subject) {
    return types.addAll(
        ScanAnnotations.readAnnotations(
                context.results(ToothSegmentationEvaluationNode.REFERENCE, subject), (_, _) -> {})
            .stream()
            .flatMapToInt(annotations -> annotations.getFdiNumbers().map(Fdi::type))
            .boxed()
            .toList());
  }

  private <T> Stream<T> mapCasesConcurrently(String activity, Function<Case, T> mapper) {
    List<Case> cases = context.cases();
    AtomicInteger completedCount = new AtomicInteger();
    return cases.stream()
        .gather(Gatherers.mapConcurrent(context.threads(), mapper))
        .peek(
            _ -> context.progress().step(completedCount.incrementAndGet(), cases.size(), activity));
  }

  private CaseEvaluation evaluateCase(Case subject, Set<Integer> types) {
    List<Result<ToothLabels>> references =
        context.results(ToothSegmentationEvaluationNode.REFERENCE, subject);
    List<Result<ToothLabels>> candidates =
        context.results(ToothSegmentationEvaluationNode.CANDIDATES, subject);
    Map<String, String> exclusionReasons = new LinkedHashMap<>();
    Optional<ScoredCase> scoredCase = Optional.empty();
    if (references.getFirst().absent() && candidates.stream().allMatch(Result::absent)) {
      // Not an algorithm failure: the algorithms never received this scan.
      String reason =
          "this scan is missing from the first reference, so no algorithm was run on it";
      exclusionReasons.put(references.getFirst().name(), reason);
    } else {
      scoredCase =
          ScanAnnotations.readAnnotations(references, exclusionReasons::put)
              .map(annotations -> scoreCase(subject, annotations, candidates, types));
    }
    List<LabelFailure> failures = new ArrayList<>();
    FailureConsequence consequence =
        scoredCase.isPresent()
            ? FailureConsequence.OTHER_ANNOTATORS
            : FailureConsequence.NOT_SCORED;
    exclusionReasons.forEach((annotatorName, exclusionReason) ->
        failures.add(new LabelFailure(subject.id(), annotatorName, exclusionReason, consequence)));
    for (Result<ToothLabels> candidate : candidates) {
      scoredCase
          .map(caseScores -> caseScores.getResult(candidate.name()))
          .filter(AlgorithmResult::hasFailed)
          .map(t ->
              new LabelFailure(
                  subject.id(), candidate.name(), t.failure(), FailureConsequence.SCORED_ZERO))
          .ifPresent(failures::add);
    }
    if (!failures.isEmpty()) {
      LabelFailure first = failures.getFirst();
      context.fail(subject, first.source() + ": " + first.reason());
    }
    List<SegmentationStudy.CaseNote> notes =
        Stream.concat(references.stream(), candidates.stream())
            .flatMap(result -> result.stages().stream())
            .flatMap(s ->
                s.notes().stream()
                    .map(n -> new SegmentationStudy.CaseNote(subject.id(), s.name(), n)))
            .distinct()
            .toList();
    return new CaseEvaluation(
        scoredCase,
        failures,
        notes,
        references.stream().map(PipelineProvenance::of).toList(),
        candidates.stream().map(PipelineProvenance::of).toList());
  }

  private ScoredCase scoreCase(
      Case subject,
      ScanAnnotations annotations,
      List<Result<ToothLabels>> candidates,
      Set<Integer> types) {
    ScanGroundTruth reference = ScanGroundTruth.of(annotations, protocol.seed(), subject.id());
    EvaluationMesh evaluationMesh = reference.evaluationMesh();
    CaseScorer scorer = new CaseScorer(reference, types, protocol.voxel());
    boolean hasModel =
        candidates.stream()
            .anyMatch(pipeline -> !PipelineProvenance.of(pipeline).models().isEmpty());
    String contentHash = hasModel ? evaluationMesh.scan().mesh().contentHash() : "";
    Map<String, AlgorithmResult> algorithmResults = new HashMap<>();
    for (Result<ToothLabels> candidate : candidates) {
      boolean isTrainingCase =
          TrainingCases.check(candidate, subject, contentHash, protocol.allowTrainingCases());
      AlgorithmResult algorithmResult;
      try {
        ScanScore score = scorer.scoreScan(evaluationMesh.transferLabels(candidate.value()));
        algorithmResult =
            new AlgorithmResult(
                score, "", PipelineProvenance.sumSeconds(candidate), isTrainingCase);
      } catch (CuspidException e) {
        algorithmResult =
            new AlgorithmResult(
                scorer.scoreFailure(),
                LabelFailure.extractReason(candidate, e),
                Double.NaN,
                isTrainingCase);
      }
      algorithmResults.put(candidate.name(), algorithmResult);
    }
    return new ScoredCase(
        subject,
        reference.jaw(),
        evaluationMesh.getScale(),
        MeshSignature.of(evaluationMesh),
        annotations.annotators().stream().map(ScanAnnotations.AnnotatorLabels::origin).toList(),
        annotations.computeAgreement(),
        algorithmResults);
  }
}
